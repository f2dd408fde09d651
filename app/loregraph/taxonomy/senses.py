"""Chooses each term's WordNet sense by the company it keeps in the collection."""

import math

import numpy as np

from loregraph.text.tokens import Array
from loregraph.text.wordnet import Sense, wordnet


class SenseChooser:
    def __init__(self, names: list[str], keys: list[str], term_points: Array, english: bool) -> None:
        self._english = english
        self._names, self._keys, self._points = names, keys, term_points
        self._term_of = {key: term for term, key in enumerate(keys)}
        self._nouns = wordnet()
        self._chosen: dict[int, str | None] = {}
        self._terms_in: dict[str, list[int]] = {}

    def sense(self, term: int) -> str | None:
        """None where WordNet lacks the term, or the collection supports none of its several senses."""
        if term not in self._chosen:
            self._chosen[term] = self._choose(term)
        return self._chosen[term]

    def candidates(self, term: int) -> list[Sense]:
        if not self._english:
            return []
        name = self._names[term].replace("’", "'")
        senses = self._nouns.senses(name) or self._nouns.senses(self._keys[term])
        return [sense for sense in senses if self._capitals_agree(name, sense)]

    def _capitals_agree(self, name: str, sense: Sense) -> bool:
        """ "Newton" is not the unit, and "mercury" is not the planet."""
        spellings = [word for word in self._nouns.synset(sense.offset).words if word.lower() == name.lower()]
        if not spellings:
            return True
        if name.isupper():
            return name in spellings
        return any(word[0].isupper() == name[0].isupper() for word in spellings)

    def _choose(self, term: int) -> str | None:
        senses = self.candidates(term)
        if not senses:
            return None
        total = sum(sense.uses for sense in senses) + len(senses)
        support = [self._support(term, sense.offset) for sense in senses]
        scores = [
            found + 0.35 * math.sqrt((sense.uses + 1) / total) for found, sense in zip(support, senses, strict=True)
        ]
        best = int(np.argmax(scores))
        # An abbreviation or a surname that WordNet has once may well stand for something else here.
        doubtful = len(senses) > 1 or (self._names[term][0].isupper() and " " not in self._names[term])
        return None if doubtful and support[best] < 0.3 else senses[best].offset

    def _support(self, term: int, offset: str) -> float:
        """How close, in the collection, the terms are that WordNet puts around this sense."""
        nouns = self._nouns
        synset = nouns.synset(offset)
        near = [offset, *synset.parents, *synset.domains, *synset.wholes, *nouns.below(offset)[:80]]
        further = [above for parent in synset.parents for above in nouns.synset(parent).parents]
        further += [sibling for parent in synset.parents + synset.wholes for sibling in nouns.below(parent)[:40]]
        weights = {other: 0.7 for around in further for other in self._terms(around)}
        weights |= {other: 1.0 for around in near for other in self._terms(around)}
        weights.pop(term, None)
        if not weights:
            return 0
        closeness = (self._points[list(weights)] @ self._points[term]).clip(0) * list(weights.values())
        best = np.sort(closeness)[::-1][:4]
        return float(best @ np.array([0.5, 0.25, 0.15, 0.1])[: len(best)])

    def _terms(self, offset: str) -> list[int]:
        if offset not in self._terms_in:
            keys = (word.lower().replace("-", " ") for word in self._nouns.synset(offset).words)
            self._terms_in[offset] = [self._term_of[key] for key in keys if key in self._term_of]
        return self._terms_in[offset]
