"""Which terms are alike."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import row_of_cells, strongest, unit_rows
from loregraph.text.tokens import Array

_NEIGHBOURS = 12
_COMMONEST = 300
"""A feature that more terms have is not used to look for neighbours, so the search stays linear."""
_CELL = 1000
"""Dense vectors are searched in cells of about this many."""
_CELLS_SEARCHED = 4
_BLOCK = 20_000


def profile_vectors(profiles: Sequence[Mapping[str, float]]) -> csr_array:
    """TF-IDF, in rows of length 1."""
    numbers: dict[str, int] = {}
    columns = np.array([numbers.setdefault(name, len(numbers)) for profile in profiles for name in profile], np.int32)
    values = np.array([value for profile in profiles for value in profile.values()], np.float32)
    values *= np.log1p(len(profiles) / np.bincount(columns))[columns]
    starts = np.cumsum([0, *map(len, profiles)])
    vectors = csr_array((values, columns, starts), shape=(len(profiles), len(numbers) or 1))
    vectors.sort_indices()
    return unit_rows(vectors)


def unit_vectors(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def nearest(vectors: Array | csr_array) -> csr_array:
    """Each row's closest others, with their cosines."""
    size = vectors.shape[0]
    found = list(_sparse_matches(vectors) if isinstance(vectors, csr_array) else _dense_matches(vectors))
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    kept = (rows != columns) & (values > 0)
    return strongest(csr_array((values[kept], (rows[kept], columns[kept])), shape=(size, size)), _NEIGHBOURS)


def _sparse_matches(vectors: csr_array) -> Iterator[tuple[Array, Array, Array]]:
    rare = vectors[:, np.flatnonzero(np.bincount(vectors.indices, minlength=vectors.shape[1]) <= _COMMONEST)]
    by_feature = rare.T.tocsr()
    for start in range(0, vectors.shape[0], _CELL):
        best = strongest(rare[start : start + _CELL] @ by_feature, _NEIGHBOURS + 1)
        yield row_of_cells(best) + start, best.indices, best.data


def _dense_matches(vectors: Array) -> Iterator[tuple[Array, Array, Array]]:
    closeness = vectors @ vectors[::_CELL].T
    searched = np.argsort(-closeness, axis=1, kind="stable")[:, :_CELLS_SEARCHED]
    for cell in np.unique(searched[:, 0]):
        members, asking = np.flatnonzero(searched[:, 0] == cell), np.flatnonzero((searched == cell).any(axis=1))
        count = min(_NEIGHBOURS + 1, len(members))
        for rows in np.array_split(asking, len(asking) // _CELL + 1):
            cosines = vectors[rows] @ vectors[members].T
            best = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
            yield rows.repeat(count), members[best].ravel(), np.take_along_axis(cosines, best, 1).ravel()


def dot_products(vectors: Array | csr_array, rows: Array, columns: Array) -> Array:
    """Of pairs of rows."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(rows), _BLOCK))
    return np.concatenate([(vectors[rows[block]] * vectors[columns[block]]).sum(axis=1) for block in blocks])
