"""Turns a batch of documents into one array of tokens, which every later step works on in bulk."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loregraph.text import languages
from loregraph.text.tagging import tags_in_context
from loregraph.text.words import Tag, Word, analyse_word

Array = NDArray[Any]

# Combining marks and the Indic scripts' vowel signs are parts of words, though `\w` leaves them out.
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u064b-\u065f]+"
_WORD = rf"(?:https?://|www\.)\S+|\[\w+\]|@\w+|{_LETTERS}(?:\.[a-z\d]+|\.[A-Z]\b)*{{}}(?:[-‐‑](?=\w))?|\S|\n"
_ENGLISH_TOKEN = re.compile(_WORD.format(r"(?:['’]\w+)?"))
_OTHER_TOKEN = re.compile(_WORD.format(""))


class Document(NamedTuple):
    title: str
    text: str
    language: str = ""
    """As stated; guessed if empty."""


class Span(NamedTuple):
    field: str
    start: int
    end: int
    text: str


@dataclass
class Tokens:
    """The documents' titles and texts in a row, each followed by a line break, so that no phrase spans two."""

    documents: Sequence[Document]
    languages: list[str]
    forms: list[str]
    """The distinct spellings, per language."""
    words: list[Word]
    """The analysis of each form."""
    form_ids: Array
    starts: Array
    """Where each document's title starts, then where its text does; the end comes last."""
    _located: "tuple[int, Locator] | None" = None

    def __len__(self) -> int:
        return len(self.form_ids)

    def of_words(self, attribute: str, dtype: Any) -> Array:
        """An attribute of `Word`, for each token."""
        return np.fromiter(self.column(attribute), dtype, len(self.words))[self.form_ids]

    def column(self, attribute: str) -> Iterator[Any]:
        """An attribute of `Word`, for each form."""
        return map(itemgetter(Word._fields.index(attribute)), self.words)

    def of_forms(self, test: Callable[[str], bool]) -> Array:
        """For each token, whether its spelling passes a test."""
        return np.fromiter(map(test, self.forms), bool, len(self.forms))[self.form_ids]

    def are_among(self, keys: Array) -> Array:
        return np.isin(np.fromiter(self.column("key_hash"), np.uint64, len(self.words)), keys)[self.form_ids]

    @cached_property
    def keys(self) -> Array:
        return self.of_words("key_hash", np.uint64)

    @cached_property
    def tags(self) -> Array:
        return self.of_words("tag", np.uint8)

    @cached_property
    def roles(self) -> Array:
        """The tags, corrected by how these documents use each word."""
        return tags_in_context(self.words, self.form_ids)

    @cached_property
    def line_ends(self) -> Array:
        return np.flatnonzero(self.of_forms("\n".__eq__))

    @cached_property
    def _fields(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def document_of(self, positions: Array) -> Array:
        return np.asarray(self._fields[positions] >> 1)

    def in_title(self, positions: Array) -> Array:
        return np.asarray(self._fields[positions] & 1 == 0)

    @cached_property
    def lengths(self) -> Array:
        """In words."""
        return np.add.reduceat(self.tags > Tag.MARK, self.starts[:-1:2], dtype=np.int64)

    def spelling(self, position: int, length: int) -> str:
        forms = (self.forms[form] for form in self.form_ids[position : position + length])
        return unicodedata.normalize(
            "NFC", "".join(form if form[-1] in "-‐‑" else form + " " for form in forms)
        ).rstrip()

    def passage(self, start: int, end: int) -> str:
        """The characters of some tokens of one line. Only that line is read again."""
        field = int(self._fields[start])
        line, first_line = np.searchsorted(self.line_ends, [start, self.starts[field]]).tolist()
        text: str = self.documents[field >> 1][field & 1].split("\n", line - first_line + 1)[line - first_line]
        offset = int(self.line_ends[line - 1]) + 1 if line else 0
        found = list(islice(_pattern(self.languages[field >> 1]).finditer(text), start - offset, end - offset))
        return text[found[0].start() : found[-1].end()]

    def locator(self, document: int) -> "Locator":
        """The last one is kept, since evidence is gathered a document at a time."""
        if self._located is None or self._located[0] != document:
            self._located = document, Locator(self, document)
        return self._located[1]


class Locator:
    """Finds tokens in one document's characters. Offsets are only worked out for the documents that need them."""

    def __init__(self, tokens: Tokens, document: int) -> None:
        self._title, self._text, _ = tokens.documents[document]
        self._title_start, self._text_start = tokens.starts[2 * document : 2 * document + 2].tolist()
        pattern = _pattern(tokens.languages[document])
        self._in_title, self._in_text = list(pattern.finditer(self._title)), list(pattern.finditer(self._text))

    def span(self, position: int, length: int) -> Span:
        if position < self._text_start:
            field, source, matches, at = "title", self._title, self._in_title, position - self._title_start
        else:
            field, source, matches, at = "text", self._text, self._in_text, position - self._text_start
        start, end = matches[at].start(), matches[at + length - 1].end()
        return Span(field, start, end, source[start:end])


def _pattern(language: str) -> re.Pattern[str]:
    return _ENGLISH_TOKEN if language == languages.ENGLISH else _OTHER_TOKEN


def tokenise(documents: Sequence[Document], usual_language: str = languages.ENGLISH) -> Tokens:
    next_id = count().__next__
    ids: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(next_id))
    used, pieces = [], []
    for title, text, stated in documents:
        language = languages.primary(stated) or languages.guess(f"{title} {text[:600]}", usual_language)
        used.append(language)
        split, id_of = _pattern(language).findall, ids[language].__getitem__
        for field in (title, text):
            found = split(field + "\n")
            pieces.append(np.fromiter(map(id_of, found), np.int32, len(found)))
    forms = sorted((number, form, language) for language in ids for form, number in ids[language].items())
    return Tokens(
        documents,
        used,
        forms=[form for _, form, _ in forms],
        words=[analyse_word(form, language) for _, form, language in forms],
        form_ids=np.concatenate([np.empty(0, np.int32), *pieces]),
        starts=np.cumsum([0, *map(len, pieces)]),
    )
