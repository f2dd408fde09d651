"""Finds the topic in which each concept is at home: the one that has most of its use."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.topics import Topic, are_separate, membership
from loregraph.text.matrices import row_of_cells, unit
from loregraph.text.tokens import Array

_HOME_SHARE = 0.35
_LEAST_WITH_NAME = 0.55
_LEAST_LIKENESS = 0.6
_LEAST_TOP_SHARE = 0.5


@dataclass
class Home:
    path: list[str]
    """The topics from the top down to the deepest that has most of the concept's use."""
    share: float
    """Of that use, in the deepest."""
    surprise: float
    """How unlikely so much use there is by chance, in nats."""


class Homes:
    def __init__(self, root: Topic, concepts: Concepts) -> None:
        self._paths = list(root.paths())
        # Mentions in passing count a little, so that one stray document does not settle it.
        weights = concepts.counts.sqrt() + 0.5 * concepts.mentioned
        # A thread that keeps saying something is still one witness.
        voices = concepts.collection.voices[row_of_cells(weights)].astype(np.int64)
        _, heard, times = np.unique(
            voices * weights.shape[1] + weights.indices, return_inverse=True, return_counts=True
        )
        weights.data /= times[heard] ** 0.8
        members = membership([path[-1] for path in self._paths], weights.shape[0])
        points = concepts.collection.points
        self._likeness = concepts.points @ unit(members @ (points - points.mean(axis=0))).T
        self._with_name = np.ones((len(concepts.labels), len(self._paths)), np.float32)
        """Of each concept's documents, the share that mention each topic's name."""
        for at, path in enumerate(self._paths):
            if not path[-1].is_field:
                names = [concepts.of_term[term] for term in path[-1].terms if term in concepts.of_term]
                self._with_name[:, at] = (concepts.mentioned[:, names].sum(axis=1) > 0) @ weights
        self._totals = np.maximum(weights.sum(axis=0), 1e-9)
        self._shares: Array = (members @ weights).toarray().T / self._totals[:, None]
        self._with_name[:, [not path[-1].is_field for path in self._paths]] /= self._totals[:, None]
        self._named = {concepts.of_term.get(term): at for at, path in enumerate(self._paths) for term in path[-1].terms}
        self._sizes = members @ weights.sum(axis=1) / self._totals.sum()
        self._depths = np.array(list(map(len, self._paths)))
        self._column = {path[-1].id: at for at, path in enumerate(self._paths)}
        self.is_divided = are_separate(root.children, concepts.collection.use.vectors)

    def share(self, concept: int, topic: str) -> float:
        return float(self._shares[concept, self._column[topic]])

    def of(self, concept: int) -> Home | None:
        """None for a term that is spread over all subjects: a word of the genre, not a subject."""
        shares = self._shares[concept]
        is_below = (shares >= _HOME_SHARE) & (self._likeness[concept] >= _LEAST_LIKENESS)
        is_home = np.where(self._depths == 1, shares >= _LEAST_TOP_SHARE, is_below)
        is_home &= (self._with_name[concept] >= _LEAST_WITH_NAME) | ((self._depths == 1) & self.is_divided)
        if not is_home.any() and concept not in self._named:
            return None
        at = self._named.get(concept, int(np.argmax(is_home * (self._depths + shares / 2))))
        share, size = min(float(shares[at]), 1.0), min(float(self._sizes[at]), 0.999)
        divergence = (rel_entr(share, size) + rel_entr(1 - share, 1 - size)) * (share > size)
        # There are many small topics, so that some will have a rare term's few uses by accident.
        surprise = self._totals[concept] * divergence + np.log(size)
        return Home([topic.id for topic in self._paths[at]], share, float(surprise))
