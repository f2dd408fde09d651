"""Compiled loops over sparse rows, for what scipy can only do by way of a whole product."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from loregraph.text.tokens import Array


class Rows(NamedTuple):
    """A CSR matrix without scipy's checks, which would cost more than scoring one text does."""

    indptr: Array
    indices: Array
    data: Array

    @classmethod
    def of(cls, matrix: Any) -> "Rows":
        """In fixed types, so that each loop is compiled once."""
        return cls(
            np.asarray(matrix.indptr, np.int32),
            np.asarray(matrix.indices, np.int32),
            np.asarray(matrix.data, np.float32),
        )

    @property
    def unsigned(self) -> "Rows":
        """Spares a compiled loop the test for negative indices."""
        return Rows(self.indptr.view(np.uint32), self.indices.view(np.uint32), self.data)

    @property
    def row_numbers(self) -> Array:
        return np.arange(len(self.indptr) - 1).repeat(self.indptr[1:] - self.indptr[:-1])


def top_products(left: Rows, right: Rows, width: int, count: int) -> Rows:
    """The `count` largest values in each row of `left @ right`, largest first. No value may be negative."""
    return Rows(*_top_products(*left.unsigned, *right.unsigned, width, count))


def top_sums(parts: list[tuple[float, Rows]], width: int, count: int) -> Rows:
    """As `top_products`, for a weighted sum of matrices."""
    height = len(parts[0][1].indptr) - 1
    offsets = np.cumsum([0, *(len(rows.indices) for _, rows in parts)])
    stacked = Rows(
        np.concatenate([*(rows.indptr[:-1] + at for (_, rows), at in zip(parts, offsets, strict=False)), offsets[-1:]]),
        np.concatenate([rows.indices for _, rows in parts]),
        np.concatenate([rows.data for _, rows in parts]),
    )
    chooser = Rows(
        np.arange(height + 1) * len(parts),
        (np.arange(height)[:, None] + height * np.arange(len(parts))).ravel(),
        np.tile([weight for weight, _ in parts], height),
    )
    return top_products(Rows.of(chooser), Rows.of(stacked), width, count)


def values_at(matrix: Rows, cells: Rows, width: int) -> Array:
    """The matrix's value at each stored cell of `cells`."""
    values: Array = _values_at(*matrix, cells.indptr, cells.indices, width)
    return values


def row_maxima(matrix: Rows) -> Array:
    """At least a millionth, so that they can be divided by."""
    maxima: Array = _row_maxima(matrix.indptr, matrix.data)
    return maxima


def sampled_cosines(weights: Rows, points: Array, targets: Array, cells: Rows) -> tuple[Array, Array]:
    """The cosine of `weights @ points` with unit `targets`, at each stored cell; and each row's length."""
    found: tuple[Array, Array] = _sampled_cosines(*weights, points, targets, cells.indptr, cells.indices)
    return found


def largest_terms(vectors: Rows, weights: Rows, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
    """For cells of `vectors @ weights`: which cells of `vectors` add the most (or -1), what they add, and the sum.

    The rows of `weights` must be sorted.
    """
    found: tuple[Array, Array, Array] = _largest_terms(
        *vectors, *weights, rows.astype(np.int32), columns.astype(np.int32), count
    )
    return found


@njit(cache=True, nogil=True)
def _insert(keys: Array, values: Array, size: int, key: int, value: float) -> None:
    """Into lists sorted by falling value, of which `size` places are used; a full list loses its last."""
    at = min(size, len(keys) - 1)
    while at > 0 and values[at - 1] < value:
        keys[at], values[at] = keys[at - 1], values[at - 1]
        at -= 1
    keys[at], values[at] = key, value


@njit(cache=True, nogil=True)
def _top_products(
    indptr: Array,
    indices: Array,
    data: Array,
    by_indptr: Array,
    by_indices: Array,
    by_data: Array,
    width: int,
    count: int,
) -> tuple[Array, Array, Array]:
    height = len(indptr) - 1
    sums, touched = np.zeros(width, np.float32), np.empty(width + 1, np.int32)
    bounds = np.zeros(height + 1, np.int32)
    columns, values = np.empty(height * count, np.int32), np.empty(height * count, np.float32)
    for row in range(height):
        seen = 0
        for cell in range(indptr[row], indptr[row + 1]):
            for other in range(by_indptr[indices[cell]], by_indptr[indices[cell] + 1]):
                column = by_indices[other]
                touched[seen] = column
                seen += sums[column] == 0
                sums[column] += abs(data[cell] * by_data[other]) + np.float32(1e-20)
        start, size = bounds[row], 0
        best_columns, best_values = columns[start : start + count], values[start : start + count]
        for column in touched[:seen]:
            if size < count or sums[column] > best_values[-1]:
                _insert(best_columns, best_values, size, column, sums[column])
                size = min(size + 1, count)
            sums[column] = 0
        bounds[row + 1] = start + size
    return bounds, columns[: bounds[-1]], values[: bounds[-1]]


@njit(cache=True, nogil=True)
def _values_at(indptr: Array, indices: Array, data: Array, at_indptr: Array, at_indices: Array, width: int) -> Array:
    spread, values = np.zeros(width, np.float32), np.empty(len(at_indices), np.float32)
    for row in range(len(at_indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            spread[indices[cell]] += data[cell]
        for cell in range(at_indptr[row], at_indptr[row + 1]):
            values[cell] = spread[at_indices[cell]]
        for cell in range(indptr[row], indptr[row + 1]):
            spread[indices[cell]] = 0
    return values


@njit(cache=True, nogil=True)
def _row_maxima(indptr: Array, data: Array) -> Array:
    maxima = np.full(len(indptr) - 1, 1e-6, np.float32)
    for row in range(len(maxima)):
        for cell in range(indptr[row], indptr[row + 1]):
            maxima[row] = max(maxima[row], data[cell])
    return maxima


@njit(cache=True, nogil=True, fastmath=True)
def _sampled_cosines(
    indptr: Array, indices: Array, data: Array, points: Array, targets: Array, at_indptr: Array, at_indices: Array
) -> tuple[Array, Array]:
    cosines, lengths = np.zeros(len(at_indices), np.float32), np.zeros(len(indptr) - 1, np.float32)
    total = np.empty(points.shape[1], np.float32)
    for row in range(len(lengths)):
        total[:] = 0
        for cell in range(indptr[row], indptr[row + 1]):
            for axis in range(len(total)):
                total[axis] += data[cell] * points[indices[cell], axis]
        for value in total:
            lengths[row] += value * value
        lengths[row] = np.sqrt(lengths[row])
        for cell in range(at_indptr[row], at_indptr[row + 1]):
            for axis in range(len(total)):
                cosines[cell] += total[axis] * targets[at_indices[cell], axis]
            cosines[cell] /= lengths[row] + 1e-9
    return cosines, lengths


@njit(cache=True, nogil=True)
def _largest_terms(
    indptr: Array,
    indices: Array,
    data: Array,
    by_indptr: Array,
    by_indices: Array,
    by_data: Array,
    rows: Array,
    columns: Array,
    count: int,
) -> tuple[Array, Array, Array]:
    cells, parts = np.full((len(rows), count), -1, np.int32), np.zeros((len(rows), count), np.float32)
    totals = np.zeros(len(rows), np.float32)
    for at in range(len(rows)):
        for cell in range(indptr[rows[at]], indptr[rows[at] + 1]):
            low, high, end = by_indptr[indices[cell]], by_indptr[indices[cell] + 1], by_indptr[indices[cell] + 1]
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if by_indices[middle] < columns[at] else (low, middle)
            if low < end and by_indices[low] == columns[at]:
                part = data[cell] * by_data[low]
                totals[at] += part
                if part > parts[at, -1]:
                    _insert(cells[at], parts[at], count, cell, part)
    return cells, parts, totals
