"""Finds what the members of a cluster all are, in WordNet and in the texts' own patterns."""

from collections import defaultdict
from dataclasses import dataclass, field

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.scheme import Basis, Label
from loregraph.taxonomy.statements import Statements
from loregraph.text.lexical_kinds import is_general
from loregraph.text.wordnet import wordnet

LEAST_MEMBERS = 3
_MOST_STEPS = 3
_LEAST_SHARE = 0.2
_MOST_KINDS = 350
_MOST_SENSES = 1
_LONGEST_NAME = 5


@dataclass
class GroupName:
    name: str
    sense: str | None
    members: dict[str, Basis] = field(default_factory=dict)
    """The labels that it holds for, and on whose word."""
    score: float = 0


class GroupNamer:
    def __init__(self, concepts: Concepts, statements: Statements) -> None:
        self._concepts, self._collection = concepts, concepts.collection
        self._stated: dict[str, list[int]] = defaultdict(list)
        for concept, broader in statements.counts:
            if statements.likelihood(concept, broader) >= 0.45 and self._may_name(broader):
                self._stated[concepts.labels[concept].id].append(broader)
        self._names: dict[str, str | None] = {}

    def name(self, members: list[Label]) -> GroupName | None:
        """The most specific name that holds for enough of them."""
        vocabulary, found = self._collection.vocabulary, dict[str, GroupName]()
        for label in members:
            meanings = self._collection.senses.candidates(label.terms[0]) if label.terms else []
            most_steps = _MOST_STEPS if len(meanings) <= 3 or label.sense == meanings[0].offset else 0
            for sense, steps in wordnet().ancestors(label.sense).items() if label.sense else ():
                if steps <= most_steps and (named := self._name_of(sense)):
                    group = found.setdefault(named, GroupName(named, sense))
                    group.members[label.id] = Basis.WORDNET
                    group.score += 1 - 0.15 * steps
            for term in self._stated.get(label.id, ()):
                name = vocabulary.names[term]
                group = found.setdefault(name, GroupName(name, self._collection.senses.sense(term)))
                group.members.setdefault(label.id, Basis.PATTERN)
                group.score += 0.7
        enough = max(LEAST_MEMBERS, _LEAST_SHARE * len(members))
        return max((g for g in found.values() if len(g.members) >= enough), key=lambda g: g.score, default=None)

    def _may_name(self, term: int) -> bool:
        """Not "factor", "thing" or "process", of which texts say that anything is one."""
        senses = self._collection.senses.candidates(term)
        return self._collection.vocabulary.salience[term] > 0.002 and not any(
            is_general(s.offset, _MOST_KINDS) for s in senses[:2]
        )

    def _name_of(self, sense: str) -> str | None:
        """The synset's word that the collection uses most in this sense, or one made of its words."""
        if sense not in self._names:
            collection, words = self._collection, wordnet().synset(sense).words
            senses, self._names[sense] = collection.senses, None
            used = [term for term in senses.terms_of(sense) if senses.sense(term) == sense]
            if is_general(sense, _MOST_KINDS):
                return None
            if used:
                term = max(used, key=collection.uses.__getitem__)
                if len(senses.candidates(term)) > _MOST_SENSES and term not in self._concepts.of_term:
                    return None  # "rate" or "region" would say nothing
                self._names[sense] = collection.vocabulary.names[term]
            elif (
                1 < len(parts := words[0].lower().split()) <= _LONGEST_NAME
                and {parts[0], parts[-1]} & collection.term_of_key.keys()
            ):
                self._names[sense] = words[0]
        return self._names[sense]
