"""Supervised hierarchical clustering of the concepts that no evidence gave a parent (Yang and Callan, 2008)."""

from collections.abc import Iterable, Iterator

import numpy as np

from loregraph.taxonomy import medoids, metric
from loregraph.taxonomy.pair_features import NAMES, PairFeatures
from loregraph.text.tokens import Array

MOST_CLUSTERED = 400
"""Clustering is quadratic, so it sees this many concepts at a time."""
_LEAST_PAIRS = 10
_CURATED_SHARE = 0.25
"""Of all the training weight, what people's pairs have at the least."""
_MOST_CLUSTERS = 12

Pair = tuple[int, int]


def metric_from(features: PairFeatures, families: Iterable[list[int]], curated: dict[Pair, bool]) -> Array:
    """Siblings belong together and other pairs apart, unless people said otherwise: `curated` is True for apart."""
    random = np.random.default_rng(0)
    family_of: dict[int, int] = {}
    found = [family for family in families if len(family) > 1]
    for at in random.permutation(len(found)).tolist():
        if len(family_of) < MOST_CLUSTERED:
            family_of |= dict.fromkeys(found[at][:8], at)
    curated = dict(list(curated.items())[:MOST_CLUSTERED])
    members = np.array(sorted({*family_of, *(concept for pair in curated for concept in pair)}), int)
    owners = np.array([family_of.get(concept, -1 - concept) for concept in members.tolist()])
    one, other = np.triu_indices(len(members), 1)
    apart = owners[one] != owners[other]
    if min(np.count_nonzero(~apart), np.count_nonzero(apart)) < _LEAST_PAIRS and not curated:
        return metric.plain_metric(len(NAMES))
    everything = features.among(members)
    # Concepts of different subjects are trivially apart, and would teach only that.
    near = np.flatnonzero(apart & (everything[one, other, NAMES.index("documents")] < 0.9))
    kept = np.concatenate([np.flatnonzero(~apart), random.permutation(near)[:3000]])
    rows, targets = everything[one[kept], other[kept]], apart[kept]
    weights = 0.5 / np.bincount(targets, minlength=2).clip(1)[targets.astype(int)]
    if curated:
        pairs = np.searchsorted(members, list(curated))
        rows, targets = np.concatenate([rows, everything[*pairs.T]]), np.append(targets, list(curated.values()))
        weights = np.append(weights, np.full(len(curated), _CURATED_SHARE / max(len(curated), 20)))
    return metric.learn_metric(rows.astype(np.float64), targets, weights)


def nested_clusters(distances: Array, members: Array, smallest: int) -> Iterator[Array]:
    """Each cluster of the members, after the clusters within it."""
    own = distances[np.ix_(members, members)]
    count = medoids.cluster_count(own, min(_MOST_CLUSTERS, len(members) // smallest))
    for cluster in medoids.clusters_of(own, medoids.k_medoids(own, count)) if count > 1 else ():
        if smallest <= len(cluster) < len(members):
            yield from nested_clusters(distances, members[cluster], smallest)
            yield members[cluster]
