"""Classifies items whose subjects are known, without showing those to the classifier."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from loregraph.edition import Edition
from loregraph.operations.classifying import classify_triples
from loregraph.results import Tag
from loregraph.store.items import Item
from loregraph.store.terms import LG, SCHEMA, Term, Triple, digest, value_of

SUGGESTIONS = 10
"""How many of an item's labels are looked at, unless k is larger or more reach the threshold."""

_ANSWERS = {SCHEMA.about, LG.isClassified, LG.suggested}
_ITEMS_A_BATCH = 2000


class Case(NamedTuple):
    item: Item
    gold: set[Term]


class Suggestion(NamedTuple):
    label: Term
    score: float
    reason: str


@dataclass
class Trial:
    item: Item
    gold: set[Term]
    suggestions: list[Suggestion]
    """Best first."""
    threshold: float
    commonest: list[Term]
    """The training items' k commonest subjects."""

    @property
    def given(self) -> list[Term]:
        return [suggestion.label for suggestion in self.suggestions if suggestion.score >= self.threshold]


@dataclass
class Examiner:
    scheme: Term
    k: int
    threshold: float | None

    def examine(self, edition: Edition, cases: list[Case], facts: list[Triple], taught: Counter[Term]) -> list[Trial]:
        """`facts` describe the items, and `taught` counts the training items of each label."""
        known = edition.classifier.labels.schemes.values()
        threshold = edition.classifier.threshold(self.scheme) if self.threshold is None else self.threshold
        commonest = sorted(taught, key=lambda label: (-taught[label], label))[: self.k]
        facts_of: dict[Term, list[Triple]] = {item.iri: [] for item, _ in cases}
        for triple in facts:
            if triple[0] in facts_of and triple[1] not in _ANSWERS:
                facts_of[triple[0]].append(triple)
        found: dict[Term, list[Suggestion]] = {}
        if any(self.scheme in schemes for schemes in known):
            limit = max(self.k, SUGGESTIONS)
            found = self._suggest(edition, facts_of, limit, 0)
            cut_short = [item for item, own in found.items() if len(own) == limit and own[-1].score >= threshold]
            found |= self._suggest(edition, {item: facts_of[item] for item in cut_short}, None, threshold)
        return [Trial(item, gold, found.get(item.iri, []), threshold, commonest) for item, gold in cases]

    def _suggest(
        self, edition: Edition, facts_of: Mapping[Term, list[Triple]], limit: int | None, threshold: float
    ) -> dict[Term, list[Suggestion]]:
        items = list(facts_of)
        found: dict[Term, list[Suggestion]] = {}
        for start in range(0, len(items), _ITEMS_A_BATCH):
            batch = items[start : start + _ITEMS_A_BATCH]
            triples = [triple for item in batch for triple in facts_of[item]]
            results = classify_triples(edition, triples, value_of(self.scheme), limit, threshold)
            found |= {item: list(map(_suggestion, own.labels)) for item, own in zip(batch, results, strict=True)}
        return found


def _suggestion(tag: Tag) -> Suggestion:
    return Suggestion(f"<{tag.iri}>", tag.score, "; ".join(evidence.reason for evidence in tag.evidence[:2]))


def text_key(item: Item) -> str:
    """The same for texts that differ only in letter case, white space, or where the title ends."""
    return digest(*f"{item.title} {item.body}".casefold().split())


def label_counts(gold: Iterable[Iterable[Term]]) -> Counter[Term]:
    return Counter(label for labels in gold for label in labels)
