"""The terms of a collection, and how much each document is about each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.grammar import grammar
from loregraph.text.languages import ENGLISH
from loregraph.text.matrices import row_of_cells, strongest, unit_rows
from loregraph.text.phrases import Mentions, PhraseFinder
from loregraph.text.terms import extract_terms
from loregraph.text.tokens import Array, Tokens
from loregraph.text.variants import acronyms, spelling_variants

TITLE_WEIGHT = 3
_FEWEST_INDEX_TERMS = 200
_SHORTEST_PART = 4
"""Of a compound word."""


@dataclass
class TermUse:
    """How a batch of documents uses a vocabulary. The matrices are documents by terms."""

    mentions: Mentions
    vectors: csr_array
    """TF-IDF of every term, in rows of length 1."""
    index_mentions: Mentions
    index: csr_array
    """tf · ln(N/df) of the index terms that a document is about, and not of those it mentions in passing."""

    def in_titles(self, tokens: Tokens) -> csr_array:
        titled = self.mentions.where(tokens.in_title(self.mentions.starts))
        return titled.counts(tokens, self.index.shape[1]).sign()


@dataclass
class Vocabulary:
    """Terms, the concepts first. The *index terms* among them are those that rules may use."""

    language: str
    names: list[str]
    headings: list[str]
    keys: list[str]
    spelled: Array
    salience: Array
    idf: Array
    indexed: Array
    concept_count: int
    """How many of the first terms are good enough to be concepts."""
    gamma: float
    most_per_document: int
    vouched: Array = field(default_factory=lambda: np.empty(0, bool))
    """Whether the texts define a term, abbreviate it or put it in a title."""
    variants: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of index terms: an acronym and its long form, or two spellings."""
    long_forms: list[tuple[int, str]] = field(default_factory=list)
    """Of acronyms, where the long form is too rare to be a term."""

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder(self.spelled)

    @cached_property
    def _importance(self) -> Array:
        return np.asarray(self.idf * self.salience**0.25)

    def mentions(self, tokens: Tokens) -> Mentions:
        return self._finder.mentions(tokens.keys)

    def use(self, tokens: Tokens, mentions: Mentions | None = None) -> TermUse:
        mentions = mentions or self.mentions(tokens)
        vectors = mentions.counts(tokens, len(self.names), TITLE_WEIGHT)
        vectors.data = (1 + np.log(vectors.data)) * self._importance[vectors.indices]
        index_mentions = mentions.where(self.indexed[mentions.phrases]).outermost(len(tokens))
        index = index_mentions.counts(tokens, len(self.names), TITLE_WEIGHT)
        # One mention counts in an abstract, but a chapter must return to a term.
        needed = 1 + np.searchsorted([250, 1300, 5000], tokens.lengths)
        weights = index.data * self.idf[index.indices]
        index.data = np.where((index.data >= needed[row_of_cells(index)]) & (weights > self.gamma), weights, 0)
        return TermUse(mentions, unit_rows(vectors), index_mentions, strongest(index, self.most_per_document))


def learn_vocabulary(
    tokens: Tokens, language: str, gamma: float, most_per_document: int, former: Vocabulary | None = None
) -> tuple[Vocabulary, TermUse]:
    """Terms that were concepts or index terms in the `former` vocabulary are favoured, so that labels last."""
    terms = extract_terms(tokens, language, set(former.keys[: former.concept_count]) if former else ())
    mentions = PhraseFinder(terms.spelled).mentions(tokens.keys)
    frequency = np.bincount(mentions.counts(tokens, len(terms.names)).indices, minlength=len(terms.names))
    idf = np.log(len(tokens.documents) / np.maximum(frequency, 1)).astype(np.float32)
    count = max(terms.concept_count, _FEWEST_INDEX_TERMS // 2)
    indexed = np.arange(len(terms.names)) < 2 * count
    heads = [head for head in head_terms(terms.keys, language, terms.concept_count) if head is not None]
    indexed[np.bincount(heads, minlength=len(indexed)) >= 2] = True
    if former:
        were_indexed = set(compress(former.keys, former.indexed))
        indexed[[term for term, key in enumerate(terms.keys[: 5 * count]) if key in were_indexed]] = True
    expanded = list(acronyms(tokens, mentions, terms.names))
    variants = [(short, long) for short, long in expanded if isinstance(long, int) and indexed[[short, long]].any()]
    variants += spelling_variants(terms.keys, indexed, language == ENGLISH)
    indexed[[term for pair in variants for term in pair]] = True
    vocabulary = Vocabulary(
        language=language,
        **vars(terms),
        idf=idf,
        indexed=indexed,
        gamma=gamma,
        most_per_document=most_per_document,
        variants=variants,
        long_forms=[(short, long) for short, long in expanded if isinstance(long, str) and indexed[short]],
    )
    return vocabulary, vocabulary.use(tokens, mentions)


def head_terms(keys: list[str], language: str, count: int | None = None) -> list[int | None]:
    """For each of the first terms, the longest other term that holds its main noun: "rock" in "igneous rock"."""
    number, known = {key: term for term, key in enumerate(keys)}, grammar(language)

    def shorter(key: str) -> Iterator[str]:
        words = key.split()
        linked = next((at for at, word in enumerate(words) if word in known.of), len(words))
        if known.head_first:
            yield from (" ".join(words[:end]) for end in range(len(words) - 1, 0, -1))
            return
        yield from (" ".join(words[start:linked]) for start in range(0 if linked < len(words) else 1, linked))
        if known.head == "compound":
            last = words[-1]
            yield from (last[start:] for start in range(_SHORTEST_PART - 1, len(last) - _SHORTEST_PART + 1))

    return [next((number[part] for part in shorter(key) if part in number), None) for key in keys[:count]]
