"""Joins the two ends: concepts and their is-a fragments hang under the topics where their documents are."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy import fragments, topics
from loregraph.taxonomy.disciplines import Disciplines
from loregraph.taxonomy.fragments import Basis
from loregraph.taxonomy.hierarchy import Hierarchy
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.outline import Outline, learn_outline
from loregraph.taxonomy.senses import SenseChooser
from loregraph.text.languages import ENGLISH
from loregraph.text.terms import least_documents
from loregraph.text.vocabulary import TermUse, Vocabulary, head_terms

_HOME_SHARE = 0.55
"""A concept belongs to the deepest topic that has this share of its use."""
_LEAST_TOP_SHARE = 0.4


@dataclass
class Label:
    name: str
    term: int | None
    sense: str | None
    is_topic: bool = False
    context: int | None = None
    """For a term that other subjects use too, the top topic within which it means this label."""


@dataclass
class Taxonomy:
    labels: list[Label] = field(default_factory=list)
    edges: list[tuple[int, int, Basis]] = field(default_factory=list)
    """Child, parent, and why."""
    leaves: list[list[int]] = field(default_factory=list)
    """The path of topics that each row of the outline's weights places a document in."""


def learn_taxonomy(
    vocabulary: Vocabulary, use: TermUse, in_titles: csr_array, most_top: int, depth: int, subsumption: float
) -> tuple[Taxonomy, Outline]:
    points, term_points = topics.embed(use.vectors)
    english = vocabulary.language == ENGLISH
    senses = SenseChooser(vocabulary.names, vocabulary.keys, term_points, english)
    namer = TopicNamer(vocabulary, use.index, in_titles)
    disciplines = Disciplines(vocabulary.keys, senses) if english else None
    outline = learn_outline(use.vectors, points, namer, disciplines, most_top, depth)
    return _Builder(vocabulary, use, outline, senses).build(subsumption), outline


class _Builder:
    def __init__(self, vocabulary: Vocabulary, use: TermUse, outline: Outline, senses: SenseChooser) -> None:
        self._vocabulary, self._index, self._outline, self._senses = vocabulary, use.index, outline, senses
        self._paths = list(outline.root.paths())
        self._number = {path[-1]: at for at, path in enumerate(self._paths)}
        self._labels: list[Label] = []
        self._label_of_term: dict[int, int] = {}
        self._hierarchy = Hierarchy()
        self._home: dict[int, list[int]] = {}
        """For each label, the topics from the top down to its own."""
        self._heads = head_terms(vocabulary.keys)
        weights = use.index.copy()
        weights.data = np.sqrt(weights.data)
        in_topics = topics.membership([path[-1] for path in self._paths], use.index.shape[0]) @ weights
        self._use_by_topic = in_topics.T.tocsr()
        self._total_use = weights.sum(axis=0)
        documents = use.index.shape[0]
        self._recurring = np.round(documents / np.exp(vocabulary.idf)) >= least_documents(documents)

    def build(self, subsumption: float) -> Taxonomy:
        self._add_topics()
        self._add_concepts()
        self._link_kinds()
        self._link_subsumed(subsumption)
        for label in self._concepts():
            self._hierarchy.link(label, self._home[label][-1], Basis.TOPIC)
        leaves = [self._home[self._number[leaf]] for leaf in self._outline.leaves]
        return Taxonomy(self._labels, list(self._hierarchy.edges()), leaves)

    def _concepts(self) -> list[int]:
        return list(range(len(self._paths), len(self._labels)))

    def _add_topics(self) -> None:
        indexed = self._vocabulary.indexed
        term_of_key = {key: term for term, key in enumerate(self._vocabulary.keys) if indexed[term]}
        for at, path in enumerate(self._paths):
            topic = path[-1]
            self._home[at] = [self._number[above] for above in path]
            term = term_of_key.get(topic.name.lower()) if topic.sense else topic.term
            sense = topic.sense or (None if term is None else self._senses.sense(term))
            self._labels.append(Label(topic.name, term, sense, is_topic=True))
            if term is not None:
                self._label_of_term[term] = at
                self._labels[at].context = self._context(term, self._home[at][0])
            if len(path) > 1:
                self._hierarchy.link(at, self._number[path[-2]], Basis.TOPIC)

    def _add_concepts(self) -> None:
        count = self._vocabulary.concept_count
        for term in range(count):
            self._add_concept(term, _LEAST_TOP_SHARE)
        # "Muscle" is seldom used alone, yet it is the natural parent of "skeletal muscle" and "cardiac muscle".
        families = Counter(
            (head, self._home[label][0])
            for term, label in self._label_of_term.items()
            if (head := self._heads[term]) is not None and head >= count and self._has_head(term, head)
        )
        for (head, top), size in sorted(families.items()):
            if size >= (2 if head < 2 * count else 3) and self._shares(head).get(top, 0) >= 0.7:
                self._add_concept(head, 0.7)

    def _add_concept(self, term: int, least_top_share: float) -> None:
        shares = self._shares(term)
        top = max((topic for topic in shares if len(self._paths[topic]) == 1), key=shares.__getitem__, default=None)
        # A term that is spread over all subjects is a word of the genre, not a subject.
        if term in self._label_of_term or not self._recurring[term] or top is None or shares[top] < least_top_share:
            return
        homes = [topic for topic, share in shares.items() if share >= _HOME_SHARE]
        self._home[len(self._labels)] = self._home[max(homes, key=lambda t: len(self._paths[t]), default=top)]
        self._label_of_term[term] = len(self._labels)
        name, sense = self._vocabulary.names[term], self._senses.sense(term)
        self._labels.append(Label(name, term, sense, context=self._context(term, top)))

    def _shares(self, term: int) -> dict[int, float]:
        cells = slice(*self._use_by_topic.indptr[term : term + 2])
        shares = self._use_by_topic.data[cells] / max(self._total_use[term], 1e-9)
        return dict(sorted(zip(self._use_by_topic.indices[cells].tolist(), shares.tolist(), strict=True)))

    def _context(self, term: int, top: int) -> int | None:
        """Without one, "solution" or "United States" would pull the items of other subjects into its own."""
        polysemous = " " not in self._vocabulary.keys[term] and len(self._senses.candidates(term)) > 1
        return top if self._shares(term).get(top, 0) < (0.95 if polysemous else 0.8) else None

    def _has_head(self, term: int, head: int) -> bool:
        return fragments.head_holds(term, head, self._vocabulary.names, self._senses)

    def _may_hold(self, parent: int, child: int) -> bool:
        """An item gets a label's ancestors too, so a parent must not drag its child into another topic."""
        return self._home[parent][-1] in self._home[child]

    def _link_kinds(self) -> None:
        concept_of_sense = {label.sense: at for at, label in reversed(list(enumerate(self._labels))) if label.sense}
        for child in self._concepts():
            term, sense = self._labels[child].term, self._labels[child].sense
            assert term is not None
            candidates = (
                [(above, Basis.WORDNET) for above in fragments.hypernyms(sense, concept_of_sense)] if sense else []
            )
            head = self._heads[term]
            while head is not None:
                if head in self._label_of_term and self._has_head(term, head):
                    candidates.insert(0, (self._label_of_term[head], Basis.HEAD_NOUN))
                    break
                head = self._heads[head]
            for parent, basis in candidates:
                if self._may_hold(parent, child) and self._hierarchy.link(child, parent, basis):
                    break

    def _link_subsumed(self, threshold: float) -> None:
        concepts = self._concepts()
        occurrences = self._index[:, [self._labels[label].term for label in concepts]].sign()
        for child, found in zip(concepts, fragments.subsumers(occurrences, threshold), strict=True):
            for parent in (concepts[at] for at in found):
                # Co-occurrence is weak evidence: it only orders what has no other parent, within one topic.
                if child not in self._hierarchy.parents and self._home[parent] == self._home[child]:
                    self._hierarchy.link(child, parent, Basis.SUBSUMPTION)
