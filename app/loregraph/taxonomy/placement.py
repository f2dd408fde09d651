"""Places documents in topics by the topics' term weights."""

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.tokens import Array


def place(vectors: csr_array, weights_by_term: csr_array) -> tuple[Array, Array]:
    """Each document's best leaf, and its cosine with it. With none of their terms: the leaf that has none, or -1."""
    leaves, cosines = np.full(vectors.shape[0], -1), np.zeros(vectors.shape[0], np.float32)
    for start in range(0, vectors.shape[0] if weights_by_term.shape[1] else 0, 2000):
        rows = slice(start, start + 2000)
        scores = ((vectors[rows] if vectors.shape[0] > 2000 else vectors) @ weights_by_term).toarray()
        cosines[rows] = scores.max(axis=1)
        leaves[rows] = np.where(cosines[rows] > 0, scores.argmax(axis=1), -1)
    if (leaves < 0).any():
        termless = np.flatnonzero(np.bincount(weights_by_term.indices, minlength=weights_by_term.shape[1]) == 0)
        leaves[leaves < 0] = termless[0] if len(termless) else -1
    return leaves, cosines
