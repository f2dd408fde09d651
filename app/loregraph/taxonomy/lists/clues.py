"""The form in which every source gives its evidence."""

from collections import defaultdict
from enum import StrEnum

from loregraph.taxonomy.scheme import Basis


class Source(StrEnum):
    HEAD_NOUN = Basis.HEAD_NOUN.value
    WORDNET = Basis.WORDNET.value
    WORDS_IN_WORDNET = "words in WordNet"
    SIMILARITY = "similarity"
    EMBEDDING = "embedding"
    GENERALITY = "generality"
    NEIGHBOURS = "neighbours"
    VOCABULARY = "vocabulary"
    LEARNED = "learned taxonomy"
    SUBSUMPTION = Basis.SUBSUMPTION.value
    TOP = "top"
    """Nothing in the list fits better than the root."""


Feature = tuple[Source, str]

REVERSED = "reversed"
"""The name of a source's feature that says that the parent belongs under the child."""


class Clues:
    """How strongly each feature holds of a child and a parent, from 0 to 1. Terms are known by their positions."""

    def __init__(self) -> None:
        self.strengths: defaultdict[Feature, dict[tuple[int, int], float]] = defaultdict(dict)

    def add(self, source: Source, name: str, child: int, parent: int, strength: float = 1) -> None:
        if child != parent:
            pairs = self.strengths[source, name]
            pairs[child, parent] = min(1, pairs.get((child, parent), 0) + strength)

    def add_both_ways(self, source: Source, name: str, child: int, parent: int, strength: float = 1) -> None:
        self.add(source, name, child, parent, strength)
        self.add(source, REVERSED, parent, child, strength)
