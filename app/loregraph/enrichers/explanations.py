"""Classifies items with the present models, and says why each label was given."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from loregraph.enrichers.base import AnyEnricher, Batch
from loregraph.enrichers.classify import Classify, ClassifyModel, closure_of
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel, placement_of
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.enrichers.view import LibraryView
from loregraph.reasoning import wording
from loregraph.reasoning.rules import Rule
from loregraph.results import Classification, Evidence, Match, Named, Tag, Weighing
from loregraph.store import graphs
from loregraph.store.items import read_items
from loregraph.store.terms import LG, Term, Triple, value_of
from loregraph.text.phrases import Mentions
from loregraph.text.tokens import Locator

_HALF_WEIGHT = 3
"""The tf · idf at which even an item's main term gives only half of its rule's confidence as the score."""
_INDIRECT = 0.6
"""A label that the text does not name ranks below one that it does."""
_TOPIC_TERMS_SHOWN = 6
_MATCHES_SHOWN = 20


class Selection(NamedTuple):
    """Which labels to give."""

    scheme: Term | None = None
    limit: int | None = None
    threshold: float | None = None
    language: str | None = None
    without: frozenset[Term] = frozenset()


class Classifier:
    """Holds the models of one commit. Safe to share between threads."""

    def __init__(self, view: LibraryView, enrichers: dict[str, AnyEnricher]) -> None:
        self._view = view
        versions = {r.name: r.version for r in graphs.records(view.state).values() if r.kind == "enricher"}
        view.upstream = [name for name in takewhile(Classify.name.__ne__, enrichers) if name in versions]
        # Another version's model may have other fields. Its triples still hold, and the next change refits it.
        readable = {name for name in enrichers if versions.get(name) == enrichers[name].version}
        self._enrichers = [enrichers[name] for name in view.upstream] if readable.issuperset(view.upstream) else []
        self._models = {enricher.name: view.model(enricher.name) for enricher in self._enrichers}
        self.model: ClassifyModel = (
            view.model(Classify.name) if Classify.name in readable else enrichers[Classify.name].fit(view, None).model
        )
        self.labels = self.model.labels

    @property
    def has_learned(self) -> bool:
        return bool(self._enrichers)

    @cached_property
    def language(self) -> str:
        terms: TermsModel | None = self._models.get(Terms.name)
        return terms.language if terms else "en"

    def weigh(self, triples: list[Triple], label: Term) -> Weighing | None:
        """None if the label has no weighted rule."""
        return None

    def classify(self, triples: list[Triple], selection: Selection) -> Iterator[Classification]:
        scheme, limit, threshold = selection.scheme, selection.limit, selection.threshold or 0
        batch = Batch(read_items(triples), self._models.get, list(triples))
        for enricher in self._enrichers:
            batch.facts += self._view.visible(list(enricher.apply(self._models[enricher.name], batch)))
        closure = closure_of(batch, self.model)
        rules_of: dict[Term, dict[Term, list[Rule]]] = defaultdict(dict)
        for rule, (subject, predicate, label) in closure.firings:
            if predicate == LG.isClassified:
                rules_of[subject].setdefault(label, []).append(rule)
        texts = _Texts(batch) if Terms.name in self._models else None
        for row, item in enumerate(batch.items):
            reasons = _Reasons(self, batch, texts, row, rules_of[item.iri])
            scores = {
                label: score
                for label, score in reasons.scores().items()
                if score >= threshold
                and (item.iri, LG.isClassified, label) not in self.model.blocked
                and (scheme is None or scheme in self.labels.schemes.get(label, ()))
            }
            best = sorted(scores, key=lambda label: (-scores[label], label))[:limit]
            yield Classification(item.id, [self._tag(label, scores[label], reasons.evidence(label)) for label in best])

    def named(self, thing: Term) -> Named:
        return Named(value_of(thing), self.labels.name(thing, self.language))

    def _tag(self, label: Term, score: float, evidence: list[Evidence]) -> Tag:
        path = [self.named(above) for above in self.labels.path(label)]
        return Tag(value_of(label), path[-1].label, round(score, 4), path, evidence)


class _Texts:
    """Where the terms are in a batch's texts."""

    def __init__(self, batch: Batch) -> None:
        self.terms: TermsModel = batch.model(Terms.name)
        self.tokens, self.use = use_of(batch)
        self._by_position = {
            indexed: mentions.where(np.argsort(mentions.starts, kind="stable"))
            for indexed, mentions in ((False, self.use.mentions), (True, self.use.index_mentions))
        }

    def mentions(self, row: int, indexed: bool) -> Mentions:
        ordered = self._by_position[indexed]
        first, last = np.searchsorted(ordered.starts, self.tokens.starts[[2 * row, 2 * row + 2]])
        return ordered.where(np.arange(first, last))


class _Reasons:
    """The scores and evidence of one item's labels. Evidence is worked out only for the labels that are shown."""

    def __init__(
        self, classifier: Classifier, batch: Batch, texts: _Texts | None, row: int, rules: dict[Term, list[Rule]]
    ) -> None:
        self._classifier, self._texts, self._row, self._rules = classifier, texts, row, rules
        self._subjects = batch.items[row].subjects
        self._weights = _row(texts.use.index, row) if texts else {}
        self._taxonomy: TaxonomyModel | None = batch.model(Taxonomy.name)
        self._leaf, self._topic, self._fit = -1, None, 0.0
        if self._taxonomy and (leaf := int(placement_of(batch)[0][row])) >= 0:
            self._leaf, self._topic = leaf, self._taxonomy.paths[leaf][-1]
            # 0.86 for an item that fits the topic as well as its members usually do.
            self._fit = 1 - math.exp(-2 * placement_of(batch)[1][row] / self._taxonomy.typical[leaf])

    def scores(self) -> dict[Term, float]:
        scores = {label: max(map(self._strength, rules)) for label, rules in self._rules.items()}
        if self._topic:
            scores[self._topic] = max(self._fit, scores.get(self._topic, 0))
        return scores | dict.fromkeys(self._subjects, 1.0)

    def _terms_of(self, rule: Rule) -> list[int]:
        numbers = self._texts.terms.numbers if self._texts else {}
        return [numbers[atom[2]] for atom in rule.body if atom[0] == LG.hasTerm and atom[2] in numbers]

    def _strength(self, rule: Rule) -> float:
        if rule.confidence is None:
            return 1.0
        weight = max((self._weights.get(term, 0) for term in self._terms_of(rule)), default=0) or _HALF_WEIGHT
        prominence = math.sqrt(weight / max([weight, *self._weights.values()])) * weight / (weight + _HALF_WEIGHT)
        return 0.9 * rule.confidence * prominence * (1 if rule.kind == LG.NameRule else _INDIRECT)

    def evidence(self, label: Term) -> list[Evidence]:
        found = [Evidence("given", "was given this subject by its source or a person")] * (label in self._subjects)
        for rule in sorted(self._rules.get(label, ()), key=lambda rule: (-self._strength(rule), rule.iri)):
            reason = wording.conditions(rule, self._classifier.labels)
            matches = [match for term in self._terms_of(rule) for match in self._matches(term, indexed=True)]
            found.append(Evidence(rule.kind_name, reason, value_of(rule.iri), None, matches))
        return found + (self._topic_evidence() if label == self._topic else [])

    def _topic_evidence(self) -> list[Evidence]:
        assert self._texts and self._taxonomy
        weights, names = _row(self._taxonomy.weights, self._leaf), self._texts.terms.names
        parts = {t: use * weights[t] for t, use in _row(self._texts.use.vectors, self._row).items() if t in weights}
        total = sum(parts.values())
        return [
            Evidence("topic", f"uses “{names[term]}”", None, round(parts[term] / total, 3), self._matches(term, False))
            for term in sorted(parts, key=parts.__getitem__, reverse=True)[:_TOPIC_TERMS_SHOWN]
        ]

    @cached_property
    def _locator(self) -> Locator:
        assert self._texts
        return self._texts.tokens.locator(self._row)

    @cached_property
    def _places(self) -> dict[tuple[int, bool], list[tuple[int, int]]]:
        assert self._texts
        places = defaultdict(list)
        for indexed in (False, True):
            found = self._texts.mentions(self._row, indexed)
            for term, *place in zip(found.phrases.tolist(), found.starts.tolist(), found.lengths.tolist(), strict=True):
                places[term, indexed].append((place[0], place[1]))
        return places

    def _matches(self, term: int, indexed: bool) -> list[Match]:
        return [Match(*self._locator.span(*place)) for place in self._places[term, indexed][:_MATCHES_SHOWN]]


def _row(matrix: Any, row: int) -> dict[int, float]:
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True))
