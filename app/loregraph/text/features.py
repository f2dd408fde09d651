"""What weighted rules test: stems, pairs of stems, and stems in the title."""

from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import row_of_cells
from loregraph.text.phrases import extend, find
from loregraph.text.tokens import Array, Tokens
from loregraph.text.words import Tag

GAP = np.uint64(1)
_TITLE_MARK = np.full(1, 7, np.uint64)


class Kind(IntEnum):
    WORD = 0
    PAIR = 1
    TITLE_WORD = 2


class Stems:
    """The content words of a batch, with `GAP` for punctuation. Function words are skipped."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        is_content = np.fromiter(map(str.isdigit, tokens.forms), bool)[tokens.form_ids] | (tokens.tags >= Tag.OTHER)
        self.positions = np.flatnonzero(is_content | (tokens.tags <= Tag.MARK)).astype(np.int32)
        self.hashes = np.where(is_content, tokens.of_words("stem_hash", np.uint64), GAP)[self.positions]

    def candidates(self) -> tuple[Array, Array, Array, Array]:
        """The hash, kind, and first and last token of every occurrence of a possible feature."""
        is_word = self.hashes != GAP
        words, pairs = np.flatnonzero(is_word), np.flatnonzero(is_word[:-1] & is_word[1:])
        titled = words[self.tokens.in_title(self.positions[words])]
        hashes = self.hashes
        return (
            np.concatenate(
                [hashes[words], extend(hashes[pairs], hashes[pairs + 1]), extend(hashes[titled], _TITLE_MARK)]
            ),
            np.repeat(np.arange(len(Kind), dtype=np.int8), [len(words), len(pairs), len(titled)]),
            self.positions[np.concatenate([words, pairs, titled])],
            self.positions[np.concatenate([words, pairs + 1, titled])],
        )


@dataclass
class FeatureUse:
    counts: csr_array
    """Documents by features."""
    bounds: Array
    """For each stored cell of `counts`, where its occurrences start in `firsts` and `lasts`."""
    firsts: Array
    lasts: Array
    unknown_words: Array
    """For each document, how many are no feature."""
    strange_words: Array
    """Of those, how many are in no dictionary either."""


@dataclass
class Features:
    hashes: Array
    """Sorted."""
    kinds: Array
    idf: Array

    def use(self, stems: Stems) -> FeatureUse:
        hashes, kinds, firsts, lasts = stems.candidates()
        return _use(stems.tokens, find(self.hashes, hashes), len(self.hashes), kinds, firsts, lasts)

    def vectors(self, counts: csr_array, sharp: bool) -> tuple[csr_array, Array]:
        """Rows of length 1, and their lengths before. Rules do best with little idf, and similarity with much."""
        values = (1 + np.log(counts.data)) * self._weights[sharp][counts.indices]
        rows = row_of_cells(counts)
        norms = np.sqrt(np.bincount(rows, values**2, counts.shape[0])).astype(np.float32)
        vectors = copy(counts)  # shares the indices, and skips the checks that a new matrix would get
        vectors.data = values / norms[rows]
        return vectors, norms

    def known_share(self, norms: Array, unknown_words: Array) -> Array:
        """How much of each sharp vector's length is left when unknown words count as the rarest known ones."""
        return np.asarray(norms / np.sqrt(norms**2 + unknown_words * self._rarest**2 + 1e-9))

    @cached_property
    def _weights(self) -> dict[bool, Array]:
        # Pairs repeat what their words say.
        by_kind = np.where(self.kinds == Kind.PAIR, np.float32(0.6), np.float32(1))
        return {False: self.idf**0.3 * by_kind, True: self.idf**1.3 * by_kind}

    @cached_property
    def _rarest(self) -> float:
        return float(self._weights[True].max(initial=1))


def learn_features(stems: Stems) -> tuple[Features, FeatureUse]:
    """Those that two or more documents have."""
    tokens = stems.tokens
    hashes, kinds, firsts, lasts = stems.candidates()
    distinct, numbers = np.unique(hashes, return_inverse=True)
    everything = csr_array(
        (np.ones(len(numbers), bool), (tokens.document_of(firsts), numbers)), (len(tokens.documents), len(distinct))
    )
    frequency = np.bincount(everything.indices, minlength=len(distinct))
    kept = frequency >= 2
    kind_of = np.zeros(len(distinct), np.int8)
    kind_of[numbers] = kinds
    idf = (np.log(len(tokens.documents) / frequency[kept]) + 0.5).astype(np.float32)
    features = np.where(kept, np.cumsum(kept) - 1, -1)[numbers]
    return Features(distinct[kept], kind_of[kept], idf), _use(tokens, features, len(idf), kinds, firsts, lasts)


def _use(tokens: Tokens, features: Array, width: int, kinds: Array, firsts: Array, lasts: Array) -> FeatureUse:
    height, documents = len(tokens.documents), tokens.document_of(firsts)
    unknown = firsts[(features < 0) & (kinds == Kind.WORD)]
    strange = unknown[np.fromiter(tokens.column("is_strange"), bool)[tokens.form_ids[unknown]]]
    tallies = (np.bincount(tokens.document_of(words), minlength=height) for words in (unknown, strange))
    known = np.flatnonzero(features >= 0)
    cells = documents[known].astype(np.int64) * width + features[known]
    order = np.argsort(cells, kind="stable")
    cells, known = cells[order], known[order]
    is_bound = np.ones(len(cells) + 1, bool)
    is_bound[1:-1] = cells[1:] != cells[:-1]
    bounds = np.flatnonzero(is_bound)
    rows, columns = np.divmod(cells[bounds[:-1]], max(width, 1))
    indptr = np.searchsorted(rows, np.arange(height + 1)).astype(np.int32)
    counts = csr_array((np.diff(bounds).astype(np.float32), columns.astype(np.int32), indptr), shape=(height, width))
    return FeatureUse(counts, bounds, firsts[known], lasts[known], *tallies)


def spellings(tokens: Tokens, use: FeatureUse, features: Array) -> list[str]:
    """Each feature as the first document that has it writes it."""
    first_cell = np.zeros(use.counts.shape[1], np.int64)
    first_cell[use.counts.indices[::-1]] = np.arange(use.counts.nnz)[::-1]
    at = use.bounds[first_cell[features]]
    places = zip(use.firsts[at].tolist(), use.lasts[at].tolist(), strict=True)
    return [tokens.spelling(first, last - first + 1).lower() for first, last in places]
