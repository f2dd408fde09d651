"""Weighted rules: for each label, positive weights on a few hundred terms.

No weight is negative, so the terms that a text has, and their shares, are the whole reason for its score.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from loregraph.mining.sparse import Rows
from loregraph.text.tokens import Array

TERMS_PER_LABEL = 500
_PASSES = 3
_TARGET, _POSITIVE_COST = 2.0, 4.0
_L1, _L2 = 0.01, 0.35
_STEP = 1 / 128
"""Weights are rounded to this, which drops the negligible ones and halves the stored size."""


def fit_weighted_rules(vectors: csr_array, has_label: csr_array) -> csr_array:
    """Terms by labels. `vectors` has a row of length 1 for each item, and `has_label` a row of ones."""
    members = Rows.of(has_label.T.tocsr())
    used = np.flatnonzero(np.diff(members.indptr)).astype(np.int32)
    terms, weights = _fit(
        *Rows.of(vectors).unsigned, *Rows.of(vectors.T.tocsr()).unsigned, members.indptr, members.indices, used
    )
    weights = np.round(weights / _STEP) * np.float32(_STEP)
    rows, places = np.nonzero(weights)
    shape = (vectors.shape[1], has_label.shape[1])
    rules = csr_array((weights[rows, places], (terms[rows, places], used[rows])), shape=shape)
    rules.sort_indices()
    return rules


@njit(cache=True, fastmath=True)
def _fit(
    indptr: Array,
    indices: Array,
    data: Array,
    term_indptr: Array,
    term_items: Array,
    term_data: Array,
    label_indptr: Array,
    label_items: Array,
    labels: Array,
) -> tuple[Array, Array]:
    item_count, term_count = len(indptr) - 1, len(term_indptr) - 1
    terms = np.zeros((len(labels), TERMS_PER_LABEL), np.int32)
    weights = np.zeros((len(labels), TERMS_PER_LABEL), np.float32)
    curvature = np.full(term_count, _L2, np.float32)
    for cell in range(len(indices)):
        curvature[indices[cell]] += data[cell] ** 2
    shared, shared_squares = np.zeros(term_count, np.float32), np.zeros(term_count, np.float32)
    seen, merit = np.empty(term_count, np.int32), np.empty(term_count, np.float32)
    scores, is_member = np.zeros(item_count, np.float32), np.zeros(item_count, np.bool_)

    for row in range(len(labels)):
        members = label_items[label_indptr[labels[row]] : label_indptr[labels[row] + 1]]
        count = 0
        for item in members:
            is_member[item] = True
            for cell in range(indptr[item], indptr[item + 1]):
                term = indices[cell]
                if shared[term] == 0:
                    seen[count] = term
                    count += 1
                shared[term] += 1
                shared_squares[term] += data[cell] ** 2

        # The candidates are the terms that meet the label most often beyond chance.
        for at in range(count):
            frequency = term_indptr[seen[at] + 1] - term_indptr[seen[at]]
            merit[at] = -(shared[seen[at]] - frequency * len(members) / item_count) / np.sqrt(frequency + 2)
        size = 0
        for at in np.argsort(merit[:count])[:TERMS_PER_LABEL]:
            if merit[at] <= 0:
                terms[row, size] = seen[at]
                size += 1

        # Coordinate descent on a squared loss that pulls members up to the target, and other items down to zero.
        for sweep in range(_PASSES):
            for at in range(size):
                term, weight = terms[row, at], weights[row, at]
                if sweep == 1 and weight == 0:
                    continue
                slope = np.float32(_L1 + _L2 * weight)
                for cell in range(term_indptr[term], term_indptr[term + 1]):
                    score = scores[term_items[cell]]
                    if is_member[term_items[cell]]:
                        score = np.float32(_POSITIVE_COST * min(score - _TARGET, 0))
                    slope += score * term_data[cell]
                step = np.float32(
                    max(-slope / (curvature[term] + (_POSITIVE_COST - 1) * shared_squares[term]), -weight)
                )
                if step:
                    weights[row, at] += step
                    for cell in range(term_indptr[term], term_indptr[term + 1]):
                        scores[term_items[cell]] += step * term_data[cell]

        scores[:] = 0
        for item in members:
            is_member[item] = False
        for term in seen[:count]:
            shared[term] = shared_squares[term] = 0
    return terms, weights
