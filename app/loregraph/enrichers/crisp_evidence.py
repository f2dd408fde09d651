"""The scores and evidence of labels that come from crisp rules, from topics, or from people."""

import math
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from loregraph.enrichers.base import Batch
from loregraph.enrichers.classify import ClassifyModel, phrase_mentions
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel, placement_of
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.reasoning import wording
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule
from loregraph.results import Evidence, Match
from loregraph.store.terms import LG, Term, value_of
from loregraph.text.phrases import Mentions
from loregraph.text.tokens import Array, Tokens
from loregraph.text.words import Tag

MATCHES_SHOWN = 20
_TOPIC_TERMS_SHOWN = 6
_HALF_WEIGHT = 3
"""The tf · idf at which even an item's main term gives only half of its rule's confidence as the score."""
_INDIRECT = 0.6
"""A label that the text does not name ranks below one that it does."""
_LEAST_FAMILIARITY = 0.2
"""As a share of how well a topic's own items fit it."""


class _Places:
    """Mentions, by document and phrase."""

    def __init__(self, tokens: Tokens, mentions: Mentions) -> None:
        self._tokens = tokens
        self._ordered = mentions.where(np.argsort(mentions.starts, kind="stable"))
        self._bounds = np.searchsorted(self._ordered.starts, tokens.starts[::2])
        self._row = -1
        self._of_phrase: dict[int, list[tuple[int, int]]] = {}

    def matches(self, row: int, phrase: int) -> list[Match]:
        if row != self._row:
            own = self._ordered.where(np.arange(*self._bounds[row : row + 2]))
            self._row, self._of_phrase = row, defaultdict(list)
            for at, start, length in zip(own.phrases.tolist(), own.starts.tolist(), own.lengths.tolist(), strict=True):
                self._of_phrase[at].append((start, length))
        locator = self._tokens.locator(row)
        return [Match(*locator.span(*place)) for place in self._of_phrase[phrase][:MATCHES_SHOWN]]


class TermPlaces:
    """Where the terms are in a batch's texts. Nothing is worked out until it is asked for."""

    def __init__(self, batch: Batch, model: ClassifyModel, topics_classify: bool) -> None:
        self.batch, self._model, self.topics_classify = batch, model, topics_classify
        self.terms: TermsModel | None = batch.model(Terms.name)
        self.taxonomy: TaxonomyModel | None = batch.model(Taxonomy.name)

    def of_term(self, row: int, term: Term) -> list[Match]:
        if term in self._model.phrases:
            return self._phrases.matches(row, list(self._model.phrases).index(term))
        return self._indexed.matches(row, self.terms.numbers[term]) if self.terms and term in self.terms.numbers else []

    @cached_property
    def anywhere(self) -> _Places:
        tokens, use = use_of(self.batch)
        return _Places(tokens, use.mentions)

    @cached_property
    def _indexed(self) -> _Places:
        tokens, use = use_of(self.batch)
        return _Places(tokens, use.index_mentions)

    @cached_property
    def _phrases(self) -> _Places:
        return _Places(*phrase_mentions(self.batch, self._model))

    @cached_property
    def known_share(self) -> Array:
        """Of each item's nouns, how many end a term of the library."""
        tokens, use = use_of(self.batch)
        nouns = np.flatnonzero(tokens.tags == Tag.NOUN)
        known = np.zeros(len(tokens), bool)
        known[use.mentions.starts + use.mentions.lengths - 1] = True
        owners, size = tokens.document_of(nouns), len(self.batch.items)
        return np.asarray((np.bincount(owners, known[nouns], size) + 0.5) / (np.bincount(owners, minlength=size) + 0.5))


class CrispReasons:
    """For one item. Evidence is worked out only for the labels that are shown."""

    def __init__(
        self, places: TermPlaces, labels: Labels, row: int, rules: dict[Term, list[Rule]], given: list[Term]
    ) -> None:
        self._places, self._labels, self._row, self._rules, self._given = places, labels, row, rules, given
        self._leaf, self._topic, self._fit = -1, None, 0.0
        if (taxonomy := places.taxonomy) and (leaf := int(placement_of(places.batch)[0][row])) >= 0:
            self._leaf, self._topic = leaf, taxonomy.paths[leaf][-1] if places.topics_classify else None
            self._fit = float(placement_of(places.batch)[1][row] / taxonomy.typical[leaf])

    def scores(self, abstain: bool) -> dict[Term, float]:
        if abstain and self._places.taxonomy and self._fit * self._places.known_share[self._row] < _LEAST_FAMILIARITY:
            # What was learned does not hold here; what people wrote still does.
            self._rules = {label: own for label, rules in self._rules.items() if (own := [*filter(_is_written, rules)])}
            self._topic = None
        scores = {label: max(map(self._strength, rules)) for label, rules in self._rules.items()}
        if self._topic:
            # 0.86 for an item that fits the topic as well as its members usually do.
            scores[self._topic] = max(1 - math.exp(-2 * self._fit), scores.get(self._topic, 0))
        return scores | dict.fromkeys(self._given, 1.0)

    def evidence(self, label: Term) -> list[Evidence]:
        found = [Evidence("given", "was given this subject by its source or a person")] if label in self._given else []
        for rule in sorted(self._rules.get(label, ()), key=lambda rule: (-self._strength(rule), rule.iri)):
            matches = [match for term in _terms_of(rule) for match in self._places.of_term(self._row, term)]
            found.append(
                Evidence(rule.kind_name, wording.conditions(rule, self._labels), value_of(rule.iri), None, matches)
            )
        return found + self._topic_evidence() if label == self._topic else found

    @cached_property
    def _weights(self) -> dict[Term, float]:
        terms = self._places.terms
        weights = _row(use_of(self._places.batch)[1].index, self._row) if terms else {}
        return {terms.iris[term]: weight for term, weight in weights.items()} if terms else {}

    def _strength(self, rule: Rule) -> float:
        if rule.confidence is None or _is_written(rule):
            return 1.0
        weight = max((self._weights.get(term, 0) for term in _terms_of(rule)), default=0) or _HALF_WEIGHT
        prominence = math.sqrt(weight / max([weight, *self._weights.values()])) * weight / (weight + _HALF_WEIGHT)
        return 0.9 * rule.confidence * prominence * (1 if rule.kind == LG.NameRule else _INDIRECT)

    def _topic_evidence(self) -> list[Evidence]:
        places = self._places
        assert places.terms and places.taxonomy
        weights, names = _row(places.taxonomy.weights, self._leaf), places.terms.names
        uses = _row(use_of(places.batch)[1].vectors, self._row)
        parts = {term: use * weights[term] for term, use in uses.items() if term in weights}
        if not (total := sum(parts.values())):
            return [Evidence("topic", "uses no term of another topic")]
        return [
            Evidence(
                "topic",
                f"uses “{names[term]}”",
                None,
                round(parts[term] / total, 3),
                places.anywhere.matches(self._row, term),
            )
            for term in sorted(parts, key=parts.__getitem__, reverse=True)[:_TOPIC_TERMS_SHOWN]
        ]


def _is_written(rule: Rule) -> bool:
    return rule.kind == LG.Rule


def _terms_of(rule: Rule) -> list[Term]:
    return [atom[2] for atom in rule.body if atom[0] == LG.hasTerm]


def _row(matrix: Any, row: int) -> dict[int, float]:
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True))
