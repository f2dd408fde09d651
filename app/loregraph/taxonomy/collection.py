"""The analysed texts that a taxonomy is learned from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from loregraph.taxonomy import topics
from loregraph.taxonomy.senses import SenseChooser
from loregraph.text.cues import Cues
from loregraph.text.languages import ENGLISH
from loregraph.text.tokens import Array, Tokens
from loregraph.text.vocabulary import TermUse, Vocabulary, head_terms
from loregraph.text.words import Tag


@dataclass
class Collection:
    vocabulary: Vocabulary
    tokens: Tokens
    use: TermUse
    document_ids: list[str]
    term_ids: dict[int, str]
    """The id of the label that each index term would be."""
    mint: Callable[[str, str], str]
    """The id of a "topic" or a "group" with a name."""

    @property
    def is_english(self) -> bool:
        return self.vocabulary.language == ENGLISH

    @cached_property
    def _embedded(self) -> tuple[Array, Array]:
        return topics.embed(self.use.vectors)

    @property
    def points(self) -> Array:
        return self._embedded[0]

    @property
    def term_points(self) -> Array:
        return self._embedded[1]

    @cached_property
    def term_of_key(self) -> dict[str, int]:
        return {key: term for term, key in enumerate(self.vocabulary.keys)}

    @cached_property
    def term_of_id(self) -> dict[str, int]:
        return {id: term for term, id in self.term_ids.items()}

    @cached_property
    def uses(self) -> Array:
        """Of each term, not counting those inside a longer index term."""
        inside = ~self.vocabulary.indexed[self.use.mentions.phrases]
        phrases = np.concatenate([self.use.mentions.phrases[inside], self.use.index_mentions.phrases])
        return np.bincount(phrases, minlength=len(self.vocabulary.keys))

    @cached_property
    def senses(self) -> SenseChooser:
        return SenseChooser(self.vocabulary, self.term_of_key, self.term_points)

    @cached_property
    def _heads(self) -> list[int | None]:
        return head_terms(self.vocabulary.keys, self.vocabulary.language)

    def heads(self, term: int) -> list[int]:
        """Ever shorter terms with the same main noun."""
        head = self._heads[term]
        return [] if head is None else [head, *self.heads(head)]

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.tokens, self.use.mentions, self.vocabulary.language)

    @cached_property
    def sentence_ends(self) -> Array:
        return np.flatnonzero(self.tokens.roles == Tag.BREAK)

    @cached_property
    def fingerprints(self) -> Array:
        """Of the documents' words, to know them again in a later build."""
        return np.add.reduceat(self.tokens.keys, self.tokens.starts[:-1:2])
