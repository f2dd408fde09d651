"""A concept scheme as alignment sees it, and the items that two of them share."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from loregraph.taxonomy.name_keys import Name, words_of
from loregraph.text.languages import ENGLISH
from loregraph.text.matrices import ones_at
from loregraph.text.wordnet import wordnet

_LEVELS_OF_CONTEXT = 4
_MOST_SIBLINGS = 30
"""A bigger family says little of its members, and comparing them all would be quadratic."""


@dataclass
class Concept:
    title: str
    names: list[Name]
    parents: list[str] = field(default_factory=list)
    kind_of: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    items: set[int] = field(default_factory=set)
    sense: str | None = None
    """A WordNet offset."""

    @property
    def languages(self) -> set[str]:
        return {name.language for name in self.names}


@dataclass
class Side:
    concepts: dict[str, Concept]
    """By id. Their links stay within the scheme."""

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for id, concept in self.concepts.items():
            for parent in concept.parents:
                children[parent].append(id)
        return dict(children)

    @cached_property
    def by_key(self) -> dict[tuple[str, str], list[tuple[str, Name]]]:
        """By language and key."""
        found = defaultdict(list)
        for id, concept in self.concepts.items():
            for name in concept.names:
                found[name.language, name.key].append((id, name))
        return dict(found)

    def above(self, id: str, levels: int = _LEVELS_OF_CONTEXT) -> list[str]:
        """Nearest first."""
        found, level = {id: None}, [id]
        for _ in range(levels):
            level = [parent for child in level for parent in self.concepts[child].parents if parent not in found]
            found |= dict.fromkeys(level)
        return list(found)[1:]

    def neighbours(self, id: str) -> list[str]:
        concept = self.concepts[id]
        families = (self.children[parent] for parent in concept.parents)
        siblings = (sibling for family in families if len(family) <= _MOST_SIBLINGS for sibling in family)
        # What everything is under tells no two concepts apart.
        above = (at for at in self.above(id) if at != self._only_top or at in concept.parents)
        near = dict.fromkeys([*above, *self.children.get(id, ()), *concept.related, *siblings])
        return [other for other in near if other != id]

    @cached_property
    def _only_top(self) -> str | None:
        tops = [id for id, concept in self.concepts.items() if not concept.parents]
        return tops[0] if len(tops) == 1 else None

    def context_words(self, id: str) -> set[str]:
        """What a qualifier of its name might say."""
        around = [*self.above(id), *self.concepts[id].related]
        words = {word for other in around for name in self.concepts[other].names for word in name.words}
        return words | words_of_sense(sense) if (sense := self.concepts[id].sense) else words


def words_of_sense(offset: str) -> set[str]:
    """Of its gloss, its field, and what it is a kind of."""
    nouns = wordnet()
    around = (offset, *nouns.ancestors(offset), *nouns.synset(offset).domains)
    return set(words_of(" ".join([nouns.gloss(offset), *(" ".join(nouns.synset(at).words) for at in around)]), ENGLISH))


class Overlap(NamedTuple):
    """Counts of items."""

    shared: int
    own: int
    other: int
    total: int

    @property
    def dice(self) -> float:
        return 2 * self.shared / (self.own + self.other or 1)

    def beyond_chance(self, smaller: int, larger: int) -> float:
        """The share of the smaller set that is in the larger, less what any set would have there."""
        chance = larger / self.total
        return max(0, (self.shared / smaller - chance) / (1 - chance)) if chance < 1 else 0


class SharedItems:
    """Only items with labels from both schemes count: the others could not have been shared."""

    def __init__(self, one: Side, other: Side) -> None:
        self._sides = one, other
        tagged = [set().union(*(concept.items for concept in side.concepts.values())) for side in self._sides]
        self._common: set[int] = tagged[0] & tagged[1]
        self._items = [{id: at.items & self._common for id, at in side.concepts.items()} for side in self._sides]

    def __len__(self) -> int:
        return len(self._common)

    def overlap(self, own: str, other: str) -> Overlap:
        ours, theirs = self._items[0][own], self._items[1][other]
        return Overlap(len(ours & theirs), len(ours), len(theirs), len(self._common))

    def closest(self, most: int, least_shared: int, least_contained: float = 0) -> dict[str, list[str]]:
        """For each concept, those of the other side whose items are most like its own, by one sparse product."""
        if not self._common:
            return {}
        ours, theirs = (ones_at([*map(sorted, side.values())], max(self._common) + 1) for side in self._items)
        shared = (ours.astype(np.int32) @ theirs.astype(np.int32).T).tocsr()
        sizes, others, found = np.diff(theirs.indptr), list(self._items[1]), {}
        for row, (id, items) in enumerate(self._items[0].items()):
            cells = slice(*shared.indptr[row : row + 2])
            enough = shared.data[cells] >= max(least_shared, least_contained * len(items))
            columns, counts = shared.indices[cells][enough], shared.data[cells][enough]
            if len(columns):
                best = np.lexsort((columns, -counts / (len(items) + sizes[columns])))[:most]
                found[id] = [others[column] for column in columns[best]]
        return found
