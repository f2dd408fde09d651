"""Alpha and beta rules from co-occurrence, after Semantic HMC (Peixoto, Hassan, Cruz, Bertaux and Silva, 2016).

One alpha term is enough to conclude a label. Beta terms predict it less well, and must occur together.
"""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import columns_of


class TermRule(NamedTuple):
    label: int
    terms: tuple[int, ...]
    is_alpha: bool
    confidence: float
    """P(label | all its terms); if they never met, of its weakest term."""
    support: int
    """The items that have all its terms."""


class Thresholds(NamedTuple):
    alpha: float = 0.9
    beta: float = 0.8
    most_terms: int = 5
    """The paper's n, applied to each set."""
    beta_share: float = 0.25
    """The paper's p."""
    least_beta_terms: int = 2
    """With 1, the paper's formula, beta rules collapse into alpha rules for sets of up to four terms."""
    least_support: int = 3
    """A rarer term reaches P = 1 by accident."""
    least_beta_support: int = 3
    """With 0, as in the paper, terms are combined though they have never been seen together."""


def learn_alpha_beta(
    has_term: csr_array,
    has_label: csr_array,
    thresholds: Thresholds,
    is_implied: Callable[[int, int], bool] = lambda term, label: False,
) -> Iterator[TermRule]:
    """Both matrices have a row of zeros and ones for each item.

    `is_implied` marks pairs that need no rule, such as a label and its own name. They do not count towards n.
    """
    items_of = has_term.T.tocsr()
    frequency = np.diff(items_of.indptr)
    shared = (has_label.T @ has_term).tocoo()
    probability = shared.data.astype(np.float64) / frequency[shared.col]
    kept = np.flatnonzero((probability >= thresholds.beta) & (frequency[shared.col] >= thresholds.least_support))
    # Smoothed for ranking, so that 19 of 20 beats 3 of 3.
    rank = (shared.data[kept] + 1) / (frequency[shared.col[kept]] + 2)
    kept = kept[np.lexsort((shared.col[kept], -rank, shared.row[kept]))]

    sets: dict[tuple[int, bool], dict[int, float]] = {}
    for label, term, p in zip(*(part[kept].tolist() for part in (shared.row, shared.col, probability)), strict=True):
        members = sets.setdefault((label, p > thresholds.alpha), {})
        if len(members) < thresholds.most_terms and not is_implied(term, label):
            members[term] = p

    labelled = has_label.T.tocsr()
    for (label, is_alpha), members in sets.items():
        right = set(columns_of(labelled, label).tolist())
        size = 1 if is_alpha else max(thresholds.least_beta_terms, math.ceil(thresholds.beta_share * len(members)))
        for terms in combinations(members, size):
            covered = set.intersection(*(set(columns_of(items_of, term).tolist()) for term in terms))
            confidence = len(covered & right) / len(covered) if covered else min(members[term] for term in terms)
            if is_alpha or (len(covered) >= thresholds.least_beta_support and confidence >= thresholds.beta):
                yield TermRule(label, terms, is_alpha, confidence, len(covered))
