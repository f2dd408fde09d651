"""Finds the topic in which each concept is at home: the one that has most of its use."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from loregraph.taxonomy.topics import Topic, membership
from loregraph.text.tokens import Array

_HOME_SHARE = 0.55
_LEAST_TOP_SHARE = 0.4
_DIVIDED = 0.75


@dataclass
class Home:
    path: list[str]
    """The topics from the top down to the deepest that has most of the concept's use."""
    share: float
    """Of that use, in the deepest."""
    surprise: float
    """How unlikely so much use there is by chance, in nats."""


class Homes:
    def __init__(self, root: Topic, counts: csr_array) -> None:
        """`counts` are of mentions, documents by concepts."""
        self._paths = list(root.paths())
        weights = counts.sqrt()
        members = membership([path[-1] for path in self._paths], counts.shape[0])
        self._totals = np.maximum(weights.sum(axis=0), 1e-9)
        self._shares: Array = (members @ weights).toarray().T / self._totals[:, None]
        self._sizes = members @ weights.sum(axis=1) / self._totals.sum()
        self._depths = np.array(list(map(len, self._paths)))
        self._column = {path[-1].id: at for at, path in enumerate(self._paths)}
        in_best = self._shares[:, self._depths == 1].max(axis=1, initial=0)
        self.is_divided = bool(in_best @ self._totals >= _DIVIDED * self._totals.sum())
        """Whether the top topics are separate subjects, in which one word may mean different things."""

    def share(self, concept: int, topic: str) -> float:
        return float(self._shares[concept, self._column[topic]])

    def of(self, concept: int) -> Home | None:
        """None for a term that is spread over all subjects: a word of the genre, not a subject."""
        shares = self._shares[concept]
        is_home = shares >= np.where(self._depths == 1, _LEAST_TOP_SHARE, _HOME_SHARE)
        if not is_home.any():
            return None
        at = int(np.argmax(is_home * (self._depths + shares / 2)))
        share, size = min(float(shares[at]), 1.0), min(float(self._sizes[at]), 0.999)
        divergence = (rel_entr(share, size) + rel_entr(1 - share, 1 - size)) * (share > size)
        # There are many small topics, so that some will have a rare term's few uses by accident.
        surprise = self._totals[concept] * divergence + np.log(size)
        return Home([topic.id for topic in self._paths[at]], share, float(surprise))
