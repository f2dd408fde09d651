"""The terms of a collection, and how much each document is about each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.matrices import row_of_cells, strongest, unit_rows
from loregraph.text.phrases import Mentions, PhraseFinder
from loregraph.text.terms import extract_terms
from loregraph.text.tokens import Array, Tokens

TITLE_WEIGHT = 3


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
    """Terms, most salient first. The *index terms* among them are those that rules may use."""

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


def learn_vocabulary(tokens: Tokens, language: str, gamma: float, most_per_document: int) -> tuple[Vocabulary, TermUse]:
    terms = extract_terms(tokens)
    mentions = PhraseFinder(terms.spelled).mentions(tokens.keys)
    frequency = np.bincount(mentions.counts(tokens, len(terms.names)).indices, minlength=len(terms.names))
    idf = np.log(len(tokens.documents) / np.maximum(frequency, 1)).astype(np.float32)
    # Vocabularies grow with a root of the text's length (Heaps' law).
    concept_count = min(round(5.5 * float(tokens.lengths.sum()) ** 0.405), 5000, len(terms.names) // 2)
    indexed = np.arange(len(terms.names)) < 2 * concept_count
    heads = [head for head in head_terms(terms.keys)[:concept_count] if head is not None]
    indexed[np.bincount(heads, minlength=len(indexed)) >= 2] = True
    vocabulary = Vocabulary(
        language,
        terms.names,
        terms.headings,
        terms.keys,
        terms.spelled,
        terms.salience,
        idf,
        indexed,
        concept_count,
        gamma,
        most_per_document,
    )
    return vocabulary, vocabulary.use(tokens, mentions)


def head_terms(keys: list[str]) -> list[int | None]:
    """For each term, the longest other term that it ends with; or, in "law of demand", begins with."""
    number = {key: term for term, key in enumerate(keys)}

    def head(key: str) -> int | None:
        before, linked, _ = key.partition(" of ")
        words = before.split()
        endings = (" ".join(words[start:]) for start in range(0 if linked else 1, len(words)))
        return next((number[ending] for ending in endings if ending in number), None)

    return [head(key) for key in keys]
