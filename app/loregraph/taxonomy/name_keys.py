"""Reduces the names of concepts to keys, which are equal where the names are alike."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from loregraph.text import languages
from loregraph.text.words import analyse_word

_QUALIFIER = re.compile(r"\s[(<\[]([^()<>\[\]]*)[)>\]]")
# "C++" is not "C", nor "Web 2.0" "Web 20".
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+[+#]*")
_POSSESSIVE = re.compile(r"['’]s\b")
_ACCENT = re.compile("[\u0300-\u036f]")
_BRITISH = (
    (re.compile(r"(?<=\w{3})our(?=$|al|ism|ing)"), "or"),
    (re.compile(r"(?<=\w{3}[iy])s(?=ation|er$|ing$|ed$|e$)"), "z"),
    (re.compile(r"(?<=\w\w[bt])re$"), "er"),
    (re.compile(r"(?<=\w)ae(?=\w{3})"), "e"),
    (re.compile("^sulph"), "sulf"),
)
_SOUNDS = (("ph", "f"), ("th", "t"), ("qu", "kv"), ("x", "ks"), ("ae", "e"), ("y", "i"), ("w", "v"))
_SOFT_C = re.compile(r"c(?=[ei])|z")
_DOUBLED = re.compile(r"([a-z])\1")
_ENDINGS = re.compile(r"(?:(?<=ism)(?:us|o)|(?<=it)(?:at|et|i|a)|(?<=ik)[sa]|(?<=i)[ae]|e)$")
_HEAD_FIRST = {"es", "fr", "it", "pt"}
_COMPOUNDING = {"da", "de", "fi", "nl", "no", "sv"}
_LEAST_HEAD_LETTERS, _LEAST_MODIFIER_LETTERS = 5, 4


class Name(NamedTuple):
    text: str
    language: str
    is_preferred: bool
    bare: str
    """Without its qualifier."""
    words: tuple[str, ...]
    """Uninflected, and in the plain order: "Energy, solar" is "solar energy", and "history of art" "art history"."""
    qualifier: frozenset[str]

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def is_acronym(self) -> bool:
        return self.bare.removesuffix("s").isupper() and len(self.bare) <= 5


def read_name(text: str, language: str, is_preferred: bool) -> Name:
    bare = _QUALIFIER.sub("", text).strip()
    qualifier = words_of(" ".join(_QUALIFIER.findall(text)), language) if bare != text else ()
    head, comma, modifier = bare.partition(", ")
    is_inverted = comma and "," not in modifier and language not in _HEAD_FIRST and " and " not in modifier
    words = words_of(f"{modifier} {head}" if is_inverted else bare, language)
    if language == languages.ENGLISH:
        words = _in_plain_order(words)
    content = frozenset(qualifier) - languages.function_words(language)
    return Name(text, language, is_preferred, bare, words, content)


def words_of(text: str, language: str) -> tuple[str, ...]:
    text = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text)).replace("&", " and ")
    return tuple(_uninflected(word, language) for word in _WORD.findall(text))


@lru_cache(maxsize=200_000)
def _uninflected(word: str, language: str) -> str:
    if language != languages.ENGLISH:
        return languages.stem(word.lower(), language)
    key = _without_accents(analyse_word(word, language).key.lower())
    for british, american in _BRITISH:
        key = british.sub(american, key)
    return key


def _in_plain_order(words: tuple[str, ...]) -> tuple[str, ...]:
    words = tuple(word for word in words if word != "the") or words
    if words.count("of") == 1 and 0 < (at := words.index("of")) < len(words) - 1:
        return words[at + 1 :] + words[:at]
    if words.count("and") == 1 and len(words) == 3:
        return min(words, words[::-1])
    return words


def stems(name: Name) -> str:
    """What "economy" and "economies" share with "economics", in whatever order the words come."""
    return " ".join(sorted(languages.stem(word, name.language) for word in name.words))


def cognate_key(name: Name) -> str:
    """The same for "crystallography", "Kristallographie" and "kristallografi"."""
    is_english = name.language == languages.ENGLISH
    key = _without_accents("".join(name.words if is_english else _WORD.findall(name.bare.casefold())))
    for spelling, sound in _SOUNDS:
        key = key.replace(spelling, sound)
    key = _DOUBLED.sub(r"\1", _SOFT_C.sub("s", key).replace("c", "k"))
    return _ENDINGS.sub("", key) if len(key) > 4 else key


def head_keys(name: Name) -> Iterator[str]:
    """The keys of what the name may be a kind of, the longest first."""
    words, function_words = name.words, languages.function_words(name.language)
    if name.language in _HEAD_FIRST:
        yield from ("".join(words[:end]) for end in range(len(words) - 1, 0, -1))
    elif function_words.isdisjoint(words):
        yield from ("".join(words[start:]) for start in range(1, len(words)))
        if words and name.language in _COMPOUNDING:
            starts = range(_LEAST_MODIFIER_LETTERS, len(words[-1]) - _LEAST_HEAD_LETTERS + 1)
            yield from (words[-1][start:] for start in starts)


def _without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))
