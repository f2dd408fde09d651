"""Row by row operations on matrices."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.tokens import Array


def ones_at(rows: Sequence[Sequence[int] | Array], width: int) -> csr_array:
    """A matrix with ones in the columns that each row lists, without repeats."""
    bounds = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int32, bounds[-1])
    return csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=(len(rows), width))


def columns_of(matrix: csr_array, row: int) -> Array:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def row_of_cells(matrix: csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales the matrix in place."""
    rows = row_of_cells(matrix)
    norms = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]))
    matrix.data = (matrix.data / np.maximum(norms, 1e-12)[rows]).astype(np.float32)
    return matrix


def strongest(matrix: csr_array, count: int) -> csr_array:
    """Keeps, in place, the largest values of each row."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[count:]] = 0
    matrix.eliminate_zeros()
    return matrix


def unit(rows: Array) -> Array:
    """The rows of a dense matrix, at length 1."""
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
