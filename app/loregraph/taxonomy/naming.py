"""Names topics after the concepts that best cover their documents."""

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.topics import Topic
from loregraph.text.grammar import grammar
from loregraph.text.matrices import row_of_cells
from loregraph.text.tokens import Array

_CANDIDATES = 12
_SECOND_TERM_GAIN = 1.2
_LEAST_SUBTOPIC_FIT = 0.25
"""A subtopic that no name describes even this well is left out, and its documents go to its parent."""
_LEAST_COVER = 0.3


class TopicNamer:
    """No term names two topics, so name the broad ones first."""

    def __init__(self, concepts: Concepts) -> None:
        collection = concepts.collection
        self._vocabulary = vocabulary = collection.vocabulary
        size = len(vocabulary.keys)
        own_term = np.arange(size)
        self._headings = list(vocabulary.headings)
        self._quality = vocabulary.salience.astype(np.float64) ** 0.12 * 0.3
        for at, label in enumerate(concepts.labels):
            own_term[label.terms] = own = label.terms[0]
            named = [term for term in label.terms if vocabulary.names[term] == label.name]
            self._headings[own] = vocabulary.headings[named[0]] if named else label.name
            self._quality[own] = vocabulary.salience[label.terms].max() ** 0.12 * (0.8 if concepts.is_name(at) else 1)
        self._is_concept = np.isin(np.arange(size), [label.terms[0] for label in concepts.labels])
        with_synonyms = csr_array((np.ones(size, np.float32), own_term, np.arange(size + 1)), shape=(size, size))
        self._in_titles = (collection.use.in_titles(collection.tokens) @ with_synonyms).sign()
        # A document counts for a term by how near the term comes to being its main one.
        self._prominence = index = collection.use.index @ with_synonyms
        index.data = np.sqrt(index.data / index.max(axis=1).toarray().ravel()[row_of_cells(index)])
        self._totals = index.sum(axis=0)
        self._taken: set[str] = set()
        self._terms_of: dict[Topic, list[int]] = {}

    def reserve(self, name: str) -> None:
        self._taken.add(name.casefold())

    def release(self, topic: Topic) -> None:
        self._taken -= {self._headings[term].casefold() for term in self._terms_of.pop(topic)}
        topic.name, topic.term = "", None

    def name(self, topic: Topic, is_top: bool) -> None:
        """Leaves the name empty if no free term fits."""
        keys, size = self._vocabulary.keys, len(topic.members)
        rows = self._prominence[topic.members]
        inside = rows.sum(axis=0)
        quality = self._quality * (1 + np.sqrt(self._in_titles[topic.members].sum(axis=0) / size))
        fits = _fit(inside, self._totals, size)
        recurring = np.bincount(rows.indices, minlength=len(fits)) >= max(2, size / 8)
        scores = fits * quality * np.where(recurring & self._is_concept, 1, 0.1 * is_top)
        used = np.flatnonzero(scores)
        ranked = used[np.argsort(-scores[used], kind="stable")][: 5 * _CANDIDATES].tolist()
        free = [term for term in ranked if not self._is_taken(term)][:_CANDIDATES]
        if not free:
            return
        first, columns = free[0], rows[:, free].toarray()
        covered = np.maximum(columns, columns[:, :1]).sum(axis=0)
        strays = self._totals[free] - inside[free] + self._totals[first] - inside[first]
        paired_fits = _fit(covered, covered + strays, size)
        paired = paired_fits * np.sqrt(quality[free] * quality[first]) * recurring[free]
        paired[[bool(set(keys[term].split()) & set(keys[first].split())) for term in free]] = 0
        terms, fit = [first], fits[first]
        if paired.max() > _SECOND_TERM_GAIN * scores[first]:
            terms, fit = [first, free[int(paired.argmax())]], paired_fits[paired.argmax()] / _SECOND_TERM_GAIN
        if is_top or fit >= _LEAST_SUBTOPIC_FIT:
            conjunction = grammar(self._vocabulary.language).conjunctions[0]
            topic.name = capitalised(f" {conjunction} ".join(self._headings[term] for term in terms))
            topic.term, self._terms_of[topic] = first if len(terms) == 1 else None, terms
            self._taken.update(self._headings[term].casefold() for term in terms)

    def _is_taken(self, term: int) -> bool:
        return not self._taken.isdisjoint((self._headings[term].casefold(), self._vocabulary.names[term].casefold()))

    def covers(self, topic: Topic, subtopic: Topic) -> bool:
        """Whether the topic's name holds for the subtopic's documents too."""
        if topic not in self._terms_of:
            return True
        prominence = self._prominence[subtopic.members][:, self._terms_of[topic]].toarray().max(axis=1)
        return bool(prominence.mean() >= _LEAST_COVER)


def _fit(inside: Array, everywhere: Array, size: int) -> Array:
    """The F-measure of a term as a query for the topic, with recall counting more."""
    return np.asarray(3 * inside / (2 * size + everywhere))


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name
