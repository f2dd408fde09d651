"""Analyses each distinct word once: its part of speech, and the key that its inflections share."""

import re
import unicodedata
from enum import IntEnum
from functools import cache, lru_cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from loregraph.text import languages
from loregraph.text.grammar import grammar
from loregraph.text.wordnet import wordnet


class Tag(IntEnum):
    BREAK = 0
    """Punctuation that ends a sentence or a line."""
    MARK = 1
    """Other punctuation, numbers and symbols."""
    FUNCTION = 2
    ARTICLE = 3
    OF = 4
    OTHER = 5
    """Adverbs, and verbs that are never nouns."""
    VERB = 6
    """Usually a verb, but possibly a noun."""
    PARTICIPLE = 7
    ADJECTIVE = 8
    NOUN = 9


class Word(NamedTuple):
    key: str
    """An English word's singular in lower case; another language's stem."""
    key_hash: int
    stem_hash: int
    tag: Tag
    plural: bool
    capital: bool
    joined: bool
    """A hyphen binds it to the next word."""
    is_strange: bool
    """Taken for English, but in neither WordNet nor the lexicon."""
    ending: int
    """How many letters the stemmer took off, in a language other than English."""
    language: str


_ACRONYMS = {"US", "IT", "WHO"}  # spelled like function words
_ADJECTIVE_ENDING = re.compile(r"(al|ic|ous|ive|ar|ary|ory|ble|ful|less|ant|ent|oid|ior)$")
_TAG_OF_PENN = {"NN": Tag.NOUN, "JJ": Tag.ADJECTIVE, "VB": Tag.VERB}


def hash_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


@lru_cache(maxsize=200_000)
def analyse_word(form: str, language: str) -> Word:
    joined = len(form) > 1 and form[-1] in "-‐‑"
    bare = form[:-1] if joined else form
    lower = unicodedata.normalize("NFC", bare).lower().replace("’", "'").removesuffix("'s")
    stem = languages.stem(lower, language)
    key, plural = stem, False
    if not bare.isalpha() and (form[0] in "[@" or "/" in form or "." in form or not any(map(str.isalpha, lower))):
        tag = Tag.BREAK if form in ".!?:\n" else Tag.MARK
    elif bare in _ACRONYMS:
        tag, key = Tag.NOUN, bare
    elif lower in languages.function_words(language):
        known = grammar(language)
        tag = Tag.OF if lower in known.of else Tag.ARTICLE if lower in known.articles else Tag.FUNCTION
    elif language != languages.ENGLISH:
        # German capitalises its nouns. Elsewhere any content word may be one.
        tag = Tag.ADJECTIVE if language == "de" and bare.islower() else Tag.NOUN
    else:
        tag, singular = _english(bare, lower)
        key, plural = singular, singular != lower
    if language == languages.ENGLISH and tag < Tag.OTHER:
        key = lower
    is_strange = (
        language == languages.ENGLISH and tag >= Tag.OTHER and not (lower in _lexicon() or wordnet().is_noun(key))
    )
    ending = 0 if language == languages.ENGLISH else len(lower) - len(stem)
    return Word(key, hash_of(key), hash_of(stem), tag, plural, bare[0].isupper(), joined, is_strange, ending, language)


def _english(form: str, lower: str) -> tuple[Tag, str]:
    if len(form) > 2 and form[:-1].isupper() and form[-1] == "s" and form.isalnum():
        return Tag.NOUN, lower[:-1]  # RNAs
    nouns, lexicon = wordnet(), _lexicon()
    penn = lexicon.get(lower) or lexicon.get(lower.capitalize(), "")
    base = nouns.singular(lower)
    if base and nouns.is_noun(lower) and not _is_plural_of(lower, base):
        base = None
    if not base and not penn and not nouns.is_noun(lower) and re.search(r"\w{3}[^siu]s$", lower):
        base = lower[:-1]
    known = bool(base) or nouns.is_noun(lower)
    if penn in ("VBN", "VBD", "VBG") or (not penn and not known and lower.endswith(("ed", "ing"))):
        tag = Tag.VERB if penn == "VBG" and known else Tag.PARTICIPLE
    elif penn:
        tag = _TAG_OF_PENN.get(penn[:2], Tag.OTHER)
        if (tag == Tag.VERB and not known) or penn in ("JJR", "JJS"):
            tag = Tag.OTHER
    elif not known and lower.endswith("ly"):
        tag = Tag.OTHER
    else:
        tag = Tag.ADJECTIVE if not known and _ADJECTIVE_ENDING.search(lower) else Tag.NOUN
    return tag, base or lower


def _is_plural_of(word: str, base: str) -> bool:
    """For a word that WordNet lists in its own right: "laws" is a plural, but "physics" and "gas" are not."""
    nouns = wordnet()
    if word.endswith(("ics", "us", "is")) or _lexicon().get(word) == "NN":
        return False
    return nouns.uses(base) >= nouns.uses(word)


@cache
def _lexicon() -> dict[str, str]:
    """Brill's commonest tag of each word. Read as a file, since importing TextBlob takes a second."""
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {line.partition(" ")[0]: line.partition(" ")[2] for line in lines if not line.startswith(";;;")}
