"""Finds a broader concept for a concept: by its head noun, by WordNet, or by subsumption."""

from enum import StrEnum

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.senses import SenseChooser
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

_MOST_HYPERNYM_STEPS = 3
_LEAST_SHARED_DOCUMENTS = 4
_LEAST_REVERSE_SHARE = 0.25
"""A very common term subsumes nearly any rare one by accident."""


class Basis(StrEnum):
    """Why an edge is there."""

    HEAD_NOUN = "head noun"
    WORDNET = "WordNet"
    SUBSUMPTION = "subsumption"
    TOPIC = "topic"

    @property
    def is_a(self) -> bool:
        return self in (Basis.HEAD_NOUN, Basis.WORDNET)


def head_holds(term: int, head: int, names: list[str], senses: SenseChooser) -> bool:
    """A black hole is no hole, and New England no kind of England."""
    if names[head][0].isupper() and not names[head].isupper():
        return False
    sense = senses.sense(term)
    if sense is None:
        return True
    nouns = wordnet()
    above = {sense, *nouns.ancestors(sense)}
    meanings = [meaning.offset for meaning in senses.candidates(head)]
    # WordNet often files "motor neuron" beside "neuron" and not below it, so a shared parent will do.
    beside = {
        parent for meaning in meanings for parent in nouns.synset(meaning).parents if not nouns.is_upper_level(parent)
    }
    return not meanings or not above.isdisjoint([*meanings, *beside])


def hypernyms(sense: str, concept_of_sense: dict[str, int]) -> list[int]:
    """The concepts a little above a sense in WordNet, nearest first."""
    return [
        concept_of_sense[offset]
        for offset, steps in wordnet().ancestors(sense).items()
        if steps <= _MOST_HYPERNYM_STEPS and offset in concept_of_sense and not wordnet().is_upper_level(offset)
    ]


def subsumers(occurrences: csr_array, threshold: float) -> list[list[int]]:
    """For each column y, the columns x with P(x|y) >= threshold > P(y|x), the closest first.

    This is the hierarchy of Semantic HMC. A subsumer is always the more frequent, so it makes no cycles.
    """
    shared = (occurrences.T @ occurrences).tocoo()
    frequency: Array = shared.diagonal()
    narrow, broad, both = shared.row, shared.col, shared.data.astype(np.float64)
    holds = (both / frequency[narrow] >= threshold) & (both / frequency[broad] < threshold)
    holds &= (both >= _LEAST_SHARED_DOCUMENTS) & (both / frequency[broad] >= _LEAST_REVERSE_SHARE)
    narrow, broad, closeness = narrow[holds], broad[holds], (both / frequency[broad])[holds]
    found: list[list[int]] = [[] for _ in frequency]
    for at in np.lexsort((broad, -closeness)):
        found[narrow[at]].append(int(broad[at]))
    return found
