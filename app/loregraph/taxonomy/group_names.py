"""Finds what the members of a cluster all are, in WordNet and in the texts' own patterns."""

from collections import defaultdict
from dataclasses import dataclass, field

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.kinds import KindFinder
from loregraph.taxonomy.scheme import Basis, Label
from loregraph.text.wordnet import wordnet

LEAST_MEMBERS = 3
_MOST_STEPS = 3
_LEAST_SHARE = 0.4
_LEAST_DEPTH = 5
_LONGEST_NAME = 5


@dataclass
class GroupName:
    name: str
    sense: str | None
    term: int | None
    members: dict[str, Basis] = field(default_factory=dict)
    """The labels that it holds for, and on whose word."""
    score: float = 0


class GroupNamer:
    def __init__(self, concepts: Concepts, kinds: KindFinder) -> None:
        self._concepts, self._collection = concepts, concepts.collection
        self._stated: dict[str, list[int]] = defaultdict(list)
        for (concept, broader), count in kinds.stated.items():
            if self._may_name(broader) and (count > 1) + kinds.plausibility(concept, broader) >= 0.5:
                self._stated[concepts.labels[concept].id].append(broader)
        self._names: dict[str, tuple[str, int | None] | None] = {}

    def name(self, members: list[Label]) -> GroupName | None:
        """The most specific name that holds for enough of them."""
        vocabulary, found = self._collection.vocabulary, dict[str, GroupName]()
        for label in members:
            for sense, steps in wordnet().ancestors(label.sense).items() if label.sense else ():
                if steps <= _MOST_STEPS and (named := self._name_of(sense)):
                    group = found.setdefault(named[0], GroupName(named[0], sense, named[1]))
                    group.members[label.id] = Basis.WORDNET
                    group.score += 1 - 0.15 * steps
            for term in self._stated.get(label.id, ()):
                name = vocabulary.names[term]
                group = found.setdefault(name, GroupName(name, self._collection.senses.sense(term), term))
                group.members.setdefault(label.id, Basis.PATTERN)
                group.score += 0.7
        enough = max(LEAST_MEMBERS, _LEAST_SHARE * len(members))
        return max((g for g in found.values() if len(g.members) >= enough), key=lambda g: g.score, default=None)

    def _may_name(self, term: int) -> bool:
        """Not "factor", "thing" or "process", of which texts say that anything is one."""
        senses = self._collection.senses.candidates(term)
        return self._collection.vocabulary.salience[term] > 0.002 and all(_is_specific(s.offset) for s in senses[:1])

    def _name_of(self, sense: str) -> tuple[str, int | None] | None:
        """The synset's word that the collection uses most in this sense, with its term; or one made of its words."""
        if sense not in self._names:
            collection, words = self._collection, wordnet().synset(sense).words
            senses, self._names[sense] = collection.senses, None
            used = [term for term in senses.terms_of(sense) if senses.sense(term) == sense]
            if not _is_specific(sense):
                return None
            if used:
                term = max(used, key=collection.uses.__getitem__)
                self._names[sense] = collection.vocabulary.names[term], term
            elif 1 < len(parts := words[0].lower().split()) <= _LONGEST_NAME and parts[-1] in collection.term_of_key:
                self._names[sense] = words[0], None
        return self._names[sense]


def _is_specific(sense: str) -> bool:
    nouns = wordnet()
    return not nouns.is_upper_level(sense) and max(nouns.ancestors(sense).values()) >= _LEAST_DEPTH
