"""Picks each item's candidate labels, and measures everything that speaks for each."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.mining.label_profiles import LabelProfiles, Texts
from loregraph.mining.sparse import Rows, row_maxima, sampled_cosines, top_products, top_sums, values_at
from loregraph.text.tokens import Array

CANDIDATES = 40
_LEADERS = 10


class Ground(StrEnum):
    """What a signal rests on."""

    TERMS = "terms"
    NAME = "name"
    LIKENESS = "likeness"
    COMPANY = "company"
    HIERARCHY = "hierarchy"
    FREQUENCY = "frequency"
    TEXT = "text"


def _three(name: str, ground: Ground) -> dict[str, Ground]:
    return {name: ground, f"{name} relative to the best": ground, f"best {name}": Ground.TEXT}


SIGNALS = {
    **_three("rule", Ground.TERMS),
    **_three("centroid", Ground.LIKENESS),
    **_three("field of the words", Ground.LIKENESS),
    **_three("companion", Ground.COMPANY),
    **_three("herald", Ground.COMPANY),
    **_three("field of the leaders", Ground.COMPANY),
    **dict.fromkeys(("broader than a leader", "narrower than a leader", "related to a leader"), Ground.HIERARCHY),
    **dict.fromkeys(("mentions", "exact mentions", "outermost mentions", "name length", "glossed name"), Ground.NAME),
    **dict.fromkeys(("name precision", "title precision", "name frequency", "words of the name"), Ground.NAME),
    **dict.fromkeys(("frequency", "never used", "name recall"), Ground.FREQUENCY),
    **dict.fromkeys(("length", "known share"), Ground.TEXT),
}
COLUMN = {name: at for at, name in enumerate(SIGNALS)}


class Candidates(NamedTuple):
    rows: Array
    labels: Array
    signals: Array
    """A column for each of `SIGNALS`."""
    familiarity: Array
    """For each item, how near it is to the typical item of any label."""


def find_candidates(
    texts: Texts, profiles: LabelProfiles, root_weights: csr_array, links: Sequence[csr_array]
) -> Candidates:
    """`links` lead from each label to its broader, its narrower and its related ones."""
    width, height, names = len(profiles.frequency), len(texts.lengths), texts.names

    def top(left: Rows, right: csr_array, count: int = 60) -> Rows:
        return top_products(left, Rows.of(right), width, count)

    name_bounds = np.searchsorted(names.documents, np.arange(height + 1))

    def per_match(values: Array) -> Rows:
        return Rows.of(Rows(name_bounds, names.labels, values))

    sharp = Rows.of(texts.sharp_vectors)
    rule, centroid = top(Rows.of(texts.vectors), profiles.weights), top(sharp, profiles.centroids)
    mentions = per_match(np.ones(len(names.labels)))
    once = 1 / values_at(mentions, mentions, width)
    by_name = per_match((profiles.name_precision[0, names.labels] + 0.15) * once)
    direct = [(1.0, _relative(rule)), (0.3, _relative(centroid)), (1.0, by_name)]
    leaders = top_sums(direct, width, _LEADERS)
    leaders = leaders._replace(data=leaders.data**2)
    companion, herald = top(leaders, profiles.companions), top(leaders, profiles.heralds)
    linked = [top(leaders, link, 30) for link in links]
    partly_named = top(Rows.of(texts.roots), root_weights, 20)
    # With few tags, rules are noisy, and must not crowd out the labels that are named.
    indirect = [(0.4, _relative(companion)), (0.5, per_match(once)), (0.4, partly_named)]
    indirect += [(0.1, rows) for rows in linked]
    chosen = top_sums(direct + indirect, width, CANDIDATES)
    rows, labels = chosen.row_numbers, chosen.indices

    def at(matrix: Rows) -> Array:
        return values_at(matrix, chosen, width)

    def three(matrix: Rows) -> list[Array]:
        values, best = at(matrix), row_maxima(matrix)[rows]
        return [np.sqrt(values), values / best, np.sqrt(best)]

    def field(weights: Rows, points: Array) -> list[Array]:
        cosines, lengths = sampled_cosines(weights, points, profiles.label_points, chosen)
        best = row_maxima(Rows(chosen.indptr, labels, cosines))
        return [cosines, cosines - best[rows], np.log(lengths + 0.01)[rows]]

    times = at(mentions)
    is_named, share, frequency = times > 0, np.maximum(times, 1), profiles.frequency[labels]
    columns = [
        *three(rule),
        *three(centroid),
        *field(sharp._replace(indices=profiles.point_of_term[sharp.indices]), profiles.wide_word_points),
        *three(companion),
        *three(herald),
        *field(leaders, profiles.label_points),
        *(np.sqrt(at(link)) for link in linked),
        np.log1p(times),
        np.log1p(at(per_match(names.is_exact))),
        np.log1p(at(per_match(names.is_outermost))),
        at(per_match(np.minimum(names.words, 3))) / share,
        at(per_match(names.is_qualified)) / share,
        is_named * np.sqrt(profiles.name_precision[0, labels]),
        (at(per_match(names.in_title)) > 0) * np.sqrt(profiles.name_precision[1, labels]),
        is_named * np.log1p(profiles.named[0, labels]),
        # Only a label's main name is matched word by word; a synonym in full stands in for it.
        np.maximum(name_words := at(partly_named), 0.65 * is_named * (name_words == 0)),
        np.log1p(frequency),
        frequency == 0,
        (profiles.named_rightly[0, labels] + 0.3) / (frequency + 1),
        np.log1p(texts.lengths)[rows],
        texts.known_share[rows],
    ]
    return Candidates(rows, labels, np.array(columns, np.float32).T, row_maxima(centroid) * texts.known_share)


def _relative(matrix: Rows) -> Rows:
    return Rows(matrix.indptr, matrix.indices, matrix.data / row_maxima(matrix)[matrix.row_numbers])
