"""Names topics as a subject index would: by what their documents announce in titles and openings."""

from functools import cached_property
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.topics import Topic
from loregraph.text.grammar import grammar
from loregraph.text.lexical_kinds import Category, fields_of_study
from loregraph.text.matrices import row_of_cells, unit
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

_CANDIDATES = 40
_OPENING = 120
"""Tokens."""
_THINGS_AND_PEOPLE = (Category.ARTIFACT, Category.PERSON)
_LEAST_COVER = 0.45
_LEAST_TOP_COVER = 0.15
_LEAST_OWN = 0.2
"""Of a name's use, what must be within a subtopic."""
_CENTRAL = 0.6
_SECOND_NAME_LAG = 1.2


class TopicNamer:
    """No term names two topics, so name the broad ones first."""

    def __init__(self, concepts: Concepts) -> None:
        self._collection = collection = concepts.collection
        self._vocabulary, use, tokens = collection.vocabulary, collection.use, collection.tokens
        self._label_of = {label.terms[0]: label for label in concepts.labels}
        self._particular = {label.terms[0] for at, label in enumerate(concepts.labels) if concepts.is_particular(at)}
        self._is_name = {label.terms[0] for at, label in enumerate(concepts.labels) if concepts.is_name(at)}
        size = len(self._vocabulary.keys)
        self._own_term = own_term = np.arange(size)
        for own, label in self._label_of.items():
            own_term[label.terms] = own
        with_synonyms = csr_array(
            (self._vocabulary.indexed.astype(np.float32), own_term, np.arange(size + 1)), shape=(size, size)
        )
        early = (
            use.index_mentions.starts - tokens.starts[1::2][tokens.document_of(use.index_mentions.starts)] < _OPENING
        )
        self._mentioned = (use.vectors @ with_synonyms).sign()
        self._in_titles = (use.in_titles(tokens) @ with_synonyms).sign()
        self._in_openings = (use.index_mentions.where(early).counts(tokens, size) @ with_synonyms).sign()
        # A document counts for a term by how near the term comes to being its main one.
        self._prominence = index = use.index @ with_synonyms
        index.data = np.sqrt(index.data / index.max(axis=1).toarray().ravel()[row_of_cells(index)])
        self._totals = index.sum(axis=0) + 0.01
        self._mentions = self._mentioned.sum(axis=0)
        self._confined: dict[int, set[str]] = {}
        self._taken: set[str] = set()

    def reserve(self, name: str) -> None:
        self._taken.add(name.casefold())

    def confine(self, former_ancestors: dict[int, set[str]]) -> None:
        """A former concept may name a new topic only within a topic that it was under."""
        self._confined = former_ancestors

    def release(self, topic: Topic) -> None:
        self._taken -= {self._heading(term).casefold() for term in topic.terms}
        topic.name, topic.terms, topic.is_field = "", [], False

    def best_term(self, topic: Topic) -> int | None:
        return next(iter(self._ranked(topic, is_top=True)[0]), None)

    def aptness(self, topic: Topic) -> float:
        """How much its documents are about the best name for it, from 0 to 1."""
        term = self.best_term(topic)
        return (
            0
            if term is None
            else 1
            if self._is_field(term)
            else float(self._prominence[topic.members][:, [term]].mean())
        )

    def includes(self, topic: Topic, subtopic: Topic) -> bool:
        """Whether the subtopic's documents use the topic's name far more than others do."""
        uses = self._prominence[:, topic.terms].max(axis=1).toarray().ravel()
        return bool(uses[subtopic.members].mean() >= 0.35 + uses.mean())

    def heads(self, terms: list[int]) -> list[int]:
        """The terms that a name is a kind of."""
        found = self._collection.heads(terms[0]) if len(terms) == 1 else []
        return [int(self._own_term[head]) for head in found]

    def name(self, topic: Topic, parent: Topic | None) -> None:
        """A subtopic stays without a name if no free concept describes it."""
        is_top = parent is None
        terms, scores = self._ranked(topic, is_top)
        if parent and parent.id:
            may_name = [parent.id in self._confined.get(term, [parent.id]) for term in terms]
            terms, scores = list(compress(terms, may_name)), scores[np.array(may_name, bool)]
        if not terms:
            return
        mentioned = self._mentioned[topic.members][:, terms].toarray() > 0
        prominent = self._prominence[topic.members][:, terms].toarray() >= 0.5
        chosen, cover = [terms[0]], mentioned[:, 0].mean()
        if not self._is_field(terms[0]) and (is_top or not topic.children):
            # A second name is for a part of the topic that the first is not about.
            adds = (prominent & ~prominent[:, :1]).mean(axis=0) >= 0.25
            adds &= (scores >= scores[0] - _SECOND_NAME_LAG) & (prominent[:, 0].mean() + cover < 1.3)
            words = set(self._vocabulary.keys[terms[0]].split())
            for at in np.flatnonzero(adds).tolist():
                if words.isdisjoint(self._vocabulary.keys[terms[at]].split()):
                    chosen, cover = [terms[0], terms[at]], 0.85 * (mentioned[:, 0] | mentioned[:, at]).mean()
                    break
        # Two things of many are no name for a part of a subtopic, which can do without it.
        if (
            len(chosen) > 1
            and parent
            and parent.terms
            and not parent.is_field
            and self._particular.intersection(chosen)
        ):
            return
        remainder = grammar(self._vocabulary.language).miscellaneous
        if is_top and cover < _LEAST_TOP_COVER and remainder.casefold() not in self._taken:
            topic.name = remainder
            self.reserve(remainder)
            return
        # One thread, whose messages all have its title, is no topic.
        voices = len(set(self._collection.voices[topic.members[mentioned[:, 0]]].tolist()))
        if is_top or self._is_field(terms[0]) or (cover >= _LEAST_COVER and voices >= min(3, len(topic.members) / 2)):
            conjunction = grammar(self._vocabulary.language).conjunctions[0]
            topic.name = _capitalised(f" {conjunction} ".join(map(self._heading, chosen)))
            topic.terms, topic.is_field = chosen, self._is_field(chosen[0])
            self._taken.update(self._heading(term).casefold() for term in chosen)

    def covers(self, topic: Topic, subtopic: Topic) -> bool:
        """Whether the topic's name holds for the subtopic's documents too."""
        if topic.is_field:
            return bool(self._centrality(subtopic, topic.terms)[0] >= _CENTRAL - 0.1)
        announced = (self._in_titles[subtopic.members][:, topic.terms].sum(axis=1) > 0).mean()
        return bool(self._prominence[subtopic.members][:, topic.terms].max(axis=1).mean() + announced >= 0.55)

    def _ranked(self, topic: Topic, is_top: bool) -> tuple[list[int], Array]:
        size = len(topic.members)
        prominence, mentioned, titled, opened = (
            matrix[topic.members].sum(axis=0)
            for matrix in (self._prominence, self._mentioned, self._in_titles, self._in_openings)
        )
        used = np.flatnonzero(mentioned >= min(2, size))
        rough = (prominence[used] + titled[used]) / (2 * size + self._totals[used])
        terms = used[np.argsort(-rough, kind="stable")[:_CANDIDATES]].tolist()
        terms += [term for term in self._fields if term not in terms and mentioned[term] >= max(3, size / 6)]
        terms = [term for term in terms if not self._is_taken(term) and (is_top or self._may_name(term))]
        central, own = self._centrality(topic, terms), prominence[terms] / self._totals[terms]
        is_field = np.array([self._is_field(term) for term in terms], bool)
        scores = (
            0.7 * np.log(prominence[terms] / size + 0.03)
            + 0.9 * np.log(mentioned[terms] / size)
            + 0.3 * np.log(own + 0.03)
        )
        scores += 2.5 * np.sqrt(titled[terms] / size) + 1.5 * np.sqrt(opened[terms] / size) + central
        scores += np.array([self._heading_quality(term) for term in terms]) + is_field * (2 + bool(topic.children))
        is_fit = np.where(
            is_field,
            (central >= _CENTRAL + 0.1) & (mentioned[terms] >= 0.45 * self._mentions[terms]),
            is_top | (own >= _LEAST_OWN),
        )
        order = [at for at in np.argsort(-scores, kind="stable").tolist() if is_fit[at]]
        return [terms[at] for at in order], scores[order]

    def _centrality(self, topic: Topic, terms: list[int]) -> Array:
        centre = self._collection.points[topic.members].mean(axis=0, keepdims=True) - self._centre
        return np.asarray(self._collection.term_points[terms] @ unit(centre)[0])

    @cached_property
    def _centre(self) -> Array:
        return np.asarray(self._collection.points.mean(axis=0))

    def _heading_quality(self, term: int) -> float:
        """Processes and systems make better headings than things and people, and plain words than ambiguous ones."""
        key, senses = self._vocabulary.keys[term], self._collection.senses
        quality = 1.0 * self._vocabulary.names[term].endswith(tuple(grammar(self._vocabulary.language).subject_endings))
        quality += 0.3 * (" " in key and self._collection.is_english) - 0.6 * np.log1p(
            max(len(senses.candidates(term)), 1)
        )
        is_thing = (sense := senses.sense(term)) and wordnet().synset(sense).lexicographer_file in _THINGS_AND_PEOPLE
        return float(quality - 0.5 * bool(is_thing) - 2 * (not self._may_name(term)))

    def _may_name(self, term: int) -> bool:
        return term in self._label_of or self._is_field(term)

    def _is_field(self, term: int) -> bool:
        return term in self._fields

    @cached_property
    def _fields(self) -> dict[int, None]:
        """The index terms that name a field of study."""
        if not self._collection.is_english:
            return {}
        senses, indexed = self._collection.senses, self._vocabulary.indexed
        found = ((term, field) for field in fields_of_study() for term in senses.terms_of(field))
        return dict.fromkeys(
            term
            for term, field in found
            if indexed[term]
            and self._vocabulary.keys[term].endswith(("ics", "y", "ism", "science"))
            and senses.sense(term) == field
        )

    def _heading(self, term: int) -> str:
        label, names = self._label_of.get(term), self._vocabulary.names
        if label is None:
            return self._vocabulary.headings[term]
        named = [at for at in label.terms if names[at] == label.name and term not in self._is_name]
        return self._vocabulary.headings[named[0]] if named else label.name

    def _is_taken(self, term: int) -> bool:
        name = self._label_of[term].name if term in self._label_of else self._vocabulary.names[term]
        return not self._taken.isdisjoint((self._heading(term).casefold(), name.casefold()))


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name
