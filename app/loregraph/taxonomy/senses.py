"""Chooses each term's WordNet sense by the company it keeps in the collection."""

import math
import re

import numpy as np

from loregraph.text.languages import ENGLISH
from loregraph.text.tokens import Array
from loregraph.text.vocabulary import Vocabulary
from loregraph.text.wordnet import Sense, wordnet
from loregraph.text.words import analyse_word

_WORD = re.compile(r"[a-z]{3,}")
_BEST_FOUR = np.array([0.4, 0.3, 0.2, 0.1])


class SenseChooser:
    def __init__(self, vocabulary: Vocabulary, term_of_key: dict[str, int], term_points: Array) -> None:
        self._english = vocabulary.language == ENGLISH
        self._names, self._keys, self._term_of, self._points = (
            vocabulary.names,
            vocabulary.keys,
            term_of_key,
            term_points,
        )
        self._nouns, self._concept_count = wordnet(), vocabulary.concept_count
        self._chosen: dict[int, str | None] = {}
        self._candidates: dict[int, list[Sense]] = {}
        self._terms_in: dict[str, list[int]] = {}
        self._kin: dict[str, list[int]] = {}

    def sense(self, term: int) -> str | None:
        """None where WordNet lacks the term, or the collection supports none of its several senses."""
        if term not in self._chosen:
            self._chosen[term] = self._choose(term)
        return self._chosen[term]

    def candidates(self, term: int) -> list[Sense]:
        if term not in self._candidates:
            name = self._names[term].replace("’", "'")
            senses = self._nouns.senses(name) or self._nouns.senses(self._keys[term]) if self._english else []
            self._candidates[term] = [sense for sense in senses if self._capitals_agree(name, sense)]
        return self._candidates[term]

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
        # An abbreviation or a surname that WordNet has once may well stand for something else here.
        doubtful = len(senses) > 1 or (self._names[term][0].isupper() and " " not in self._names[term])
        if not senses or not doubtful:
            return senses[0].offset if senses else None
        total = sum(sense.uses for sense in senses) + len(senses)
        support = [self._support(term, sense.offset) for sense in senses]
        scores = [
            found + 0.3 * math.sqrt((sense.uses + 1) / total) - 0.01 * rank
            for rank, (found, sense) in enumerate(zip(support, senses, strict=True))
        ]
        best = int(np.argmax(scores))
        return None if support[best] < 0.35 else senses[best].offset

    def _support(self, term: int, offset: str) -> float:
        """How close, in the collection, the terms are that WordNet puts around this sense."""
        synset = self._nouns.synset(offset)
        near = [offset, *synset.parents, *synset.domains, *synset.wholes, *self._nouns.below(offset)[:80]]
        weights = {other: 0.7 for above in synset.parents + synset.wholes for other in self._kin_through(above)}
        weights |= dict.fromkeys(self.gloss_terms(offset), 0.9)
        weights |= {other: 1.0 for around in near for other in self.terms_of(around)}
        weights.pop(term, None)
        others = np.fromiter(weights, int)
        # That a neighbour is one of the collection's concepts at all says a little.
        closeness = (self._points[others] @ self._points[term]).clip(0) + 0.15 * (others < self._concept_count)
        closeness *= list(weights.values())
        best = np.sort(closeness)[::-1][:4]
        return float(best @ _BEST_FOUR[: len(best)])

    def _kin_through(self, offset: str) -> list[int]:
        if offset not in self._kin:
            kin = self._nouns.synset(offset).parents + self._nouns.below(offset)[:40]
            self._kin[offset] = [term for other in kin for term in self.terms_of(other)]
        return self._kin[offset]

    def gloss_terms(self, offset: str) -> list[int]:
        keys = (analyse_word(word, ENGLISH).key for word in _WORD.findall(self._nouns.gloss(offset).lower()))
        return [self._term_of[key] for key in keys if key in self._term_of]

    def terms_of(self, offset: str) -> list[int]:
        """Those that are spelled like the synset's words."""
        if offset not in self._terms_in:
            keys = (word.lower().replace("-", " ") for word in self._nouns.synset(offset).words)
            self._terms_in[offset] = [self._term_of[key] for key in keys if key in self._term_of]
        return self._terms_in[offset]
