"""What terms' own words say: "air pollution" is a kind of pollution."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex  # type: ignore[import-untyped,unused-ignore]

from loregraph.taxonomy.lists.clues import Clues, Source
from loregraph.text import languages
from loregraph.text.wordnet import wordnet

Words = tuple[str, ...]

_LONGEST_MATCH = 6
"""In words."""

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+[+#]*|[,&/]")
_QUALIFIER = regex.compile(r"\s\([^()]*\)$")
_CONJUNCTIONS = {",", "&", "/", "and", "or", "und", "y", "et", "e", "en", "och", "og", "ja", "и"}
_PREPOSITIONS = {"of", "for", "in", "on", "from", "with", "to", "by", "at", "against", "without", "under"}
_HEAD_FIRST = {"ca", "es", "fr", "gl", "id", "it", "pt", "ro"}
_SHORTEST_ENDING = 4

stem_of = lru_cache(maxsize=100_000)(languages.stem)


class Phrase(NamedTuple):
    text: str
    """In lower case, without a qualifier in brackets."""
    words: Words
    """Their keys, which inflections share."""
    cores: list[Words]
    """Without what follows a preposition. "Physics and chemistry of soils" has two."""
    stems: Words
    """Of the content words."""
    is_qualified: bool

    @property
    def members(self) -> list[Words]:
        """What a term such as "herbs and spices" gathers. "German language and literature" gathers no literature."""
        if len(self.cores) < 2 or not _CONJUNCTIONS.issuperset(Counter(self.words) - Counter(sum(self.cores, ()))):
            return []
        *first, last = self.cores
        if all(len(core) == 1 for core in first):
            return [*(core + last[1:] for core in first), last]  # "atomic and nuclear physics"
        return [core for core in self.cores if len(core) > 1]


def folded(name: str) -> str:
    """The same for terms that differ only in case, or in how Unicode composes them."""
    return unicodedata.normalize("NFC", name).casefold()


def words_in(text: str) -> list[str]:
    return list(_WORD.findall(text.lower().replace("'s ", " ")))


@lru_cache(maxsize=100_000)
def key_of(word: str, language: str) -> str:
    if language != languages.ENGLISH:
        return languages.stem(word, language)
    return wordnet().singular(word) or (word.removesuffix("s") if len(word) > 4 and word[-2] not in "siu" else word)


def parse(name: str, language: str) -> Phrase:
    whole = unicodedata.normalize("NFKC", name).lower().replace("’", "'")
    text = _QUALIFIER.sub("", whole)
    forms, function_words = words_in(text) or [text], languages.function_words(language)
    links = _PREPOSITIONS if language == languages.ENGLISH else function_words - _CONJUNCTIONS
    cores: list[list[str]] = [[]]
    for at, form in enumerate(forms):
        is_inside = 0 < at < len(forms) - 1
        if is_inside and form in links and f"{form}-" not in text:
            break
        if is_inside and form in _CONJUNCTIONS:
            cores.append([])
        else:
            cores[-1].append(key_of(form, language))
    content = (form for form in words_in(whole) if form not in function_words and form not in _CONJUNCTIONS)
    return Phrase(
        text,
        tuple(key_of(form, language) for form in forms),
        [tuple(core) for core in cores if core],
        tuple(stem_of(form, language) for form in content),
        text != whole,
    )


class Wording:
    def __init__(self, names: Sequence[str], language: str) -> None:
        self.language = language
        self.phrases = [parse(name, language) for name in names]
        self.term_of: dict[Words, int] = {}
        for term in sorted(range(len(names)), key=lambda term: self.phrases[term].is_qualified):
            self.term_of.setdefault(self.phrases[term].words, term)

    def find(self, name: str) -> int | None:
        """The term with these words, in whatever inflection."""
        return self.term_of.get(tuple(key_of(word, self.language) for word in words_in(name)))

    def heads(self, core: Words) -> Iterator[Words]:
        """The core, then ever less of it."""
        for size in range(min(len(core), _LONGEST_MATCH), 0, -1):
            yield core[:size] if self.language in _HEAD_FIRST else core[-size:]

    def add_clues(self, clues: Clues) -> None:
        gathered_by = {member: term for term, phrase in enumerate(self.phrases) for member in phrase.members}
        for term, phrase in enumerate(self.phrases):
            *conjuncts, core = phrase.cores
            heads = [*self._shortenings(phrase), *self._listed_heads(core)]
            heads += [gathered_by[head] for head in self.heads(core) if head in gathered_by]
            # A plural has its singular's words, and is no kind of it.
            heads = [head for head in dict.fromkeys(heads) if self.phrases[head].words != phrase.words]
            for rank, parent in enumerate(heads):
                clues.add_both_ways(Source.HEAD_NOUN, "further" if rank else "nearest", term, parent)
            for conjunct in conjuncts:
                for parent in islice(self._listed_heads(conjunct), 1):
                    clues.add(Source.HEAD_NOUN, "conjunct", term, parent)

    def _shortenings(self, phrase: Phrase) -> list[int]:
        """ "Early history of art in Spain" has "history of art in Spain" and "history of art"."""
        words, core = phrase.words[: 2 * _LONGEST_MATCH], len(phrase.cores[0])
        spans = [words[start:end] for start in range(core) for end in range(core + 2, len(words) + 1)]
        listed = [span for span in spans if span in self.term_of and span != phrase.words]
        return list(dict.fromkeys(self.term_of[span] for span in sorted(listed, key=len, reverse=True)))

    def _listed_heads(self, core: Words) -> Iterator[int]:
        """Longest first: "marine oil pollution" has "oil pollution", "marine pollution" and "pollution"."""
        *longer, head = self.heads(core)
        gapped = [core[:at] + core[at + 1 :] for at in range(1, len(core) - 1)]
        gapped += [(ending, *core[1:]) for ending in endings_of(core[0]) if len(core) > 1]
        # Other languages' keys are stems, which are shorter.
        endings = [(ending,) for ending in endings_of(head[0], _SHORTEST_ENDING - (self.language != languages.ENGLISH))]
        ordered = [*sorted([*longer, *gapped], key=len, reverse=True), head, *endings]
        return (self.term_of[words] for words in ordered if words in self.term_of)


def endings_of(word: str, shortest: int = _SHORTEST_ENDING) -> list[str]:
    """What it could be a compound of, longest first: "biochemistry" ends in "chemistry"."""
    return [word[start:] for start in range(3, len(word) - shortest + 1)]
