"""Finds the topic in which each concept is at home: the deepest that has much of its use, and whose name suits it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.topics import Topic, are_separate, membership
from loregraph.text.matrices import row_of_cells, unit
from loregraph.text.tokens import Array

_LEAST_SHARE = 0.35
_LEAST_SHARE_OF_SUBJECT = 0.4
_LEAST_LIKENESS = 0.65
_LEAST_WITH_NAME = 0.5
_LEAST_IN_ONE_PARAGRAPH = 0.35


@dataclass
class Home:
    path: list[str]
    """The topics from the top down to it."""
    share: float
    """Of the concept's use."""
    likeness: float
    """The cosine of the concept's documents with the topic's, or with those of its name if that is lower."""
    surprise: float
    """How unlikely so much use there is by chance, in nats."""


class Homes:
    """The matrices are concepts by topics."""

    def __init__(self, root: Topic, concepts: Concepts) -> None:
        self._paths, self._concepts = list(root.paths()), concepts
        topics, points = [path[-1] for path in self._paths], concepts.collection.points
        self.is_divided = are_separate(root.children, concepts.collection.use.vectors)
        self._column = {topic.id: at for at, topic in enumerate(topics)}
        self._named = {concepts.of_term.get(term): at for at, topic in enumerate(topics) for term in topic.terms}
        self._depths = np.array(list(map(len, self._paths)))
        weights, members = _weights_of_use(concepts), membership(topics, len(points))
        self._totals = np.maximum(weights.sum(axis=0), 1e-9)
        self._shares: Array = (members @ weights).toarray().T / self._totals[:, None]
        self._sizes = members @ weights.sum(axis=1) / max(self._totals.sum(), 1e-9)
        self._likeness = concepts.points @ unit(members @ (points - points.mean(axis=0))).T
        with_name, paragraphs = np.ones_like(self._shares), concepts.in_paragraphs.tocsc()
        paragraph_counts = paragraphs.sum(axis=0)
        for at, topic in enumerate(topics):
            if names := [concepts.of_term[term] for term in topic.terms if term in concepts.of_term]:
                like_name = (concepts.points @ concepts.points[names].T).max(axis=1)
                self._likeness[:, at] = np.minimum(self._likeness[:, at], like_name)
            if not topic.is_field:
                with_name[:, at] = (concepts.counts[:, names].sum(axis=1) > 0) @ weights / self._totals
            if names and self._depths[at] > 1 and all(map(concepts.is_particular, names)):
                # Items on Freud tell of Erikson too, but seldom in one breath.
                together = (paragraphs[:, names].sum(axis=1) > 0) @ paragraphs
                with_name[:, at] *= together >= _LEAST_IN_ONE_PARAGRAPH * paragraph_counts
        is_apt = (self._shares >= _LEAST_SHARE) & (self._likeness >= _LEAST_LIKENESS) & (with_name >= _LEAST_WITH_NAME)
        is_subject = (self._depths == 1) & self.is_divided
        self._may_be_home = np.where(is_subject, self._shares >= _LEAST_SHARE_OF_SUBJECT, is_apt)

    def share(self, concept: int, topic: str) -> float:
        return float(self._shares[concept, self._column[topic]])

    def of(self, concept: int) -> Home | None:
        """None for a term that is spread over all subjects: a word of the genre, not a subject."""
        shares, may_be_home = self._shares[concept], self._may_be_home[concept]
        if not may_be_home.any() and concept not in self._named:
            return None
        at = self._named.get(concept, int(np.argmax(may_be_home * (self._depths + shares / 2))))
        share, size = min(float(shares[at]), 1.0), float(np.clip(self._sizes[at], 1e-9, 0.999))
        divergence = (rel_entr(share, size) + rel_entr(1 - share, 1 - size)) * (share > size)
        # There are many small topics, so that some will have a rare term's few uses by accident.
        surprise = float(self._totals[concept] * divergence + np.log(size))
        return Home([topic.id for topic in self._paths[at]], share, float(self._likeness[concept, at]), surprise)


def _weights_of_use(concepts: Concepts) -> csr_array:
    """Documents by concepts. Mentions in passing count a little, so that one stray document does not settle it."""
    weights: csr_array = concepts.counts.sqrt() + 0.5 * concepts.mentioned
    # A thread that keeps saying something is still one witness.
    voices = concepts.collection.voices[row_of_cells(weights)].astype(np.int64)
    _, heard, times = np.unique(voices * weights.shape[1] + weights.indices, return_inverse=True, return_counts=True)
    weights.data /= times[heard] ** 0.8
    return weights
