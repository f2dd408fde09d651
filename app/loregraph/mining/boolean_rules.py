"""Induces a few short AND rules whose OR describes a set of items."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import columns_of
from loregraph.text.tokens import Array

_OPERATOR_COST = 0.01
_CANDIDATE_TERMS = 14
_MOST_CLAUSES = 4
_LEAST_RIGHT = 3
_LEAST_PRECISION = 0.5


class Clause(NamedTuple):
    label: int
    terms: tuple[int, ...]
    precision: float
    support: int
    """The items that have all its terms."""


def induce_rules(has_term: csr_array, has_label: csr_array) -> Iterator[Clause]:
    """For each label, adds clauses of up to three terms for as long as F1 gains more than the operators cost.

    Both matrices have a row of ones for each item. Sets of items are held as the bits of integers.
    """
    items_of, members = has_term.T.tocsr(), has_label.T.tocsr()
    frequency, shared = np.diff(items_of.indptr), members @ has_term
    bit_sets: dict[int, int] = {}
    for label in np.flatnonzero(np.diff(members.indptr) >= _LEAST_RIGHT).tolist():
        cells = slice(*shared.indptr[label : label + 2])
        terms, together = shared.indices[cells], shared.data[cells]
        right = columns_of(members, label)
        # By F1 alone, and with recall counting more: a common term can be half of a good clause.
        merit = together / (frequency[terms] + len(right)) + together / (frequency[terms] + 8 * len(right))
        best = [at for at in np.lexsort((terms, -merit))[:_CANDIDATE_TERMS] if together[at] >= _LEAST_RIGHT]
        for term in terms[best].tolist():
            if term not in bit_sets:
                bit_sets[term] = _bits(columns_of(items_of, term))
        candidates = {term: bit_sets[term] for term in terms[best].tolist()}
        yield from (Clause(label, *clause) for clause in _cover(_bits(right), candidates))


def _bits(items: Array) -> int:
    flags = np.zeros(items.max() + 1, bool)
    flags[items] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _clauses(right: int, candidates: dict[int, int]) -> dict[tuple[int, ...], int]:
    """Those that are precise enough, and that no shorter precise one makes needless."""
    precise: dict[tuple[int, ...], int] = {}
    loose: dict[tuple[int, ...], int] = {(): -1}
    for size in (1, 2, 3):
        for terms in combinations(list(candidates)[: 8 if size == 3 else None], size):
            if all(shorter in loose for shorter in combinations(terms, size - 1)):
                items = loose[terms[:-1]] & candidates[terms[-1]]
                if (hits := (items & right).bit_count()) >= _LEAST_RIGHT:
                    precision = hits / items.bit_count()
                    if precision >= _LEAST_PRECISION:
                        precise[terms] = items
                    if precision < 0.9:
                        loose[terms] = items
    return precise


def _cover(right: int, candidates: dict[int, int]) -> Iterator[tuple[tuple[int, ...], float, int]]:
    clauses, covered, f1, total = _clauses(right, candidates), 0, 0.0, right.bit_count()
    for _ in range(min(_MOST_CLAUSES, len(clauses))):
        with_each = {
            terms: 2 * ((covered | items) & right).bit_count() / ((covered | items).bit_count() + total)
            for terms, items in clauses.items()
        }
        terms = max(with_each, key=lambda terms: with_each[terms] - _OPERATOR_COST * len(terms))
        if with_each[terms] - _OPERATOR_COST * len(terms) <= f1:
            return
        items, f1 = clauses.pop(terms), with_each[terms]
        covered |= items
        yield terms, (items & right).bit_count() / items.bit_count(), items.bit_count()
