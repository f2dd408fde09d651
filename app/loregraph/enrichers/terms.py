"""`terms`: analyses the texts once for every enricher, and links items to the terms that they are about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.settings import Settings
from loregraph.store.terms import ID, LG, RDF, RDFS, Term, Triple, digest, literal, slug
from loregraph.text import languages
from loregraph.text.matrices import row_of_cells
from loregraph.text.tokens import Document, Tokens, tokenise
from loregraph.text.vocabulary import TermUse, Vocabulary, learn_vocabulary


class TermsSettings(Settings):
    language: str = ""
    gamma: float = Field(2, ge=0)
    most_per_item: int = Field(100, ge=1)


@dataclass
class TermsModel(Vocabulary):
    @cached_property
    def iris(self) -> dict[int, Term]:
        """Of the index terms. The others are not in the graph."""
        return {term: term_iri(self.keys[term]) for term in np.flatnonzero(self.indexed).tolist()}

    @cached_property
    def numbers(self) -> dict[Term, int]:
        return {iri: term for term, iri in self.iris.items()}


def term_iri(key: str, kind: str = "term") -> Term:
    """By its words alone, so that it is the same in every build."""
    readable = slug(key)
    return ID[f"{kind}/{readable}" if readable.replace("-", " ") == key else f"{kind}/{readable}--{digest(key)[:6]}"]


def tokens_of(batch: Batch, language: str) -> Tokens:
    documents = (Document(item.title, item.body, item.language) for item in batch.items)
    return batch.shared(f"tokens {language}", lambda: tokenise(list(documents), language))


def use_of(batch: Batch) -> tuple[Tokens, TermUse]:
    model: TermsModel = batch.model(Terms.name)
    tokens = tokens_of(batch, model.language)
    return tokens, batch.shared("term use", lambda: model.use(tokens))


class Terms(Enricher[TermsSettings, TermsModel]):
    name = "terms"
    version = 2
    by_default = True
    outlasts_removal = True
    reads_only_texts = True
    settings_type = TermsSettings
    model_type = TermsModel

    def fit(self, view: View, previous: TermsModel | None) -> Fitted[TermsModel]:
        batch, settings = view.everything(), self.settings
        sample = batch.items[:: len(batch.items) // 2000 + 1]
        openings = ((f"{item.title} {item.body[:600]}", item.language) for item in sample)
        language = languages.primary(settings.language) or languages.commonest(openings)
        tokens = tokens_of(batch, language)
        vocabulary, use = learn_vocabulary(tokens, language, settings.gamma, settings.most_per_item, previous)
        batch.shared("term use", lambda: use)
        model = TermsModel(**{name: getattr(vocabulary, name) for name in Vocabulary.__dataclass_fields__})
        notes = []
        if batch.items and not languages.function_words(language):
            notes.append(f"There is no list of function words for the language “{language}”, so terms will be poor.")
        return Fitted(model, (triple for term in model.iris for triple in describe_term(model, term)), notes)

    def apply(self, model: TermsModel, batch: Batch) -> list[Triple]:
        index = use_of(batch)[1].index
        items, iris, has_term = batch.items, model.iris, LG.hasTerm
        cells = zip(row_of_cells(index).tolist(), index.indices.tolist(), strict=True)
        return [(items[row].iri, has_term, iris[term]) for row, term in cells]


def describe_term(model: TermsModel, term: int) -> list[Triple]:
    iri = term_iri(model.keys[term])
    return [(iri, RDF.type, LG.Term), (iri, RDFS.label, literal(model.names[term], model.language))]
