"""How unlike two concepts are, in several respects, each from 0 (alike) to 1."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.concepts import Concepts
from loregraph.text.grammar import grammar
from loregraph.text.matrices import ones_at, row_of_cells, unit_rows
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

NAMES = ("sentences", "neighbouring words", "lists", "hypernyms", "glosses", "modifiers", "documents", "form")


class PairFeatures:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts, labels, senses = concepts, concepts.labels, concepts.collection.senses
        keys = concepts.collection.vocabulary.keys
        modifiers = slice(1, None) if grammar(concepts.collection.vocabulary.language).head_first else slice(-1)
        # A phrase that WordNet lacks is a kind of its head.
        meanings = [
            label.sense or next(filter(None, map(senses.sense, concepts.collection.heads(label.terms[0]))), None)
            for label in labels
        ]
        self._profiles = [
            unit_rows(concepts.in_sentences.T.tocsr()),
            self._neighbouring_words(),
            self._lists(),
            _bags([sense, *wordnet().ancestors(sense)] if sense else () for sense in meanings),
            _bags(senses.gloss_terms(label.sense) if label.sense else () for label in labels),
            _bags(keys[label.terms[0]].split()[modifiers] for label in labels),
        ]
        self._forms = np.array([(concepts.is_name(at), " " in label.name) for at, label in enumerate(labels)], bool)

    def among(self, concepts: Array) -> Array:
        """Concepts by concepts by features."""
        alike = [(profile[concepts] @ profile[concepts].T).toarray() for profile in self._profiles]
        alike[0] = np.sqrt(alike[0])  # even close concepts share few of their sentences
        points, forms = self._concepts.points[concepts], self._forms[concepts]
        alike += [points @ points.T, (forms[:, None] == forms) @ np.array([0.7, 0.3])]
        features = (1 - np.stack(alike, axis=-1)).clip(0, 1).astype(np.float32)
        features[np.diag_indices(len(concepts))] = 0
        return np.asarray(features)

    def _neighbouring_words(self) -> csr_array:
        """The two words on each side, by their positive pointwise mutual information with the concept."""
        found, tokens = self._concepts.mentions, self._concepts.collection.tokens
        after = found.starts + found.lengths
        places = np.array([found.starts - 2, found.starts - 1, after, np.minimum(after + 1, len(tokens) - 1)])
        columns = 2 * tokens.form_ids[places] + np.array([[0], [0], [1], [1]])
        cells = (np.tile(found.phrases, 4), columns.ravel())
        shape = (len(self._concepts.labels), 2 * len(tokens.forms))
        counts = csr_array((np.ones(columns.size, np.float32), cells), shape=shape)
        expected = counts.sum(axis=1)[row_of_cells(counts)] * counts.sum(axis=0)[counts.indices] / max(columns.size, 1)
        counts.data = np.log(counts.data / expected).clip(0) * np.log1p(counts.data)
        return unit_rows(counts)

    def _lists(self) -> csr_array:
        """Each concept and those that stand beside it, with only a comma or a conjunction between."""
        pairs = self._concepts.by_term[np.array(self._concepts.collection.coordinated(commas=True))]
        cells, size = tuple(pairs[:, (pairs >= 0).all(axis=0)]), len(self._concepts.labels)
        beside = csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(size, size))
        return unit_rows((beside + beside.T + ones_at([[at] for at in range(size)], size)).sqrt().tocsr())


def _bags(rows: Iterable[Iterable[Hashable]]) -> csr_array:
    """Rows of length 1, in which rare members count most."""
    numbers: dict[Hashable, int] = {}
    numbered = [sorted({numbers.setdefault(member, len(numbers)) for member in row}) for row in rows]
    bags = ones_at(numbered, len(numbers))
    bags.data *= np.log((len(numbered) + 1) / np.bincount(bags.indices))[bags.indices].astype(np.float32)
    return unit_rows(bags)
