"""Rules that test one thing for fixed values, such as an item for terms, run as one sparse product."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from loregraph.reasoning.rules import Rule
from loregraph.store.terms import Term
from loregraph.text.tokens import Array

_ROWS_AT_ONCE = 5000


class CrispRules:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.columns: dict[Term, dict[Term, int]] = {}
        """The column of each condition, by its property and value."""
        self._width = 0
        bodies = [sorted({self._column(p, value) for p, _, value in rule.body}) for rule in rules]
        self._sizes = np.array([len(body) for body in bodies], np.int32)
        self._rules_of_condition = self.matrix(bodies).T.tocsr()

    def _column(self, predicate: Term, value: Term) -> int:
        columns = self.columns.setdefault(predicate, {})
        if value not in columns:
            columns[value] = self._width
            self._width += 1
        return columns[value]

    def matrix(self, rows: Sequence[list[int]]) -> csr_array:
        bounds = np.cumsum([0, *map(len, rows)])
        cells = np.fromiter(chain.from_iterable(rows), np.int32, bounds[-1])
        matrix = csr_array((np.ones(len(cells), np.int32), cells, bounds), shape=(len(rows), self._width))
        matrix.sum_duplicates()  # a fact may be stated twice
        matrix.data[:] = 1
        return matrix

    def fire(self, conditions: csr_array) -> tuple[Array, Array]:
        """The pairs of a row and a rule all of whose conditions the row meets."""
        found = []
        for start in range(0, conditions.shape[0], _ROWS_AT_ONCE):
            rows = conditions[start : start + _ROWS_AT_ONCE] if conditions.shape[0] > _ROWS_AT_ONCE else conditions
            met = rows @ self._rules_of_condition
            cells = np.flatnonzero(met.data == self._sizes[met.indices])
            found.append((start + np.searchsorted(met.indptr, cells, "right") - 1, met.indices[cells]))
        return np.concatenate([rows for rows, _ in found]), np.concatenate([rules for _, rules in found])
