"""Matches the concepts of two schemes one to one, by their names, shared items and neighbours.

A pair's score is the weighted mean of the three. A signal weighs less when there is little to measure it by, and
nothing when there is nothing, so that it never counts against a pair for being absent.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from loregraph.taxonomy.correspondences import Correspondences, Link, Relation
from loregraph.taxonomy.name_matches import HINT, Likeness, Pair, alike_names
from loregraph.taxonomy.sides import Overlap, SharedItems, Side

LEAST_SCORE = 0.7
EXACT_SCORE = 0.85

_NAMES, _ITEMS, _NEIGHBOURS = 0.5, 0.3, 0.2
_ENOUGH_ITEMS = 5
_FULL_OVERLAP = 0.3
"""Two indexers who mean the same concept may still agree on only a third of its items."""
_TIE, _TIED = 0.005, 0.75


class _Signal(NamedTuple):
    weight: float
    value: float
    reason: str


def equivalents(
    one: Side, other: Side, matched: dict[str, str], rejected: Collection[Pair], known: Correspondences, least: float
) -> list[Link]:
    """New exact and close matches, best first. They are added to `known`. `matched` are those that stand already."""
    items, names = SharedItems(one, other), alike_names(one, other)
    by_items = [(source, target) for source, own in items.closest(2, _ENOUGH_ITEMS).items() for target in own]
    likely = [pair for pair, likeness in names.items() if likeness.score >= LEAST_SCORE and pair not in rejected]
    neighbours = _Neighbours(one, other, [*matched.items(), *likely])
    taken = {*matched, *matched.values()}
    candidates = [
        _scored(pair, names.get(pair), items.overlap(*pair), neighbours)
        for pair in dict.fromkeys([*names, *by_items])
        if pair not in rejected and taken.isdisjoint(pair)
    ]
    candidates.sort(key=lambda link: (-link.score, link.source, link.target))
    chosen = _one_to_one([link for link in candidates if link.score >= least], one, other, known, least)
    return sorted(chosen, key=lambda link: -link.score)


class _Neighbours:
    """Only those with a likely counterpart count: the others could not have agreed."""

    def __init__(self, one: Side, other: Side, likely: list[Pair]) -> None:
        self.one, self.other = one, other
        self._counterparts: dict[str, set[str]] = defaultdict(set)
        for source, target in likely:
            self._counterparts[source].add(target)
        self._targets = {target for _, target in likely}

    def signal(self, source: str, target: str) -> _Signal | None:
        ours = [at for at in self.one.neighbours(source) if self._counterparts.get(at, {target}) != {target}]
        theirs = self._targets.intersection(self.other.neighbours(target))
        if agreeing := [at for at in ours if not theirs.isdisjoint(self._counterparts[at])]:
            shown = " and ".join(f"“{self.one.concepts[at].title}”" for at in agreeing[:2])
            return _Signal(_NEIGHBOURS, 1 - 0.1 / len(agreeing) ** 2, f"both are near {shown}")
        if not ours or not theirs:
            return None
        near = self.one.concepts[ours[0]].title, self.other.concepts[min(theirs)].title
        weight = _NEIGHBOURS if len(ours) + len(theirs) > 2 else _NEIGHBOURS / 2
        return _Signal(weight, 0, "their neighbours differ: one is near “{}”, the other near “{}”".format(*near))


def _scored(pair: Pair, likeness: Likeness | None, overlap: Overlap, neighbours: _Neighbours) -> Link:
    source, target = pair
    is_named_alike = likeness is not None and likeness.score > HINT
    signals = [_item_signal(overlap, is_named_alike), neighbours.signal(source, target)]
    if likeness:
        signals.insert(0, _Signal(_NAMES, *likeness))
    elif neighbours.one.concepts[source].languages & neighbours.other.concepts[target].languages:
        signals.insert(0, _Signal(_NAMES / 5, 0, "their names differ"))
    measured = [signal for signal in signals if signal]
    score = sum(signal.weight * signal.value for signal in measured) / sum(signal.weight for signal in measured)
    if not is_named_alike:
        # Siblings have the same neighbours, and much the same items.
        score = min(score, EXACT_SCORE - 0.05 if overlap.shared > 1 else LEAST_SCORE - 0.01)
    return _link(source, target, score, tuple(signal.reason for signal in measured))


def _link(source: str, target: str, score: float, reasons: tuple[str, ...]) -> Link:
    score = round(score, 3)
    return Link(source, Relation.EXACT if round(score, 2) >= EXACT_SCORE else Relation.CLOSE, target, score, reasons)


def _item_signal(overlap: Overlap, is_named_alike: bool) -> _Signal | None:
    smaller, larger = sorted((overlap.own, overlap.other))
    if not smaller or larger == overlap.total or (smaller == 1 and not overlap.shared):
        return None
    contained = overlap.beyond_chance(smaller, larger)
    # Items that lie within another concept's bear out a name. By themselves, they must be the same items.
    value = 0.92 * min(1, contained / _FULL_OVERLAP) + 0.08 * overlap.dice if is_named_alike else overlap.dice
    reason = f"they share {overlap.shared or 'none'} of their {overlap.own} and {overlap.other} items"
    return _Signal(_ITEMS * min(1, smaller / _ENOUGH_ITEMS), value, reason)


def _one_to_one(ranked: list[Link], one: Side, other: Side, known: Correspondences, least: float) -> Iterator[Link]:
    options: dict[str, list[Link]] = defaultdict(list)
    for link in ranked:
        options[link.source].append(link)
        options[link.target].append(link)
    taken: set[str] = set()

    def is_open(link: Link) -> bool:
        return link.source not in taken and link.target not in taken and not known.objection(link)

    for link in filter(is_open, ranked):
        close = (at for end in (link.source, link.target) for at in options[end] if at.score >= link.score - _TIE)
        chosen = link
        if rival := next((at for at in close if at is not link and is_open(at)), None):
            name = other.concepts[rival.target] if rival.source == link.source else one.concepts[rival.source]
            reasons = (*link.reasons, f"but “{name.title}” fits as well")
            chosen = _link(link.source, link.target, link.score * _TIED, reasons)
        taken.update((link.source, link.target))
        if chosen.score >= least:
            known.add(chosen)
            yield chosen
        elif rival:
            taken.update((rival.source, rival.target))
