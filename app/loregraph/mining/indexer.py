"""Scores the labels of one vocabulary for any text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.mining.calibration import Calibrator, best_threshold, fit_calibrator
from loregraph.mining.label_profiles import LabelProfiles, Texts, learn_profiles
from loregraph.mining.signals import COLUMN, SIGNALS, Candidates, Ground, find_candidates
from loregraph.text.names import Names
from loregraph.text.tokens import Array

LEAST_TAGGED = 10
"""With fewer tagged items, the labels' names are the better teacher."""
_FOLDS = 8
_ENOUGH_HELD_OUT = 4000
_UNFAMILIAR_PERCENTILE = 4
_SURELY_FAMILIAR = 0.15
_ENOUGH_NEWCOMERS = 10
_ROWS_AT_ONCE = 1000

# With no tags there is nothing to calibrate on. A label ranks by how fully it is named, and by whether the text is in
# its field; a name that many texts use ("study") counts for less. A rule learned from names would only repeat them.
_BY_NAMES_BIAS = -2.8
_BY_NAMES_THRESHOLD = 0.35
_BY_NAMES = {
    "mentions": 1.0,
    "exact mentions": 0.5,
    "words of the name": 2.0,
    "name length": 0.25,
    "glossed name": -0.3,
    "title precision": 0.5,
    "name frequency": -0.25,
    "frequency": -0.2,
    "centroid": 1.0,
    "centroid relative to the best": 0.5,
    "field of the words": 1.5,
    "field of the words relative to the best": 1.0,
    "companion relative to the best": 0.2,
    "herald relative to the best": 0.2,
    "broader than a leader": 0.3,
    "narrower than a leader": 0.3,
    "related to a leader": 0.3,
    "length": -0.1,
}


class Scores(NamedTuple):
    """Candidates of some items, each item's best first."""

    rows: Array
    labels: Array
    scores: Array
    signals: Array
    trust: Array
    """Below 1 where the item is unlike those that were learned from; it is a factor of the score."""

    def where(self, chosen: Array) -> "Scores":
        return Scores(*(column[chosen] for column in self))


@dataclass
class Indexer:
    names: Names
    links: list[csr_array]
    profiles: LabelProfiles
    calibrator: Calibrator
    is_calibrated: bool
    threshold: float
    least_familiarity: float
    newcomer_score: float = 0
    """For a label that no item has yet, when it is named and the calibrator has seen too few such cases."""

    def scores(self, texts: Texts, least: float = 0, most: int | None = None) -> Scores:
        """Up to `most` labels for each item, of those that score at least `least`."""
        pieces, intelligibility = [], texts.intelligibility()
        for chosen, found in _in_pieces(texts, self.profiles, self.names, self.links):
            familiarity = np.minimum((found.familiarity + 1e-9) / (self.least_familiarity + 1e-9), 1)
            trust = ((familiarity * intelligibility[chosen]) ** 3)[found.rows]
            scores = self.calibrator.probabilities(found.signals) * trust
            if self.newcomer_score:
                scores = np.maximum(scores, self.newcomer_score * _are_newcomers(found.signals))
            piece = Scores(chosen[found.rows], found.labels, scores, found.signals, trust)
            kept = np.flatnonzero(piece.scores >= least)
            kept = kept[np.lexsort((-piece.scores[kept], found.rows[kept]))]
            rank = np.arange(len(kept)) - np.searchsorted(found.rows[kept], found.rows[kept])
            pieces.append(piece.where(kept if most is None else kept[rank < most]))
        return pieces[0] if len(pieces) == 1 else Scores(*map(np.concatenate, zip(*pieces, strict=True)))

    def effects(self, scores: Scores) -> dict[Ground, Array]:
        """How far each ground moved the scores: a name from its absence, the others from a usual candidate's values."""
        variants = np.where(_REPLACED[:, None], self._stand_ins[:, None], scores.signals)
        learned, *without = self.calibrator.probabilities(variants.reshape(-1, len(SIGNALS))).reshape(len(variants), -1)
        effects = {ground: (learned - other) * scores.trust for ground, other in zip(_WEIGHED, without, strict=True)}
        effects[Ground.NAME] += scores.scores - learned * scores.trust  # what a newcomer's score adds
        effects[Ground.TEXT] = learned * (scores.trust - 1)
        return effects

    @cached_property
    def _stand_ins(self) -> Array:
        usual = np.where(_IS_OF[Ground.NAME] | _IS_OF[Ground.HIERARCHY], 0, self.calibrator.means)
        return np.array([usual], np.float32)


_IS_OF = {ground: np.array([own == ground for own in SIGNALS.values()]) for ground in Ground}
_WEIGHED = (Ground.NAME, Ground.LIKENESS, Ground.COMPANY, Ground.HIERARCHY, Ground.FREQUENCY)
_REPLACED = np.array([np.zeros(len(SIGNALS), bool), *(_IS_OF[ground] for ground in _WEIGHED)])
"""No signals, then those of each ground."""


def _are_newcomers(signals: Array) -> Array:
    needed = [COLUMN[name] for name in ("never used", "exact mentions", "outermost mentions")]
    return np.asarray((signals[:, needed] > 0).all(axis=1))


def _in_pieces(
    texts: Texts, profiles: LabelProfiles, names: Names, links: list[csr_array]
) -> Iterator[tuple[Array, Candidates]]:
    for start in range(0, max(len(texts.lengths), 1), _ROWS_AT_ONCE):
        chosen = np.arange(start, min(start + _ROWS_AT_ONCE, len(texts.lengths)))
        yield chosen, find_candidates(texts.rows(chosen), profiles, names.root_weights, links)


def learn_indexer(
    texts: Texts,
    tags: csr_array,
    refused: csr_array,
    groups: Array,
    names: Names,
    links: list[csr_array],
    is_word: Array,
) -> Indexer:
    """`tags` and `refused` are items by labels. Items of one group are held out together."""
    tagged = np.flatnonzero(np.diff(tags.indptr))
    if len(tagged) >= LEAST_TAGGED:
        known, has_label = texts.rows(tagged), tags[tagged]
        held_out = _held_out(known, has_label, groups[tagged], names, links, is_word)
        if held_out and 0 < np.count_nonzero(held_out[1]) < len(held_out[1]):
            signals, is_right, familiarity, all_right = held_out
            calibrator = fit_calibrator(signals, is_right)
            # Conclusions are stored, so they should not be wrong far more often than right, whatever F1 prefers.
            threshold = round(
                min(max(best_threshold(calibrator.probabilities(signals), is_right, all_right), 0.25), 0.5), 2
            )
            least = min(float(np.percentile(familiarity, _UNFAMILIAR_PERCENTILE)), _SURELY_FAMILIAR)
            newcomer = 0.5 if np.count_nonzero(_are_newcomers(signals)) < _ENOUGH_NEWCOMERS else 0
            profiles = learn_profiles(known, has_label, is_word)
            return Indexer(names, links, profiles, calibrator, True, threshold, least, newcomer)

    return _learn_from_names(texts, tags, refused, names, links, is_word)


def _learn_from_names(
    texts: Texts, tags: csr_array, refused: csr_array, names: Names, links: list[csr_array], is_word: Array
) -> Indexer:
    """First from the exact mentions of names, then from what that concludes. People's few tags count in both."""
    weights = np.zeros((len(SIGNALS), 1), np.float32)
    weights[[COLUMN[name] for name in _BY_NAMES], 0] = list(_BY_NAMES.values())
    # In a handful of items everything resembles something, so there the name must decide.
    doubt = 60 / (len(texts.lengths) + 60)
    weights[_IS_OF[Ground.LIKENESS] | _IS_OF[Ground.COMPANY]] *= 1 - doubt
    weights[COLUMN["exact mentions"]] += 2 * doubt
    by_names = Calibrator(np.zeros(len(SIGNALS), np.float32), [weights], [np.array([_BY_NAMES_BIAS], np.float32)])

    def learned_from(guessed: csr_array) -> Indexer:
        has_label = ((guessed + tags).sign() - refused).maximum(0)
        has_label.eliminate_zeros()
        return Indexer(names, links, learn_profiles(texts, has_label, is_word), by_names, False, _BY_NAMES_THRESHOLD, 0)

    found = learned_from(texts.named(tags.shape[1], texts.names.is_outermost & texts.names.is_exact)).scores(
        texts, 0.15, 6
    )
    return learned_from(csr_array((np.ones(len(found.rows), np.float32), (found.rows, found.labels)), shape=tags.shape))


def _held_out(
    texts: Texts, has_label: csr_array, groups: Array, names: Names, links: list[csr_array], is_word: Array
) -> tuple[Array, Array, Array, int] | None:
    """Candidates for items that the rules have not seen: their signals, which are right, and the items' familiarity.

    Last comes the number of right labels, found or not. A large library needs one fold, and a small one all of them.
    """
    distinct, group_of = np.unique(groups, return_inverse=True)
    if len(distinct) < 2:
        return None
    signals, is_right, familiarity, all_right = [], [], [], 0
    for fold in range(min(_FOLDS, len(distinct))):
        is_held = group_of % _FOLDS == fold
        seen, unseen = np.flatnonzero(~is_held), np.flatnonzero(is_held)[: 2 * _ENOUGH_HELD_OUT]
        profiles, right = learn_profiles(texts.rows(seen), has_label[seen], is_word), has_label[unseen]
        all_right += right.nnz
        for chosen, found in _in_pieces(texts.rows(unseen), profiles, names, links):
            signals.append(found.signals)
            familiarity.append(found.familiarity)
            is_right.append(right[chosen[found.rows], found.labels] > 0 if len(found.rows) else np.zeros(0, bool))
        if sum(map(len, familiarity)) >= _ENOUGH_HELD_OUT:
            break
    return np.concatenate(signals), np.concatenate(is_right), np.concatenate(familiarity), all_right
