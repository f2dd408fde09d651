"""Finds the names of a vocabulary's labels in texts: whole, and word by word."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.features import GAP, Stems
from loregraph.text.phrases import PhraseFinder, find, hashes_at, spell
from loregraph.text.tokens import Array, Document, Tokens, tokenise
from loregraph.text.words import Tag

_QUALIFIER = re.compile(r"\s[(<\[][^()<>\[\]]*[)>\]]")
_LONGEST_NAME = 8
_ALIKE = str.maketrans("kzy", "cci")


class Name(NamedTuple):
    label: int
    text: str
    language: str


class NameMatches(NamedTuple):
    """Parallel arrays, in the order of the texts."""

    documents: Array
    labels: Array
    firsts: Array
    lasts: Array
    words: Array
    """How many content words the name has."""
    is_exact: Array
    """Whether more than the stems agree."""
    is_outermost: Array
    in_title: Array
    is_qualified: Array
    """Whether the name needed a gloss, as "interest (economics)" does."""


@dataclass
class Names:
    spelled: Array
    keys: Array
    labels: Array
    qualified: Array
    language_numbers: Array
    languages: list[str]
    roots: Array
    """Sorted hashes of the beginnings of names' words, spelled so that cognates meet."""
    root_weights: csr_array
    """Roots by labels. A label's weights add up to nearly 1."""

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder(self.spelled)

    def matches(self, stems: Stems) -> NameMatches:
        tokens = stems.tokens
        found = self._finder.mentions(stems.hashes)
        spoken = np.array([self.languages.index(code) if code in self.languages else -1 for code in tokens.languages])
        documents = tokens.document_of(stems.positions[found.starts])
        found = found.where(np.flatnonzero(self.language_numbers[found.phrases] == spoken[documents]))
        found = found.where(np.argsort(found.starts, kind="stable"))
        firsts = stems.positions[found.starts]
        return NameMatches(
            tokens.document_of(firsts),
            self.labels[found.phrases],
            firsts,
            stems.positions[found.starts + found.lengths - 1],
            found.lengths,
            hashes_at(tokens.keys[stems.positions], found.starts, found.lengths) == self.keys[found.phrases],
            found.are_outermost(len(stems.hashes)),
            tokens.in_title(firsts),
            self.qualified[found.phrases],
        )

    def roots_in(self, tokens: Tokens) -> csr_array:
        """Documents by roots."""
        return _root_matrix(tokens, self.roots)


def index_names(names: Sequence[Name], label_count: int, collection: Tokens, language: str) -> Names:
    """`collection` tells which words are rare. Names in `language` are also matched word by word."""
    bare = [_QUALIFIER.sub("", name.text) for name in names]
    tokens = tokenise([Document(text, "", name.language) for text, name in zip(bare, names, strict=True)])
    stems = Stems(tokens)
    positions = stems.positions[stems.hashes != GAP]
    lengths = np.bincount(tokens.document_of(positions), minlength=len(names))
    starts = np.cumsum(lengths) - lengths
    # "C++" and "C#" would both match any "c".
    whole = np.array([not text.rstrip().endswith(("+", "#")) for text in bare], bool)
    usable = np.flatnonzero((lengths > 0) & (lengths <= _LONGEST_NAME) & whole)
    labels = np.array([name.label for name in names], np.int32)
    languages = sorted({name.language for name in names})

    main = {name.label: at for at, name in reversed(list(enumerate(names))) if name.language == language}
    roots = np.unique(_roots(tokens)[1])
    of_label = csr_array((np.ones(len(main), np.float32), (list(main), list(main.values()))), (label_count, len(names)))
    weights = of_label @ _root_matrix(tokens, roots)
    frequency = np.bincount(_root_matrix(collection, roots).indices, minlength=len(roots))
    weights.data = np.log((len(collection.documents) + 2) / (frequency + 1))[weights.indices].astype(np.float32)
    weights.data /= np.repeat(weights.sum(axis=1) + 2, np.diff(weights.indptr))
    return Names(
        spell(stems.hashes[stems.hashes != GAP], starts[usable], lengths[usable]),
        hashes_at(tokens.keys[positions], starts[usable], lengths[usable]),
        labels[usable],
        np.array([bare[at] != names[at].text for at in usable.tolist()], bool),
        np.array([languages.index(names[at].language) for at in usable.tolist()], np.int16),
        languages,
        roots,
        weights.T.tocsr(),
    )


@lru_cache(maxsize=200_000)
def _root(key: str) -> int:
    """ "Kristallographie" and "crystallography" both begin "crista"."""
    if not key.isascii():
        key = "".join(letter for letter in unicodedata.normalize("NFD", key[:9]) if not unicodedata.combining(letter))
    return zlib.crc32(key[:9].translate(_ALIKE).replace("ph", "f")[:6].encode())


def _roots(tokens: Tokens) -> tuple[Array, Array]:
    """The positions and roots of the content words."""
    positions = np.flatnonzero(tokens.tags >= Tag.OTHER)
    return positions, np.fromiter(map(_root, tokens.column("key")), np.uint32)[tokens.form_ids[positions]]


def _root_matrix(tokens: Tokens, roots: Array) -> csr_array:
    positions, hashes = _roots(tokens)
    columns = find(roots, hashes)
    cells = np.sort((tokens.document_of(positions).astype(np.int64) << 32 | columns)[columns >= 0])
    cells = cells[cells != np.append(cells[1:], -1)]
    bounds = np.searchsorted(cells >> 32, np.arange(len(tokens.documents) + 1)).astype(np.int32)
    parts = (np.ones(len(cells), np.float32), cells.astype(np.int32), bounds)
    return csr_array(parts, shape=(len(tokens.documents), len(roots)))
