"""Names topics after the terms that best cover their documents."""

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.topics import Topic, membership
from loregraph.text.tokens import Array
from loregraph.text.vocabulary import Vocabulary

_CANDIDATES = 12
_SECOND_TERM_GAIN = 1.15
_LEAST_SUBTOPIC_FIT = 0.17
"""A subtopic that no name describes even this well is left out, and its documents go to its parent."""


class TopicNamer:
    """No term names two topics, so name the broad ones first."""

    def __init__(self, vocabulary: Vocabulary, index: csr_array, in_titles: csr_array) -> None:
        self._vocabulary, self._in_titles = vocabulary, in_titles
        # A document counts for a term by how near the term comes to being its main one.
        self._prominence = index.copy()
        self._prominence.data /= np.repeat(index.max(axis=1).toarray().ravel(), np.diff(index.indptr))
        self._prominence.data **= 0.5
        self._totals = self._prominence.sum(axis=0)
        self._taken: set[str] = set()

    def reserve(self, name: str) -> None:
        self._taken.add(name.casefold())

    def name(self, topic: Topic, is_top: bool) -> None:
        """Leaves the name empty if no free term fits."""
        names, keys = self._vocabulary.names, self._vocabulary.keys
        rows = self._prominence[topic.members]
        inside = rows.sum(axis=0)
        titled = (membership([topic], self._in_titles.shape[0]) @ self._in_titles).toarray()[0] / len(topic.members)
        quality = self._vocabulary.salience**0.15 * (1 + np.sqrt(titled))
        fits = _fit(inside, self._totals, len(topic.members))
        recurring = np.bincount(rows.indices, minlength=len(fits)) >= max(2, len(topic.members) / 8)
        scores = fits * quality * np.where(recurring, 1, 0.1)
        ranked = np.argsort(-scores, kind="stable")[: 5 * _CANDIDATES].tolist()
        free = [term for term in ranked if scores[term] and names[term].casefold() not in self._taken][:_CANDIDATES]
        if not free or not (is_top or (recurring[free[0]] and fits[free[0]] >= _LEAST_SUBTOPIC_FIT)):
            return
        first, columns = free[0], rows[:, free].toarray()
        covered = np.maximum(columns, columns[:, :1]).sum(axis=0)
        strays = self._totals[free] - inside[free] + self._totals[first] - inside[first]
        paired = _fit(covered, covered + strays, len(topic.members)) * np.sqrt(quality[free] * quality[first])
        paired[[bool(set(keys[term].split()) & set(keys[first].split())) for term in free]] = 0
        paired[~recurring[free]] = 0
        terms = [first]
        if paired.max() > _SECOND_TERM_GAIN * scores[first]:
            terms.append(free[int(paired.argmax())])
        topic.term = first if len(terms) == 1 else None
        topic.name = _capitalised(" and ".join(self._vocabulary.headings[term] for term in terms))
        for term in terms:
            self.reserve(names[term])


def _fit(inside: Array, everywhere: Array, size: int) -> Array:
    """The F-measure of a term as a query for the topic, with recall counting more."""
    return np.asarray(3 * inside / (2 * size + everywhere))


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name
