"""Weighted rules for users' vocabularies: learning them, stating them, and scoring items with them."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Fitted
from loregraph.enrichers.crisp_rules import rule_iri
from loregraph.enrichers.terms import Terms, tokens_of
from loregraph.enrichers.vocabularies import Vocabulary
from loregraph.mining.indexer import LEAST_TAGGED, Indexer, Scores, learn_indexer
from loregraph.mining.label_profiles import Texts
from loregraph.store.items import Item
from loregraph.store.terms import LG, RDF, Term, Triple, literal, number
from loregraph.text.features import Features, FeatureUse, Kind, Stems, learn_features, spellings
from loregraph.text.matrices import columns_of
from loregraph.text.names import Names, index_names
from loregraph.text.tokens import Array, Tokens

_TERMS_STATED = 15
_MOST_SUGGESTED = 20
_TAGS_THAT_IDENTIFY = 4


class Analysis(NamedTuple):
    tokens: Tokens
    stems: Stems
    use: FeatureUse


@dataclass
class SchemeRules:
    scheme: Term
    labels: list[Term]
    indexer: Indexer
    heaviest_terms: csr_array
    """Labels by terms: the part of the rules that is shown."""
    term_names: str
    """A line for each term that occurs there, in their order."""
    successors: dict[Term, Term | None] = field(default_factory=dict)
    """For the labels that were merged or banned since the rules were learned."""

    @cached_property
    def concluded(self) -> list[Term]:
        """The label that each rule now concludes, or "" for none."""
        return [self.successors.get(at, at) or "" for at in self.labels] if self.successors else self.labels

    def rules_for(self, label: Term) -> list[int]:
        merged = (self.numbers[old] for old, new in self.successors.items() if new == label)
        return [*([self.numbers[label]] if label in self.numbers and label not in self.successors else []), *merged]

    def heaviest(self, label: int) -> list[tuple[int, str, float]]:
        """Terms with their names and weights, those that count most first."""
        cells = slice(*self.heaviest_terms.indptr[label : label + 2])
        weighted = zip(
            self.heaviest_terms.indices[cells].tolist(), self.heaviest_terms.data[cells].tolist(), strict=True
        )
        return [(term, self._names[term], weight) for term, weight in weighted]

    def rule_iri(self, label: int) -> Term:
        if label not in self._rule_iris:
            self._rule_iris[label] = rule_iri(self.labels[label], "weighted")
        return self._rule_iris[label]

    @cached_property
    def _rule_iris(self) -> dict[int, Term]:
        return {}

    @cached_property
    def _names(self) -> dict[int, str]:
        return dict(zip(np.unique(self.heaviest_terms.indices).tolist(), self.term_names.split("\n"), strict=False))

    @cached_property
    def numbers(self) -> dict[Term, int]:
        return {label: at for at, label in enumerate(self.labels)}


@dataclass
class WeightedRules:
    language: str
    features: Features
    schemes: list[SchemeRules]

    def following(self, gone: dict[Term, Term | None]) -> "WeightedRules | None":
        """The same rules, given the labels that are gone. None if they allow for just those already."""
        schemes = [
            replace(rules, successors={old: new for old, new in gone.items() if old in rules.numbers})
            for rules in self.schemes
        ]
        is_same = all(new.successors == old.successors for new, old in zip(schemes, self.schemes, strict=True))
        return None if is_same else replace(self, schemes=schemes)

    def successors(self) -> dict[Term, Term | None]:
        return {old: new for rules in self.schemes for old, new in rules.successors.items()}

    def concluded(self) -> set[Term]:
        return {label for rules in self.schemes for label in rules.concluded}

    def triples(self) -> Iterator[Triple]:
        # A label in two schemes has a rule in each; the graph shows the later one.
        return chain.from_iterable(dict(chain.from_iterable(map(_describe, self.schemes))).values())

    def analysis(self, batch: Batch) -> Analysis:
        def analyse() -> Analysis:
            stems = Stems(tokens := tokens_of(batch, self.language))
            return Analysis(tokens, stems, self.features.use(stems))

        return batch.shared("features", analyse)

    def texts(self, batch: Batch, scheme: Term, names: Names) -> Texts:
        tokens, stems, use = self.analysis(batch)
        vectors, _ = batch.shared("vectors", lambda: self.features.vectors(use.counts, sharp=False))
        sharp, norms = batch.shared("sharp vectors", lambda: self.features.vectors(use.counts, sharp=True))
        share = self.features.known_share(norms, use.unknown_words)
        return batch.shared(
            f"texts {scheme}",
            lambda: Texts(
                vectors, sharp, share, use.strange_words, tokens.lengths, names.roots_in(tokens), names.matches(stems)
            ),
        )

    def scores(self, batch: Batch, rules: SchemeRules, least: float, most: int | None) -> Scores:
        texts = self.texts(batch, rules.scheme, rules.indexer.names)
        if not rules.successors:
            return rules.indexer.scores(texts, least, most)
        found = rules.indexer.scores(texts, least, most and most + len(rules.successors))
        return found.where(np.flatnonzero([bool(rules.concluded[label]) for label in found.labels.tolist()]))

    def suggested(self, batch: Batch, rules: SchemeRules) -> Scores:
        """The candidates that reach the scheme's threshold."""
        threshold = rules.indexer.threshold
        return batch.shared(f"suggested {rules.scheme}", lambda: self.scores(batch, rules, threshold, _MOST_SUGGESTED))

    def suggestions(self, batch: Batch) -> list[Triple]:
        triples: list[Triple] = []
        for rules in self.schemes:
            found = self.suggested(batch, rules)
            pairs = zip(found.rows.tolist(), found.labels.tolist(), strict=True)
            triples += [(batch.items[row].iri, LG.suggested, rules.concluded[label]) for row, label in pairs]
        return list(dict.fromkeys(triples))


def learn_weighted_rules(
    batch: Batch, vocabularies: list[Vocabulary], threshold: float | None
) -> Fitted[WeightedRules | None]:
    if not vocabularies:
        return Fitted(None)
    language: str = batch.model(Terms.name).language
    stems = Stems(tokens := tokens_of(batch, language))
    features, use = learn_features(stems)
    analysis = batch.shared("features", lambda: Analysis(tokens, stems, use))
    model, notes = WeightedRules(language, features, []), []
    spoken = list(dict.fromkeys([language, *(code for code, _ in Counter(tokens.languages).most_common(12))]))
    for vocabulary in vocabularies:
        names = index_names(vocabulary.names(spoken), len(vocabulary.labels), tokens, language)
        indexer = learn_indexer(
            model.texts(batch, vocabulary.scheme, names),
            vocabulary.tags,
            vocabulary.refused,
            _groups(batch.items, vocabulary.tags),
            names,
            vocabulary.links,
            features.kinds == Kind.WORD,
        )
        indexer.threshold = threshold or indexer.threshold
        model.schemes.append(_scheme_rules(vocabulary, indexer, features, analysis))
        if not indexer.is_calibrated:
            notes.append(
                f"“{vocabulary.title}” was learned from its labels' names, so its scores are not probabilities:"
                f" that takes at least {LEAST_TAGGED} different tagged items."
            )
    return Fitted(model, notes=notes)


def _groups(items: list[Item], tags: csr_array) -> Array:
    """Equal for copies of one work: items with the same words, or the same long list of subjects."""
    texts = [zlib.crc32(f"{item.title} {item.body}".casefold().encode()) for item in items]
    first_with: dict[object, int] = {}
    groups = []
    for row, text in enumerate(texts):
        own = columns_of(tags, row).tobytes()
        marks = [text, own] if len(own) >= _TAGS_THAT_IDENTIFY * tags.indices.itemsize else [text]
        group = next((first_with[mark] for mark in marks if mark in first_with), text)
        first_with |= dict.fromkeys(marks, group)
        groups.append(group)
    # Where whole classes share their subjects, holding out a group would hold out all there is to learn it from.
    return np.array(groups if len(set(groups)) > len(groups) / 3 else texts, np.int64)


def _scheme_rules(vocabulary: Vocabulary, indexer: Indexer, features: Features, analysis: Analysis) -> SchemeRules:
    heaviest = indexer.profiles.main_terms(_TERMS_STATED)
    terms = np.unique(heaviest.indices)
    titled = (features.kinds[terms] == Kind.TITLE_WORD).tolist()
    written = zip(spellings(analysis.tokens, analysis.use, terms), titled, strict=True)
    names = "\n".join(name + " (in the title)" * is_titled for name, is_titled in written)
    return SchemeRules(vocabulary.scheme, vocabulary.labels, indexer, heaviest, names)


def _describe(rules: SchemeRules) -> Iterator[tuple[Term, list[Triple]]]:
    for at in np.flatnonzero(np.diff(rules.heaviest_terms.indptr)).tolist():
        if label := rules.concluded[at]:
            rule = rules.rule_iri(at)
            weights = "\n".join(f"{weight:.2f} {name}" for _, name, weight in rules.heaviest(at))
            yield (
                rule,
                [
                    (rule, RDF.type, LG.WeightedRule),
                    (rule, LG.concludes, label),
                    (rule, LG.support, number(int(rules.indexer.profiles.frequency[at]))),
                    (rule, LG.weights, literal(weights)),
                ],
            )
