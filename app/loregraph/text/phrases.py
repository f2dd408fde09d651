"""Finds known phrases in tokens. A phrase is known by one 64-bit hash of its words' keys."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.tokens import Array, Document, Tokens, tokenise

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def extend(hashes: Array, next_keys: Array) -> Array:
    """The hashes of phrases with one more word."""
    longer: Array = hashes * _MULTIPLIER + next_keys
    return longer


def hashes_at(keys: Array, starts: Array, lengths: Array) -> Array:
    hashes: Array = keys[starts]
    for step in range(1, int(lengths.max(initial=1))):
        longer = lengths > step
        hashes[longer] = extend(hashes[longer], keys[starts[longer] + step])
    return hashes


def find(ordered: Array, wanted: Array) -> Array:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    if len(ordered) > 100_000 and len(wanted) > 100_000:
        # In order, the searches stay in the processor's cache.
        distinct, inverse = np.unique(wanted, return_inverse=True)
        at = np.searchsorted(ordered, distinct)[inverse]
    else:
        at = np.searchsorted(ordered, wanted)
    at = np.minimum(at, len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


@dataclass
class Mentions:
    """Occurrences of phrases, as parallel arrays."""

    phrases: Array
    starts: Array
    lengths: Array

    def where(self, chosen: Array) -> "Mentions":
        return Mentions(self.phrases[chosen], self.starts[chosen], self.lengths[chosen])

    def outermost(self, token_count: int) -> "Mentions":
        """Without those inside a longer one: "black hole" does not mention a hole."""
        return self.where(self.are_outermost(token_count))

    def are_outermost(self, token_count: int) -> Array:
        ends = self.starts + self.lengths
        furthest = np.zeros(token_count + 1, np.int64)
        np.maximum.at(furthest, self.starts + 1, ends)
        from_before = np.maximum.accumulate(furthest)[self.starts]
        return np.asarray((from_before < ends) & (furthest[self.starts + 1] == ends))

    def counts(self, tokens: Tokens, phrase_count: int, title_weight: float = 1) -> csr_array:
        """Documents by phrases."""
        weights = np.where(tokens.in_title(self.starts), title_weight, 1).astype(np.float32)
        cells = (tokens.document_of(self.starts), self.phrases)
        return csr_array((weights, cells), shape=(len(tokens.documents), phrase_count))


class PhraseFinder:
    """`spelled` has a row of word hashes for each phrase, padded with zeros."""

    def __init__(self, spelled: Array) -> None:
        lengths = np.count_nonzero(spelled, axis=1)
        self._levels = []
        hashes = np.zeros(len(spelled), np.uint64)
        for step in range(int(lengths.max(initial=0))):
            hashes = extend(hashes, spelled[:, step])
            begun = np.unique(hashes[lengths > step])
            whole = np.flatnonzero(lengths == step + 1)
            slots = np.searchsorted(begun, hashes[whole])
            # Several phrases may be spelled alike, such as two concepts with one name.
            bounds = np.concatenate([[0], np.cumsum(np.bincount(slots, minlength=len(begun)))])
            self._levels.append((begun, bounds, whole[np.argsort(slots, kind="stable")]))

    def mentions(self, keys: Array, starts: Array | None = None) -> Mentions:
        """Anywhere, or only those at some `starts`."""
        starts, hashes = (np.arange(len(keys)), keys) if starts is None else (starts, keys[starts])
        found = [(starts[:0],) * 3]
        for length, (begun, bounds, phrases) in enumerate(self._levels, 1):
            slots = find(begun, hashes)
            alive = slots >= 0
            starts, hashes, slots = starts[alive], hashes[alive], slots[alive]
            sizes = bounds[slots + 1] - bounds[slots]
            members = ranges(bounds[slots], sizes)
            found.append((phrases[members], np.repeat(starts, sizes), np.full(len(members), length)))
            if not len(starts):
                break
            hashes = extend(hashes, keys[np.minimum(starts + length, len(keys) - 1)])
        return Mentions(*(np.concatenate(column) for column in zip(*found, strict=True)))


def ranges(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, joined."""
    ends = np.cumsum(sizes)
    joined: Array = np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + sizes, sizes)
    return joined


def spell(keys: Array, starts: Array, lengths: Array) -> Array:
    """Rows for a `PhraseFinder`, from places in the tokens."""
    steps = np.arange(lengths.max(initial=1))
    positions = np.minimum(starts[:, None] + steps, len(keys) - 1)
    return np.where(steps < lengths[:, None], keys[positions], np.uint64(0))


def spell_names(names: Sequence[str], language: str) -> Array:
    """Rows for a `PhraseFinder`, from written names."""
    tokens = tokenise([Document(name, "", language) for name in names])
    return spell(tokens.keys, tokens.starts[:-1:2], np.diff(tokens.starts)[::2] - 1)
