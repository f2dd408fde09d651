"""A distance over pair features, learned from pairs that are known to belong together or apart."""

import numpy as np

from loregraph.text.tokens import Array

_STEPS = 300


def learn_metric(features: Array, apart: Array, weights: Array) -> Array:
    """The positive semi-definite A that minimises Σ w (y − ΦᵀAΦ)², where y is 1 for pairs that are apart.

    This is the Mahalanobis distance of Yang and Callan (2008), by accelerated projected gradient steps.
    """
    size = features.shape[1]
    products = (features[:, :, None] * features[:, None, :]).reshape(len(features), size * size)
    weighted = products.T * (weights / weights.sum())
    curvature, target = weighted @ products, weighted @ apart
    step = 1 / max(np.linalg.eigvalsh(curvature)[-1], 1e-12)
    matrix = ahead = plain_metric(size)
    for done in range(_STEPS):
        values, axes = np.linalg.eigh(ahead - step * (curvature @ ahead.ravel() - target).reshape(size, size))
        matrix, before = (axes * values.clip(0)) @ axes.T, matrix
        ahead = matrix + done / (done + 3) * (matrix - before)
    return matrix


def plain_metric(size: int) -> Array:
    return np.eye(size) / size


def distances(features: Array, matrix: Array) -> Array:
    """Over the last axis."""
    return np.asarray(np.sqrt(((features @ matrix.astype(features.dtype)) * features).sum(axis=-1).clip(0)))
