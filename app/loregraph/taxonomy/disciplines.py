"""Tells which academic subject a cluster's terms point to, with ontology/wordnet/disciplines.toml."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.knowledge import knowledge_path
from loregraph.taxonomy.senses import SenseChooser
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

_VOTING_TERMS = 300
_NAMING_VOTES = 6
"""A text that says "sociologist" is far better evidence than one that uses a term of the field."""
_LEAST_SHARE = 0.07
_SECOND_NAME_SHARE = 0.4


class Discipline(NamedTuple):
    name: str
    sense: str


class Disciplines:
    def __init__(self, keys: list[str], senses: SenseChooser) -> None:
        self._keys, self._senses = keys, senses
        table = _table()
        rows = list(table.values())
        self._all = [Discipline(name, _offset(row["domains"][0])) for name, row in table.items()]
        self._stems = [tuple(row["stems"]) for row in rows]
        self._domains = {_offset(sense): at for at, row in enumerate(rows) for sense in row["domains"]}
        self._kinds = {_offset(sense): at for at, row in enumerate(rows) for sense in row["kinds"]} | self._domains

    def of_clusters(self, centroids: csr_array) -> list[list[Discipline]]:
        """None, one or two for each cluster."""
        votes = np.array([self._votes(centroids[[row]].toarray()[0]) for row in range(centroids.shape[0])])
        # Biology speaks of molecules and astronomy of light, but less than chemistry and physics do.
        scores = votes * (votes / np.maximum(votes.max(axis=0), 1e-9)) ** 0.5
        chosen = []
        for own, shares in zip(scores, votes, strict=True):
            first, second = np.argsort(-own, kind="stable")[:2]
            names = [first] if shares[first] >= _LEAST_SHARE else []
            leads_here = shares[second] == votes[:, second].max() and shares[second] >= _LEAST_SHARE
            if names and leads_here and own[second] >= _SECOND_NAME_SHARE * own[first]:
                names += [second] if not self._overlap(first, second) else []
            chosen.append([self._all[at] for at in names])
        return chosen

    def _overlap(self, first: int, second: int) -> bool:
        """Whether one is a branch of the other, as anatomy is of biology."""
        a, b = self._all[first].sense, self._all[second].sense
        return a in wordnet().ancestors(b) or b in wordnet().ancestors(a)

    def _votes(self, centroid: Array) -> Array:
        votes = np.zeros(len(self._all))
        terms = np.argsort(-centroid, kind="stable")[: min(_VOTING_TERMS, np.count_nonzero(centroid))]
        for term in terms.tolist():
            if named := [at for at, stems in enumerate(self._stems) if self._keys[term].startswith(stems)]:
                votes[named] += centroid[term] * (1 if " " in self._keys[term] else _NAMING_VOTES)
            elif (sense := self._senses.sense(term)) and (field := self._field_of(sense)) is not None:
                votes[field] += centroid[term]
        return np.asarray(votes / max(centroid[terms].sum(), 1e-9))

    def _field_of(self, sense: str) -> int | None:
        nouns = wordnet()
        for offset, steps in {sense: 0, **nouns.ancestors(sense)}.items():
            if offset in self._kinds:
                return self._kinds[offset]
            # Higher up, a domain says little: WordNet files all of "cognitive process" under psychology.
            for domain in nouns.synset(offset).domains if steps < 2 else []:
                for field in (domain, *nouns.ancestors(domain)):
                    if field in self._domains:
                        return self._domains[field]
        return None


def names_disciplines(name: str) -> bool:
    return all(part.capitalize() in _table() for part in name.split(" and "))


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(knowledge_path("ontology/wordnet/disciplines.toml").read_text("utf-8"))


def _offset(sense: str) -> str:
    lemma, _, number = sense.rpartition(".")
    return wordnet().senses(lemma)[int(number) - 1].offset
