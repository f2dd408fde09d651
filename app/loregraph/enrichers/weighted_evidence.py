"""Why a weighted rule scored as it did: the matched words with their shares, and what else moved the score."""

from collections import defaultdict

import numpy as np

from loregraph.enrichers.base import Batch
from loregraph.enrichers.crisp_evidence import MATCHES_SHOWN
from loregraph.enrichers.weighted_rules import Analysis, SchemeRules, WeightedRules
from loregraph.mining.indexer import Scores
from loregraph.mining.signals import Ground
from loregraph.mining.sparse import Rows, largest_terms
from loregraph.results import Evidence, Match
from loregraph.store.terms import value_of
from loregraph.text.names import NameMatches

_TERMS_SHOWN = 6
_LEAST_SHARE = 0.04
_LEAST_EFFECT = 0.03
_CONTEXT = {
    Ground.NAME: ("has some words of the label's name", "has only some words of the label's name"),
    Ground.LIKENESS: ("resembles the items that have this label", "is unlike the items that have this label"),
    Ground.COMPANY: ("has other likely labels that go with this one", "lacks the labels that go with this one"),
    Ground.HIERARCHY: ("has a likely label that the vocabulary links to this one", "fits a linked label better"),
    Ground.FREQUENCY: (
        "is helped by how common or rare the label is",
        "is held back by how common or rare the label is",
    ),
    Ground.TEXT: ("", "is unlike the texts that the rules were learned from"),
}


def weighted_evidence(model: WeightedRules, rules: SchemeRules, batch: Batch, scores: Scores) -> list[list[Evidence]]:
    """For each of the scores."""
    if not len(scores.rows):
        return []
    texts, words = model.texts(batch, rules.scheme, rules.indexer.names), _Words(model.analysis(batch))
    weights = Rows.of(rules.indexer.profiles.weights)
    cells, parts, totals = largest_terms(Rows.of(texts.vectors), weights, scores.rows, scores.labels, _TERMS_SHOWN)
    shares = (parts / np.maximum(totals, 1e-12)[:, None]).tolist()
    effects = rules.indexer.effects(scores)
    moved = np.round(np.array(list(effects.values()), np.float64).T, 3).tolist()
    named = _by_item_and_label(texts.names)
    found = []
    for row, label, own_cells, own_shares, own_effects in zip(
        scores.rows.tolist(), scores.labels.tolist(), cells.tolist(), shares, moved, strict=True
    ):
        rule = value_of(rules.rule_iri(label))
        evidence = _term_evidence(words, row, rule, own_cells, own_shares)
        for ground, effect in zip(effects, own_effects, strict=True):
            if ground is Ground.NAME and (row, label) in named:
                matches = words.at(row, named[row, label])
                evidence.insert(
                    0, Evidence("label name", f"names it: “{matches[0].text}”", None, None, matches, effect)
                )
            elif abs(effect) >= _LEAST_EFFECT:
                evidence.append(Evidence("context", _CONTEXT[ground][effect < 0], None, None, [], effect))
        if not evidence:
            effect, ground = max(zip(own_effects, effects, strict=True))
            reason = _CONTEXT[ground][0] if effect > 0 else "has nothing that speaks for it but its other labels"
            evidence.append(Evidence("context", reason, None, None, [], effect))
        found.append(evidence)
    return found


def missing_terms(model: WeightedRules, rules: SchemeRules, batch: Batch, label: int) -> list[str]:
    """The heaviest terms of a label's rule that the batch's one item lacks."""
    held = set(model.analysis(batch).use.counts.indices.tolist())
    return [name for term, name, _ in rules.heaviest(label) if term not in held][:8]


class _Words:
    """Finds features in the texts. Items are asked for in order, so only the present one's are kept."""

    def __init__(self, analysis: Analysis) -> None:
        self._tokens, self._use = analysis.tokens, analysis.use
        self._row = -1
        self._of_cell: dict[int, list[Match]] = {}

    def of_cell(self, row: int, cell: int) -> list[Match]:
        if row != self._row:
            self._row, self._of_cell = row, {}
        if cell not in self._of_cell:
            own = slice(*self._use.bounds[cell : cell + 2].tolist())
            places = zip(self._use.firsts[own].tolist(), self._use.lasts[own].tolist(), strict=True)
            self._of_cell[cell] = self.at(row, list(places))
        return self._of_cell[cell]

    def at(self, row: int, places: list[tuple[int, int]]) -> list[Match]:
        span = self._tokens.locator(row).span
        return [Match(*span(first, last - first + 1)) for first, last in places[:MATCHES_SHOWN]]


def _term_evidence(words: _Words, row: int, rule: str, cells: list[int], shares: list[float]) -> list[Evidence]:
    """A word in the title is two features, but one piece of evidence."""
    merged: dict[tuple[str, int, int], tuple[float, list[Match]]] = {}
    for cell, share in zip(cells, shares, strict=True):
        if cell >= 0 and (share >= _LEAST_SHARE or not merged):
            matches = words.of_cell(row, cell)
            key = (matches[0].field, matches[0].start, matches[0].end)
            earlier_share, earlier = merged.get(key, (0, matches))
            merged[key] = share + earlier_share, max(earlier, matches, key=len)
    return [
        Evidence("term", f"uses “{matches[0].text}”", rule, round(share, 3), matches)
        for share, matches in sorted(merged.values(), key=lambda part: -part[0])
    ]


def _by_item_and_label(names: NameMatches) -> dict[tuple[int, int], list[tuple[int, int]]]:
    places: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for row, label, *place in zip(*(column.tolist() for column in names[:4]), strict=True):
        if (span := (place[0], place[1])) not in places[row, label][-3:]:
            places[row, label].append(span)
    return places
