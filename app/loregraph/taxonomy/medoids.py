"""K-medoids on a matrix of distances, with k chosen by the gap statistic (Tibshirani, Walther and Hastie, 2001)."""

import numpy as np
from scipy.spatial.distance import cdist

from loregraph.text.tokens import Array

_REFERENCES = 10


def k_medoids(distances: Array, count: int) -> Array:
    """The medoids: chosen greedily, then swapped with other points while the total distance falls."""
    medoids = _greedy(distances, count)
    while count > 1:
        ranked = np.sort(distances[medoids], axis=0)
        nearest, second = ranked[0], ranked[1]
        own = np.arange(count)[:, None] == distances[medoids].argmin(axis=0)
        gained = np.minimum(distances - nearest, 0)
        # A point whose medoid goes falls back on the newcomer or on its second nearest.
        changes = gained.sum(axis=1) + own @ (np.minimum(distances, second) - nearest - gained).T
        leaving, joining = np.unravel_index(changes.argmin(), changes.shape)
        if changes[leaving, joining] > -1e-5:
            break
        medoids[leaving] = joining
    return medoids


def clusters_of(distances: Array, medoids: Array) -> list[Array]:
    nearest = distances[medoids].argmin(axis=0)
    return [members for at in range(len(medoids)) if len(members := np.flatnonzero(nearest == at))]


def _greedy(distances: Array, count: int) -> Array:
    """The first k are the greedy choice for k."""
    medoids, nearest = np.zeros(count, int), np.full(len(distances), np.inf, distances.dtype)
    for at in range(count):
        medoids[at] = np.minimum(distances, nearest).sum(axis=1).argmin()
        nearest = np.minimum(nearest, distances[medoids[at]])
    return medoids


def cluster_count(distances: Array, most: int) -> int:
    """The smallest k whose gap is within one standard error of the largest."""
    most, squared = min(most, len(distances) - 1), distances**2
    if most < 2 or not squared.any():
        return 1
    # The reference has no clusters: it is uniform in the box around the points' classical scaling.
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()
    values, axes = np.linalg.eigh(-0.5 * centred)
    sides = np.ptp(axes * np.sqrt(values.clip(0)), axis=0)
    samples = np.random.default_rng(0).random((_REFERENCES, len(distances), len(sides))) * sides
    expected = np.array([_log_scatter(cdist(sample, sample).astype(np.float32), most) for sample in samples])
    gaps = expected.mean(axis=0) - _log_scatter(distances, most)
    errors = expected.std(axis=0) * np.sqrt(1 + 1 / _REFERENCES)
    return int(np.argmax(gaps >= gaps.max() - errors[gaps.argmax()])) + 1


def _log_scatter(distances: Array, most: int) -> Array:
    """ln W(k) for each k from 1."""
    medoids, squared, scatter = _greedy(distances, most), distances**2, []
    for count in range(1, most + 1):
        own = (np.arange(count)[:, None] == distances[medoids[:count]].argmin(axis=0)).astype(np.float32)
        scatter.append((((own @ squared) * own).sum(axis=1) / np.maximum(2 * own.sum(axis=1), 1)).sum())
    return np.asarray(np.log(np.maximum(scatter, 1e-12)))
