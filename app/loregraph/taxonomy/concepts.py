"""The labels that have terms, and how the collection uses them."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.cooccurrence import Cooccurrence
from loregraph.taxonomy.scheme import Label
from loregraph.text.grammar import grammar
from loregraph.text.lexical_kinds import is_thing
from loregraph.text.matrices import ones_at, unit
from loregraph.text.phrases import Mentions
from loregraph.text.tokens import Array


class Concepts:
    """They are numbered by their place in `labels`."""

    def __init__(self, collection: Collection, labels: list[Label]) -> None:
        self.collection, self.labels = collection, labels
        self.number = {label.id: at for at, label in enumerate(labels)}
        self.of_term = {term: at for at, label in enumerate(labels) for term in label.terms}
        self._terms = ones_at([sorted(label.terms) for label in labels], len(collection.vocabulary.keys))

    def is_vouched(self, concept: int) -> bool:
        return bool(self.collection.vocabulary.vouched[self.labels[concept].terms].any())

    def is_name(self, concept: int) -> bool:
        """A proper one. German capitalises every noun."""
        vocabulary = self.collection.vocabulary
        return vocabulary.names[self.labels[concept].terms[0]].split()[-1].istitle() and vocabulary.language != "de"

    def is_particular(self, concept: int) -> bool:
        """A thing or a person, and so a narrower heading than a process or a system is."""
        vocabulary, term = self.collection.vocabulary, self.labels[concept].terms[0]
        is_subject = vocabulary.names[term].endswith(tuple(grammar(vocabulary.language).subject_endings))
        is_concrete = self.collection.is_english and is_thing(vocabulary.keys[term].rpartition(" ")[2])
        return (is_concrete or self.is_name(concept)) and not is_subject

    @cached_property
    def mentions(self) -> Mentions:
        """In the order of the text."""
        found = self.collection.mentions
        return Mentions(self.by_term[found.phrases], found.starts, found.lengths).where(
            self.by_term[found.phrases] >= 0
        )

    @cached_property
    def by_term(self) -> Array:
        """As `of_term`, with -1 for the other terms."""
        concepts = np.full(self._terms.shape[1], -1)
        concepts[list(self.of_term)] = list(self.of_term.values())
        return concepts

    @cached_property
    def mentioned(self) -> csr_array:
        """Documents by concepts: ones, even for a mention in passing."""
        return self.mentions.counts(self.collection.tokens, len(self.labels)).sign()

    @cached_property
    def counts(self) -> csr_array:
        """Documents by concepts: the mentions in the documents that are about each."""
        index = self.collection.use.index.copy()
        index.data /= self.collection.vocabulary.idf[index.indices]
        counts: csr_array = index @ self._terms.T
        return counts

    @cached_property
    def voice_counts(self) -> Array:
        """How many documents are about each, those of one thread counting once."""
        voices = self.collection.voices
        by_voice = ones_at(voices[:, None].tolist(), len(voices)).T @ self.counts
        return np.bincount(by_voice.tocsr().indices, minlength=len(self.labels))

    @cached_property
    def in_sentences(self) -> csr_array:
        return self._in_passages(self.collection.sentence_ends)

    @cached_property
    def in_paragraphs(self) -> csr_array:
        return self._in_passages(self.collection.tokens.line_ends)

    def _in_passages(self, ends: Array) -> csr_array:
        found = self.mentions
        cells = (np.searchsorted(ends, found.starts), found.phrases)
        return csr_array((np.ones(len(found.starts), np.float32), cells), shape=(len(ends), len(self.labels))).sign()

    @cached_property
    def by_document(self) -> Cooccurrence:
        return Cooccurrence(self.counts.sign())

    @cached_property
    def by_sentence(self) -> Cooccurrence:
        return Cooccurrence(self.in_sentences)

    @cached_property
    def points(self) -> Array:
        return unit(self._terms @ (self.collection.term_points * np.sqrt(self.collection.uses + 1.0)[:, None]))
