"""Each term's possible parents, with the features of every pair."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.lists.clues import REVERSED, Clues, Feature, Source
from loregraph.taxonomy.lists.meanings import Meanings
from loregraph.taxonomy.lists.similarity import dot_products, nearest, profile_vectors, unit_vectors
from loregraph.taxonomy.lists.wording import Phrase, Wording
from loregraph.text.languages import ENGLISH
from loregraph.text.matrices import row_of_cells, strongest
from loregraph.text.tokens import Array

Embed = Callable[[Sequence[str]], Array]

ROOT = 0
"""The root's position. A list without one has an empty name there."""

_BROADEST = 10
"""So many terms, those with the most signs of children, are candidates for every term."""
_SIGNS_OF_A_CHILD = [(Source.HEAD_NOUN, "nearest"), (Source.WORDNET, "nearest")]
_MOST_DEFINED = 3000
"""A definition takes several times as long to embed as a term, so longer lists do without."""


@dataclass
class Candidates:
    """Pairs in order of child, then parent. Every term but the root has at least one: the root."""

    size: int
    children: Array
    parents: Array
    features: dict[Feature, Array]
    neighbours: dict[Source, csr_array]

    def best_of_child(self, values: Array) -> Array:
        return self._per_child(np.maximum, values)

    def sum_of_child(self, values: Array) -> Array:
        return self._per_child(np.add, values)

    def _per_child(self, operation: np.ufunc, values: Array) -> Array:
        starts = np.searchsorted(self.children, np.arange(1, self.size))
        return np.asarray(operation.reduceat(values, starts)[self.children - 1])

    def matrix(self, values: Array) -> csr_array:
        return csr_array((values, (self.children, self.parents)), shape=(self.size, self.size))

    def cells(self, matrix: csr_array) -> Array:
        matrix.sort_indices()
        return np.asarray(matrix[self.children, self.parents], np.float32)


def find_candidates(
    names: Sequence[str], language: str, embed: Embed | None, clues: Clues, unknown: Container[int] = ()
) -> Candidates:
    """`clues` holds what is known already, and is added to. There must be a term besides the root."""
    wording, size = Wording(names, language), len(names)
    wording.add_clues(clues)
    profiles = [_spelling(phrase) for phrase in wording.phrases]
    meanings = Meanings(wording, unknown) if language == ENGLISH else None
    if meanings:
        meanings.add_clues(clues)
        for term, profile in enumerate(profiles):
            profile.update(meanings.profile(term))
    links = {feature: _matrix(pairs, size) for feature, pairs in clues.strengths.items()}
    spaces = {Source.SIMILARITY: profile_vectors(profiles)}
    breadth = _breadth(wording.phrases, links)
    if embed:
        points = _embedded(names, embed, meanings)
        centre = points.mean(axis=0)
        breadth["near the root"] = points @ (points[ROOT] if names[ROOT] else centre)
        spaces[Source.EMBEDDING] = unit_vectors(points - centre / 2)  # what all terms share tells none apart
    neighbours = {source: nearest(vectors) for source, vectors in spaces.items()}

    found = Candidates(size, *_pairs(links, list(neighbours.values()), size), {}, neighbours)
    children, parents, below_root = found.children, found.parents, found.parents != ROOT
    # That a sense has a parent in the list speaks for that sense, so a weak link counts for more than its share.
    features = {feature: np.sqrt(found.cells(matrix)) for feature, matrix in links.items()}
    for source, name in features:
        if source == Source.WORDS_IN_WORDNET:
            features[source, name] *= below_root  # every term is of the root's kind, so that is no news
    if (hypernym := features.get((Source.WORDNET, "nearest"))) is not None:
        # WordNet has cheese right under both food and dairy products. The root gives way.
        hypernym *= np.where(below_root, 1, 1 - found.best_of_child(hypernym * below_root))
    features[Source.TOP, "root"] = ~below_root
    heads = np.unique([phrase.cores[-1][-1] for phrase in wording.phrases], return_inverse=True)[1]
    is_head = features.get((Source.HEAD_NOUN, "nearest"), 0) + features.get((Source.HEAD_NOUN, "further"), 0)
    features[Source.HEAD_NOUN, "sibling"] = (heads[children] == heads[parents]) & (is_head == 0)
    features[Source.GENERALITY, "longer form"] = _holds_all_words(wording.phrases, children, parents) & below_root
    for source, vectors in spaces.items():
        closeness = dot_products(vectors, children, parents).clip(0) * below_root
        features[source, "closeness"] = np.sqrt(closeness)
        features[source, "closest"] = (closeness / (found.best_of_child(closeness) + 1e-6)) ** 2
    for name, trait in breadth.items():
        features[Source.GENERALITY, name] = (trait[parents] - trait[children]) * below_root
    found.features = {feature: values.astype(np.float32) for feature, values in features.items()}
    return found


def _spelling(phrase: Phrase) -> Counter[str]:
    pieces = {f"#{stem[at : at + 5]}": 0.25 for stem in phrase.stems for at in range(len(stem) - 4)}
    return Counter(pieces | dict.fromkeys(phrase.stems, 1))


def _embedded(names: Sequence[str], embed: Embed, meanings: Meanings | None) -> Array:
    """A definition tells the model which sense is meant, and what a rare word is."""
    points = embed(names)
    if meanings and len(names) <= _MOST_DEFINED:
        definitions = {term: text for term in range(len(names)) if (text := meanings.definition(term))}
        points[list(definitions)] += 0.7 * embed(list(definitions.values()))
    return unit_vectors(points)


def _holds_all_words(phrases: list[Phrase], children: Array, parents: Array) -> Array:
    """ "Music theory" is no parent of "music", though "music and dance" may be."""
    words = profile_vectors([dict.fromkeys(phrase.words, 1) for phrase in phrases]).sign()
    gathers = np.array([bool(phrase.members) for phrase in phrases])
    return np.asarray((dot_products(words, children, parents) == np.diff(words.indptr)[children]) & ~gathers[parents])


def _matrix(pairs: dict[tuple[int, int], float], size: int) -> csr_array:
    return csr_array((list(pairs.values()), np.array(list(pairs)).T), shape=(size, size), dtype=np.float32)


def _pairs(links: dict[Feature, csr_array], neighbours: list[csr_array], size: int) -> tuple[Array, Array]:
    """Terms with a clue, neighbours and their likely parents, the broadest terms, and the root."""
    nothing = csr_array((size, size), dtype=np.float32)
    signs = sum((links.get(feature, nothing) for feature in _SIGNS_OF_A_CHILD), nothing)
    clued = sum((matrix for (_, name), matrix in links.items() if name != REVERSED), nothing)
    near = sum(neighbours, nothing)
    possible = clued + near + strongest(near @ signs, _BROADEST)
    offspring = signs.sum(axis=0)
    broadest = np.argsort(-offspring, kind="stable")[:_BROADEST]
    everywhere = np.arange(size)[:, None] * size + np.append(broadest[offspring[broadest] > 0], ROOT)
    cells = np.unique(np.append(row_of_cells(possible).astype(np.int64) * size + possible.indices, everywhere))
    children, parents = np.divmod(cells, size)
    kept = (children != parents) & (children != ROOT)
    return children[kept], parents[kept]


def _breadth(phrases: list[Phrase], links: dict[Feature, csr_array]) -> dict[str, Array]:
    """What makes a term look broad."""
    signs = {feature[0]: links[feature] for feature in _SIGNS_OF_A_CHILD if feature in links}
    breadth = {f"children by {source}": np.log1p(matrix.sum(axis=0)) for source, matrix in signs.items()}
    return breadth | {"undivided": np.array([len(phrase.cores) == 1 for phrase in phrases], np.float32)}
