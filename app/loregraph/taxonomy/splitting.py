"""Divides a topic's documents into parts, by spherical k-means over groups that must stay together."""

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import ones_at, strongest, unit_rows
from loregraph.text.tokens import Array

_SEED_TERMS = 80
_ROUNDS = 10
_STARTS = 8


def split_groups(groups: csr_array, starts: list[Array | None], pinned: dict[int, int]) -> Array:
    """The part of each group; no part is empty. A group's row is the sum of its documents' vectors.

    `starts` has for each part the direction that its name suggests, if any. `pinned` groups have their part already.
    """
    tries = range(min(_STARTS, groups.shape[0]) if all(start is None for start in starts) else 1)
    found = [_settled(groups, starts, pinned, first * groups.shape[0] // len(tries)) for first in tries]
    return max(found, key=lambda parts: float(np.linalg.norm(_sums(groups, parts, len(starts)), axis=1).sum()))


def seed_weights(groups: csr_array, parts: Array) -> csr_array:
    """Parts by terms: what each part's documents use more than the other parts' do."""
    centres = _unit(_sums(groups, parts, int(parts.max()) + 1))
    contrast = np.maximum(centres - centres.mean(axis=0), 0)
    return unit_rows(strongest(csr_array(contrast.astype(np.float32)), _SEED_TERMS))


def _settled(groups: csr_array, starts: list[Array | None], pinned: dict[int, int], first: int) -> Array:
    directions = unit_rows(groups.copy())
    centres = _unit(np.array([np.zeros(groups.shape[1]) if start is None else start for start in starts]))
    for part in (part for part, start in enumerate(starts) if start is None):
        farthest = int((directions @ centres.T).max(axis=1).argmin()) if centres.any() else first
        centres[part] = directions[[farthest]].toarray()[0]
    anchors = centres * np.array([start is not None for start in starts])[:, None]
    parts = np.full(groups.shape[0], -1)
    for _ in range(_ROUNDS):
        earlier, parts = parts, _assigned(directions @ centres.T, pinned)
        if (earlier == parts).all():
            break
        # A named part stays near to what its name means.
        centres = _unit(_unit(_sums(groups, parts, len(starts))) + anchors)
    return parts


def _assigned(fit: Array, pinned: dict[int, int]) -> Array:
    parts: Array = fit.argmax(axis=1)
    parts[list(pinned)] = list(pinned.values())
    for empty in sorted(set(range(fit.shape[1])) - set(parts.tolist())):
        can_leave = np.bincount(parts)[parts] > 1
        can_leave[list(pinned)] = False
        parts[np.where(can_leave, fit[:, empty] - fit.max(axis=1), -np.inf).argmax()] = empty
    return parts


def _sums(groups: csr_array, parts: Array, count: int) -> Array:
    members = ones_at([np.flatnonzero(parts == part) for part in range(count)], len(parts))
    return np.asarray((members @ groups).toarray())


def _unit(rows: Array) -> Array:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))
