"""Gathers the evidence that one concept is a kind of another, and weighs it."""

import math
from collections import defaultdict
from collections.abc import Collection as Among
from collections.abc import Iterator

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.scheme import Basis, Edge
from loregraph.taxonomy.statements import Statements
from loregraph.text.lexical_kinds import is_general
from loregraph.text.wordnet import wordnet

_MOST_HYPERNYM_STEPS = 4
_LEXICAL = {Basis.HEAD_NOUN, Basis.WORDNET, Basis.PATTERN}
_MOST_KINDS = 500
_LEAST_CONFIDENCE = 0.6

_Finding = tuple[int, int, float]
"""A child, a parent, and how likely that is on this evidence alone."""


class KindFinder:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts, self._collection, self._labels = concepts, concepts.collection, concepts.labels
        self.statements = Statements(concepts)

    def edges(self, sources: Among[str], subsumption: float) -> list[Edge]:
        """Those that are likely enough, the likeliest first. Each source is taken to err independently."""
        finders = {
            Basis.HEAD_NOUN: self._by_heads,
            Basis.WORDNET: self._by_wordnet,
            Basis.PATTERN: self._by_patterns,
            Basis.SUBSUMPTION: lambda: self._by_subsumption(subsumption),
            Basis.INCLUSION: self._by_inclusion,
        }
        found: dict[tuple[int, int], dict[Basis, float]] = defaultdict(dict)
        for basis, finder in finders.items():
            for child, parent, likelihood in finder() if basis in sources else ():
                found[child, parent][basis] = max(likelihood, found[child, parent].get(basis, 0))
        edges = []
        for (child, parent), evidence in found.items():
            confidence = 1 - math.prod(1 - likelihood for likelihood in evidence.values())
            if confidence >= _LEAST_CONFIDENCE and child != parent:
                bases = [basis.value for basis in sorted(evidence, key=evidence.__getitem__, reverse=True)]
                ids, is_a = (self._labels[child].id, self._labels[parent].id), not _LEXICAL.isdisjoint(evidence)
                quote = self.statements.quote(child, parent) if Basis.PATTERN in evidence else ""
                edges.append(Edge(*ids, bases, round(confidence, 2), is_a, quote))
        return sorted(edges, key=lambda edge: -edge.confidence)

    def _by_heads(self) -> Iterator[_Finding]:
        for child, label in enumerate(self._labels):
            for term in label.terms:
                for head in self._collection.heads(term):
                    if head in self._concepts.of_term and (likelihood := self._head_holds(child, term, head)):
                        yield child, self._concepts.of_term[head], likelihood
                        break

    def _head_holds(self, concept: int, term: int, head: int) -> float:
        """A black hole is no hole, New England no kind of England, and the quality of life no quality."""
        vocabulary, senses = self._collection.vocabulary, self._collection.senses
        if self._concepts.is_name(self._concepts.of_term[head]):
            return 0
        sense, meanings = self._labels[concept].sense, [meaning.offset for meaning in senses.candidates(head)]
        if sense is None or not meanings:
            is_linked = " of " in vocabulary.keys[term] and " of " not in vocabulary.keys[head]
            return 0.55 if self._concepts.is_name(concept) or is_linked else 0.85
        nouns = wordnet()
        above, meant = {sense, *nouns.ancestors(sense)}, senses.sense(head)
        if meant in above:
            return 0.9
        # WordNet often files "motor neuron" beside "neuron" and not below it, so a shared parent will do.
        beside = {up for meaning in meanings for up in nouns.synset(meaning).parents if not nouns.is_upper_level(up)}
        if not above.isdisjoint([*meanings, *beside]):
            return 0.8
        return 0.7 * (head in senses.gloss_terms(sense)[:2] and not self._concepts.is_name(concept))

    def _by_wordnet(self) -> Iterator[_Finding]:
        nouns, senses, points = wordnet(), self._collection.senses, self._concepts.points
        # Everything in anatomy is a "body structure", which says nothing unless the texts make a point of it.
        of_sense = {
            label.sense: at
            for at, label in reversed(list(enumerate(self._labels)))
            if label.sense and (self._concepts.is_vouched(at) or not is_general(label.sense, _MOST_KINDS))
        }
        # A word with many senses is more often given the wrong one.
        counts = [min(len(senses.candidates(term)) or 9 for term in label.terms) for label in self._labels]
        sureness = [1 - 0.04 * min(count - 1, 5) for count in counts]
        for child, label in enumerate(self._labels):
            for offset, steps in nouns.ancestors(label.sense).items() if label.sense else ():
                if steps <= _MOST_HYPERNYM_STEPS and offset in of_sense and not nouns.is_upper_level(offset):
                    parent = of_sense[offset]
                    company = 0.85 + 0.3 * min(max(float(points[child] @ points[parent]), 0), 0.5)
                    yield child, parent, (0.98 - 0.07 * steps) * sureness[child] * sureness[parent] * company

    def _by_patterns(self) -> Iterator[_Finding]:
        of_term, counts = self._concepts.of_term, self.statements.counts
        for child, broader in counts:
            if broader in of_term and (of_term[broader], self._labels[child].terms[0]) not in counts:
                yield child, of_term[broader], self.statements.likelihood(child, broader)

    def _by_subsumption(self, threshold: float) -> Iterator[_Finding]:
        found = self._concepts.by_document.subsumptions(threshold)
        return ((child, parent, 0.35 * share) for child, parent, share in found)

    def _by_inclusion(self) -> Iterator[_Finding]:
        return ((child, parent, 0.4 * index) for child, parent, index in self._concepts.by_sentence.inclusions())
