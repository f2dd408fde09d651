"""`taxonomy`: learns a SKOS scheme of topics and concepts, and places each item among the topics."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.settings import Settings
from loregraph.store.terms import ID, LG, RDF, RDFS, SKOS, WORDNET, Term, Triple, literal, mint, number, slug
from loregraph.taxonomy.placement import place
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

if TYPE_CHECKING:
    from loregraph.taxonomy.learner import Taxonomy as Learned

SCHEME = mint("scheme", "learned")
_LEAST_ITEMS = 4


class TaxonomySettings(Settings):
    most_top_topics: int = Field(25, ge=2)
    depth: int = Field(3, ge=1)
    subsumption: float = Field(0.8, gt=0, le=1)


@dataclass
class TaxonomyModel:
    paths: list[list[Term]]
    """From a top topic down to each leaf."""
    weights: csr_array
    """Leaves by terms."""
    typical: Array
    named: list[tuple[Term, Term | None]]
    """The labels that are terms, each with the top topic that it needs for its meaning, if any."""

    @cached_property
    def weights_by_term(self) -> csr_array:
        return self.weights.T.tocsr()


def placement_of(batch: Batch) -> tuple[Array, Array]:
    """Each item's leaf, or -1, and its cosine with that leaf."""
    model: TaxonomyModel = batch.model(Taxonomy.name)
    return batch.shared("placement", lambda: place(use_of(batch)[1].vectors, model.weights_by_term))


class Taxonomy(Enricher[TaxonomySettings, TaxonomyModel]):
    name = "taxonomy"
    requires = (Terms.name,)
    by_default = True
    settings_type = TaxonomySettings
    model_type = TaxonomyModel

    def fit(self, view: View, previous: TaxonomyModel | None) -> Fitted[TaxonomyModel]:
        from loregraph.taxonomy.learner import learn_taxonomy

        batch, settings = view.everything(), self.settings
        terms: TermsModel = view.model(Terms.name)
        tokens, use = use_of(batch)
        nothing = TaxonomyModel([], csr_array((0, len(terms.names)), dtype=np.float32), np.empty(0), [])
        if len(batch.items) < _LEAST_ITEMS:
            why = f"it takes at least {_LEAST_ITEMS} items, and the library has {len(batch.items)}"
            return Fitted(nothing, notes=[f"No taxonomy was learned: {why}."])
        too_alike = Fitted(nothing, notes=["No taxonomy was learned: no terms set some items apart from the others."])
        if np.count_nonzero(np.diff(use.index.indptr)) < _LEAST_ITEMS:
            return too_alike
        learned, outline = learn_taxonomy(
            terms, use, use.in_titles(tokens), settings.most_top_topics, settings.depth, settings.subsumption
        )
        if not learned.leaves:
            return too_alike
        iris = [ID[f"topic/{slug(at.name)}"] if at.term is None else terms.iris[at.term] for at in learned.labels]
        named = [
            (iri, None if label.context is None else iris[label.context])
            for iri, label in zip(iris, learned.labels, strict=True)
            if label.term is not None
        ]
        paths = [[iris[topic] for topic in path] for path in learned.leaves]
        return Fitted(TaxonomyModel(paths, outline.weights, outline.typical, named), _describe(learned, iris, terms))

    def apply(self, model: TaxonomyModel, batch: Batch) -> list[Triple]:
        leaves = zip(batch.items, placement_of(batch)[0].tolist(), strict=True)
        return [(item.iri, LG.inTopic, topic) for item, leaf in leaves if leaf >= 0 for topic in model.paths[leaf]]


def _describe(learned: "Learned", iris: list[Term], terms: TermsModel) -> Iterator[Triple]:
    yield SCHEME, RDF.type, SKOS.ConceptScheme
    yield SCHEME, SKOS.prefLabel, literal("Learned taxonomy", "en")
    with_parent = {child for child, _, _ in learned.edges}
    for at, (iri, label) in enumerate(zip(iris, learned.labels, strict=True)):
        yield from ((iri, RDF.type, class_) for class_ in (LG.Label, LG.Term, SKOS.Concept))
        yield iri, SKOS.prefLabel, literal(label.name, terms.language)
        yield iri, SKOS.inScheme, SCHEME
        if label.is_topic:
            yield iri, RDF.type, LG.Topic
        if label.term is not None:
            yield iri, LG.salience, number(float(terms.salience[label.term]))
        if at not in with_parent:
            yield from ((iri, SKOS.topConceptOf, SCHEME), (SCHEME, SKOS.hasTopConcept, iri))
        if label.sense:
            yield iri, LG.sense, _synset(label.sense)
    for child, parent, basis in learned.edges:
        yield from ((iris[child], SKOS.broader, iris[parent]), (iris[parent], SKOS.narrower, iris[child]))
        if basis.is_a:
            yield iris[child], LG.kindOf, iris[parent]
    yield from _synsets({label.sense for label in learned.labels if label.sense})


def _synsets(senses: set[str]) -> Iterator[Triple]:
    """The senses used and their hypernyms, short of WordNet's upper levels."""
    nouns = wordnet()
    shown = senses | {above for sense in senses for above in nouns.ancestors(sense) if not nouns.is_upper_level(above)}
    for synset in map(nouns.synset, sorted(shown)):
        iri = _synset(synset.offset)
        yield iri, RDF.type, LG.Synset
        yield iri, RDFS.label, literal(synset.name, "en")
        yield from ((iri, LG.hypernym, _synset(parent)) for parent in synset.parents if parent in shown)


def _synset(offset: str) -> Term:
    return WORDNET[f"{offset}-n"]
