"""Measures of multi-label classification. Each item has a set of right labels, which is not empty."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from collections.abc import Set as AbstractSet
from statistics import fmean
from typing import NamedTuple

Gold = Sequence[AbstractSet[str]]


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


class Tally(NamedTuple):
    right: int
    wrong: int
    missed: int

    @property
    def scores(self) -> Scores:
        """0 where nothing was given, or nothing was wanted."""
        given, wanted = self.right + self.wrong, self.right + self.missed
        return Scores(self.right / (given or 1), self.right / (wanted or 1), 2 * self.right / (given + wanted or 1))


class Band(NamedTuple):
    """The suggestions with a score from `low` to under `high`. The top band includes 1."""

    low: float
    high: float
    suggestions: int
    mean_score: float
    share_right: float


def tallies_by_item(gold: Gold, given: Iterable[Collection[str]]) -> list[Tally]:
    found = ((len(wanted & set(got)), len(wanted), len(got)) for wanted, got in zip(gold, given, strict=True))
    return [Tally(right, got - right, wanted - right) for right, wanted, got in found]


def tallies_by_label(gold: Gold, given: Sequence[Collection[str]]) -> dict[str, Tally]:
    """For the labels that are wanted or given at least once."""
    wanted = Counter(label for labels in gold for label in labels)
    got = Counter(label for labels in given for label in labels)
    right = Counter(label for own, labels in zip(gold, given, strict=True) for label in labels if label in own)
    return {at: Tally(right[at], got[at] - right[at], wanted[at] - right[at]) for at in sorted(wanted.keys() | got)}


def averaged(tallies: Iterable[Tally]) -> Scores:
    """The mean of each score: over items, or the macro average over labels."""
    return Scores(*map(fmean, zip(*(tally.scores for tally in tallies), strict=True)))


def pooled(tallies: Iterable[Tally]) -> Scores:
    """The micro average."""
    return Tally(*map(sum, zip(*tallies, strict=True))).scores


def ndcg(gold: Gold, ranked: Iterable[Sequence[str]], k: int) -> float:
    def gain(ranks: Iterable[int]) -> float:
        return sum(1 / math.log2(rank + 2) for rank in ranks)

    return fmean(
        gain(rank for rank, label in enumerate(labels[:k]) if label in wanted) / gain(range(min(k, len(wanted))))
        for wanted, labels in zip(gold, ranked, strict=True)
    )


def reliability(suggestions: Iterable[tuple[float, bool]], band_count: int = 10) -> list[Band]:
    """From each suggestion's score and whether it is right. Empty bands are left out."""
    members: dict[int, list[tuple[float, bool]]] = {}
    for score, is_right in suggestions:
        members.setdefault(min(int(score * band_count), band_count - 1), []).append((score, is_right))
    return [
        Band(at / band_count, (at + 1) / band_count, len(own), *map(fmean, zip(*own, strict=True)))
        for at, own in sorted(members.items())
    ]


def calibration_error(bands: Sequence[Band]) -> float | None:
    """The expected gap between a score and the share that is right. None with no suggestions."""
    gaps = [abs(band.mean_score - band.share_right) for band in bands]
    return fmean(gaps, [band.suggestions for band in bands]) if bands else None
