"""What the texts' own patterns say that concepts are: "metals such as iron"."""

from collections import Counter

import numpy as np

from loregraph.taxonomy.concepts import Concepts
from loregraph.text.wordnet import wordnet

_FEW_SENSES = 3


class Statements:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts, self._collection = concepts, concepts.collection
        self.counts: Counter[tuple[int, int]] = Counter()
        """For a concept and any term, how often it is said to be one. "Is a kind of" counts twice."""
        self._spans: dict[tuple[int, int], tuple[int, int]] = {}
        found, mentions, keys = (
            self._collection.cues.kinds(),
            self._collection.use.mentions,
            self._collection.tokens.keys,
        )
        seen = set()
        for narrow, broad, is_stated in zip(*(column.tolist() for column in found), strict=True):
            both = mentions.where(np.array([narrow, broad]))
            term, named = both.phrases.tolist()
            start, end = int(both.starts.min()), int((both.starts + both.lengths).max())
            # A sentence that several documents share is one witness.
            if term in concepts.of_term and (words := (term, keys[max(start - 2, 0) : end + 2].tobytes())) not in seen:
                seen.add(words)
                for broader in (named, *self._collection.heads(named)):
                    self.counts[concepts.of_term[term], broader] += 1 + is_stated
                    self._spans.setdefault((concepts.of_term[term], broader), (start, end))

    def quote(self, concept: int, parent: int) -> str:
        spans = (self._spans.get((concept, term)) for term in self._concepts.labels[parent].terms)
        return next((self._collection.tokens.passage(*span) for span in spans if span), "")

    def likelihood(self, concept: int, broader: int) -> float:
        return 0.9 * (1 - (1 - self._plausibility(concept, broader)) ** self.counts[concept, broader])

    def _plausibility(self, concept: int, broader: int) -> float:
        """Of one match of a pattern. It is right about half the time, and WordNet can often tell which half."""
        nouns, senses, label = wordnet(), self._collection.senses, self._concepts.labels[concept]
        own = [sense.offset for term in label.terms for sense in senses.candidates(term)]
        heads = self._collection.heads(label.terms[0])[:1]
        own = own or [sense.offset for head in heads for sense in senses.candidates(head)]
        meant, meanings = senses.sense(broader), [sense.offset for sense in senses.candidates(broader)]
        if any(map(nouns.is_upper_level, [meant] if meant else meanings[:2])):
            return 0.1
        if not own or not meanings:
            return 0.5
        meanings = meanings if len(meanings) <= _FEW_SENSES else [meant or meanings[0]]
        if any(not nouns.ancestors(sense).keys().isdisjoint(meanings) for sense in own):
            return 0.8
        categories = {nouns.synset(sense).lexicographer_file for sense in (label.sense or own[0], meant or meanings[0])}
        return 0.55 if len(categories) == 1 else 0.25
