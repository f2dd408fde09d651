"""The analysed texts that a taxonomy is learned from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from loregraph.taxonomy import topics
from loregraph.taxonomy.senses import SenseChooser
from loregraph.text.cues import Cues
from loregraph.text.grammar import grammar
from loregraph.text.languages import ENGLISH
from loregraph.text.phrases import Mentions, spell_names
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
    def mentions(self) -> Mentions:
        """Of index terms, in the order of the text."""
        return self.use.index_mentions.where(np.argsort(self.use.index_mentions.starts, kind="stable"))

    def coordinated(self, commas: bool) -> tuple[Array, Array]:
        """Pairs of index terms with only "and" between them; with `commas`, any neighbours in a list."""
        language, found, keys = self.vocabulary.language, self.mentions, self.tokens.keys
        words = grammar(language).conjunctions
        joins = spell_names([",", *words] if commas else words[:1], language)[:, 0]
        ends, starts = (found.starts + found.lengths)[:-1], found.starts[1:]
        listed = (starts > ends) & (starts <= ends + 2) & np.isin(keys[ends], joins) & np.isin(keys[starts - 1], joins)
        return found.phrases[:-1][listed], found.phrases[1:][listed]

    def are_contrasted(self, one: int, other: int) -> bool:
        """Nobody writes "speed and velocity" of one thing. Among many uses, it may be a remark on the words."""
        times = self._with_and[one, other] + self._with_and[other, one]
        return bool(times > min(self.uses[one], self.uses[other]) / 400)

    @cached_property
    def _with_and(self) -> Counter[tuple[int, int]]:
        return Counter(zip(*(side.tolist() for side in self.coordinated(commas=False)), strict=True))

    def has_words(self, name: str) -> bool:
        """Whether the texts have them all. What is kept from an earlier build must not outlast its source."""
        language = self.vocabulary.language
        words = spell_names([name], language)[0].tolist()
        return self._words.union(spell_names(grammar(language).conjunctions, language)[:, 0].tolist()).issuperset(words)

    @cached_property
    def _words(self) -> frozenset[int]:
        return frozenset(self.tokens.column("key_hash"))

    @cached_property
    def voices(self) -> Array:
        """A number for each document. Those with one title, such as the messages of a thread, share it."""
        titles = [document.title if " " in document.title else at for at, document in enumerate(self.tokens.documents)]
        numbers = {title: at for at, title in enumerate(dict.fromkeys(titles))}
        return np.array([numbers[title] for title in titles])

    @cached_property
    def fingerprints(self) -> Array:
        """Of the documents' words, to know them again in a later build."""
        return np.add.reduceat(self.tokens.keys, self.tokens.starts[:-1:2])
