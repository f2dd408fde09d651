"""What concepts' occurring together says of them: which includes which, and which are related."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array, csr_array

from loregraph.text.tokens import Array

_LEAST_SHARED = 4
_LEAST_REVERSE_SHARE = 0.25
"""A very common term subsumes nearly any rare one by accident."""
_LEAST_INCLUSION = 0.5
_LEAST_RELATEDNESS = 0.5


class Cooccurrence:
    """Of the columns of a matrix of ones, whose rows are documents or sentences."""

    def __init__(self, occurrences: csr_array) -> None:
        shared: coo_array = (occurrences.T @ occurrences).tocoo()
        self._total, frequency = occurrences.shape[0], shared.diagonal().astype(np.float64)
        kept = (shared.data >= _LEAST_SHARED) & (shared.row != shared.col)
        self._one, self._other, self._both = shared.row[kept], shared.col[kept], shared.data[kept].astype(np.float64)
        self._of_one, self._of_other = frequency[self._one], frequency[self._other]

    def subsumptions(self, threshold: float) -> Iterator[tuple[int, int, float]]:
        """Each y, x and P(x|y) with P(x|y) >= threshold > P(y|x): the hierarchy of Semantic HMC."""
        forward, reverse = self._both / self._of_one, self._both / self._of_other
        return self._pairs((forward >= threshold) & (reverse < threshold) & (reverse >= _LEAST_REVERSE_SHARE), forward)

    def inclusions(self) -> Iterator[tuple[int, int, float]]:
        """Each y, a commoner x, and the inclusion index (Makrehchi and Kamel, 2007): 0 by chance, 1 if y needs x."""
        chance = self._of_other / self._total
        index = np.log(self._both / self._of_one / chance) / np.maximum(-np.log(chance), 1e-9)
        return self._pairs((index >= _LEAST_INCLUSION) & (self._of_other > self._of_one), index)

    def associations(self) -> Iterator[tuple[int, int, float]]:
        """Each pair once, with its normalised pointwise mutual information."""
        information = np.log(self._both * self._total / self._of_one / self._of_other)
        strength = information / np.maximum(np.log(self._total / self._both), 1e-9)
        return self._pairs((strength >= _LEAST_RELATEDNESS) & (self._one < self._other), strength)

    def _pairs(self, holds: Array, strength: Array) -> Iterator[tuple[int, int, float]]:
        """The strongest first."""
        one, other, strength = self._one[holds], self._other[holds], strength[holds]
        order = np.lexsort((other, one, -strength))
        return zip(one[order].tolist(), other[order].tolist(), strength[order].tolist(), strict=True)
