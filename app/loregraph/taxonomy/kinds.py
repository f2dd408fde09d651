"""Gathers the evidence that one concept is a kind of another, and weighs it."""

import math
from collections import defaultdict
from collections.abc import Collection as Among
from collections.abc import Iterator
from functools import cached_property

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.scheme import Basis, Edge
from loregraph.text.wordnet import wordnet

_MOST_HYPERNYM_STEPS = 4
_LEXICAL = {Basis.HEAD_NOUN, Basis.WORDNET, Basis.PATTERN}
_LEAST_CONFIDENCE = 0.6

_Finding = tuple[int, int, float]
"""A child, a parent, and how likely that is on this evidence alone."""


class KindFinder:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts, self._collection, self._labels = concepts, concepts.collection, concepts.labels
        self._quotes: dict[tuple[int, int], int] = {}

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
                edges.append(Edge(*ids, bases, round(confidence, 2), is_a, self._quote(child, parent)))
        return sorted(edges, key=lambda edge: -edge.confidence)

    def _by_heads(self) -> Iterator[_Finding]:
        for child, label in enumerate(self._labels):
            for term in label.terms:
                for head in self._collection.heads(term):
                    if head in self._concepts.of_term and (likelihood := self.head_holds(child, term, head)):
                        yield child, self._concepts.of_term[head], likelihood
                        break

    def head_holds(self, concept: int, term: int, head: int) -> float:
        """A black hole is no hole, New England no kind of England, and the quality of life no quality."""
        names, keys, senses = self._collection.vocabulary.names, self._collection.vocabulary.keys, self._collection.senses
        if names[head].istitle() and self._collection.vocabulary.language != "de":
            return 0
        sense, meanings = self._labels[concept].sense, [meaning.offset for meaning in senses.candidates(head)]
        if sense is None or not meanings:
            is_doubtful = self._concepts.is_name(concept) or (" of " in keys[term] and " of " not in keys[head])
            return 0.5 if is_doubtful and not keys[head] == "law" else 0.85  # noqa: SIM201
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
        nouns, senses = wordnet(), self._collection.senses
        of_sense = {label.sense: at for at, label in reversed(list(enumerate(self._labels))) if label.sense}
        # A word with many senses is more often given the wrong one.
        sureness = [1 - 0.04 * min(min(len(senses.candidates(term)) or 9 for term in label.terms) - 1, 5) for label in self._labels]
        for child, label in enumerate(self._labels):
            for offset, steps in nouns.ancestors(label.sense).items() if label.sense else ():
                if steps <= _MOST_HYPERNYM_STEPS and offset in of_sense and not nouns.is_upper_level(offset):
                    parent = of_sense[offset]
                    yield child, parent, (0.95 - 0.07 * steps) * sureness[child] * sureness[parent]

    @cached_property
    def stated(self) -> dict[tuple[int, int], float]:
        """A concept and any term that patterns say it is a kind of, with how often; "is a kind of" counts twice."""
        mentions, of_term = self._collection.use.mentions, self._concepts.of_term
        found = self._collection.cues.kinds()
        counts: dict[tuple[int, int], float] = defaultdict(float)
        seen = set()
        for narrow, broad, is_stated in zip(*(column.tolist() for column in found), strict=True):
            term, named = int(mentions.phrases[narrow]), int(mentions.phrases[broad])
            # A sentence that several documents share is one witness.
            setting = (term, named, narrow - broad and int(mentions.starts[narrow] - mentions.starts[broad]), self._collection.tokens.keys[mentions.starts[broad] - 1])
            if term in of_term and setting not in seen:
                seen.add(setting)
                for broader in (named, *self._collection.heads(named)):
                    counts[of_term[term], broader] += 1 + is_stated
                    if broader in of_term:
                        self._quotes.setdefault((of_term[term], of_term[broader]), len(self._spans))
                self._spans.append((narrow, broad))
        return counts

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return []

    def _by_patterns(self) -> Iterator[_Finding]:
        of_term = self._concepts.of_term
        for (child, broader), count in self.stated.items():
            if broader in of_term and (of_term[broader], self._labels[child].terms[0]) not in self.stated:
                yield child, of_term[broader], 0.9 * (1 - (1 - self.plausibility(child, broader)) ** count)

    def plausibility(self, concept: int, broader: int) -> float:
        """Of one match of a pattern. It is right about half the time, and WordNet can often tell which half."""
        nouns, senses = wordnet(), self._collection.senses
        own = [sense.offset for term in self._labels[concept].terms for sense in senses.candidates(term)]
        own = own or [s.offset for head in self._collection.heads(self._labels[concept].terms[0])[:1] for s in senses.candidates(head)]
        meanings = [sense.offset for sense in senses.candidates(broader)]
        if any(map(nouns.is_upper_level, meanings[:1])):
            return 0.1
        if not own or not meanings:
            return 0.5
        if any(not nouns.ancestors(sense).keys().isdisjoint(meanings) for sense in own):
            return 0.8
        chosen = [self._labels[concept].sense or own[0], senses.sense(broader) or meanings[0]]
        return 0.55 if len({nouns.synset(sense).lexicographer_file for sense in chosen}) == 1 else 0.25

    def _quote(self, child: int, parent: int) -> str:
        if (child, parent) not in self._quotes:
            return ""
        both = self._collection.use.mentions.where(list(self._spans[self._quotes[child, parent]]))
        return self._collection.tokens.passage(int(both.starts.min()), int((both.starts + both.lengths).max()))

    def _by_subsumption(self, threshold: float) -> Iterator[_Finding]:
        found = self._concepts.by_document.subsumptions(threshold)
        return ((child, parent, 0.4 * share) for child, parent, share in found)

    def _by_inclusion(self) -> Iterator[_Finding]:
        return ((child, parent, 0.55 * index) for child, parent, index in self._concepts.by_sentence.inclusions())
