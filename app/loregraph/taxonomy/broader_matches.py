"""Finds where a concept that has no counterpart in another scheme would go in it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import prod
from typing import NamedTuple

from loregraph.taxonomy.alignment import LEAST_SCORE
from loregraph.taxonomy.correspondences import Correspondences, Link, Relation
from loregraph.taxonomy.name_keys import Name, head_keys, read_name
from loregraph.taxonomy.name_matches import Pair, usual_sense
from loregraph.taxonomy.sides import Concept, SharedItems, Side
from loregraph.text.languages import ENGLISH
from loregraph.text.wordnet import wordnet

_MOST_HYPERNYM_STEPS = 3
_MOST_LEVELS = 12
_LEAST_ITEMS = 3
_CONTAINED = 0.75
_WORTH_SAYING = 0.4
_SPECIFIC_DEPTH = 6
"""Nearer WordNet's top are words such as "condition", which a vocabulary seldom means in that sense."""


class _Clue(NamedTuple):
    target: str
    strength: float
    reason: str


class Placer:
    def __init__(self, one: Side, other: Side, matched: dict[str, str], rejected: Collection[Pair]) -> None:
        self._one, self._other, self._matched, self._rejected = one, other, matched, rejected
        self._items = SharedItems(one, other)
        self._containing = self._items.closest(3, _LEAST_ITEMS, _CONTAINED)
        self._senses = {target: one.concepts[source].sense for source, target in matched.items()}

    def places(self, source: str) -> list[Link]:
        """Broad matches, best first. Independent clues to one place add up."""
        concept = self._one.concepts[source]
        clues: dict[str, list[_Clue]] = defaultdict(list)
        for clue in (*self._by_head(source), *self._by_wordnet(concept), *self._by_ancestors(source)):
            clues[clue.target].append(clue)
        links = []
        for target in dict.fromkeys([*clues, *self._containing.get(source, ())]):
            score, reasons = self._with_items(source, target, clues[target])
            if score >= _WORTH_SAYING and (source, target) not in self._rejected:
                links.append(Link(source, Relation.BROAD, target, round(min(score, 0.95), 3), reasons))
        links.sort(key=lambda link: (-link.score, link.target))
        # Of a place and one above it, the lower says more, even on somewhat weaker evidence.
        lower = [at for at in links[1:] if at.score >= 0.5 and links[0].target in self._other.above(at.target)]
        return [*lower[:1], *(link for link in links if link not in lower[:1])]

    def _with_items(self, source: str, target: str, clues: list[_Clue]) -> tuple[float, tuple[str, ...]]:
        overlap = self._items.overlap(source, target)
        score, reasons = 1 - prod(1 - clue.strength for clue in clues), tuple(clue.reason for clue in clues)
        if min(overlap.own, overlap.other) < _LEAST_ITEMS:
            return score, reasons
        if not overlap.shared:
            return score * 0.6, (*reasons, "but they share no item")
        contained = overlap.beyond_chance(overlap.own, overlap.other)
        if contained < 0.5 or overlap.other <= overlap.own:
            return score, reasons
        reason = f"{overlap.shared} of its {overlap.own} items are under “{self._other.concepts[target].title}”"
        return 1 - (1 - score) * (1 - 0.45 * contained * overlap.own / (overlap.own + 1)), (*reasons, reason)

    def _by_ancestors(self, source: str) -> Iterator[_Clue]:
        concepts, kinds = self._one.concepts, set(self._one.concepts[source].kind_of)
        found = 0
        for above in self._one.above(source, _MOST_LEVELS):
            if above in kinds:
                kinds.update(concepts[above].kind_of)
            if above in self._matched:
                # A whole field is a safe place. A lower topic only shares items, so it needs them to agree.
                is_field = not concepts[above].parents
                how, strength = ("a kind of", 0.6) if above in kinds else ("under", 0.5 if is_field else 0.35)
                reason = f"it is {how} “{concepts[above].title}”, which is matched"
                yield _Clue(self._matched[above], strength - 0.04 * min(found, 2), reason)
                found += 1

    def _by_head(self, source: str) -> Iterator[_Clue]:
        concept, seen = self._one.concepts[source], set()
        for name in (name for name in concept.names if name.is_preferred):
            named = (self._other.by_key.get((name.language, key)) for key in head_keys(name))
            for target, head in next(filter(None, named), []):
                # "Critical mass" is no "mass (religion)".
                if (
                    head.qualifier
                    and target not in self._senses
                    and not head.qualifier & self._one.context_words(source)
                ):
                    continue
                if target not in seen and (strength := self._head_strength(concept, name, target, head)):
                    seen.add(target)
                    yield _Clue(target, strength, f"its head noun is “{head.bare}”")

    def _head_strength(self, concept: Concept, name: Name, target: str, head: Name) -> float:
        """A black hole is no hole, and a cell wall is not what a vocabulary means by "walls"."""
        if head.is_acronym and head.bare not in name.bare:
            return 0
        if name.language != ENGLISH:
            return 0.5 if head.qualifier else 0.7
        if name.words[-len(head.words) :] != head.words:
            return 0
        nouns = wordnet()
        meanings = [sense.offset for sense in nouns.senses(" ".join(head.words))]
        if sense := concept.sense or usual_sense(name):
            meant = self._senses.get(target) or (meanings[0] if meanings else None)
            if meant and meant not in nouns.ancestors(sense):
                return 0.4 if any(meaning in nouns.ancestors(sense) for meaning in meanings) else 0.25
        if len(meanings) <= 2 or len(head.words) > 1 or target in self._other.children:
            return 0.5 if head.qualifier else 0.7
        return 0.3 if head.qualifier else 0.45

    def _by_wordnet(self, concept: Concept) -> Iterator[_Clue]:
        nouns = wordnet()
        sense = concept.sense or _only_sense(concept)
        for offset, steps in nouns.ancestors(sense).items() if sense else ():
            if steps > _MOST_HYPERNYM_STEPS or nouns.is_upper_level(offset):
                continue
            is_instance = bool(sense and nouns.synset(sense).classes)
            is_vague = max(nouns.ancestors(offset).values()) < _SPECIFIC_DEPTH and steps > 1
            how, strength = ("one of", 0.7) if is_instance else ("a kind of", 0.8)
            strength -= 0.1 * steps + 0.25 * is_vague
            keys = (read_name(word, ENGLISH, True).key for word in nouns.synset(offset).words)
            named = dict(found for key in keys for found in self._other.by_key.get((ENGLISH, key), ()))
            for target, name in named.items():
                if not name.qualifier and (self._senses.get(target) or usual_sense(name)) == offset:
                    yield _Clue(target, strength, f"WordNet has it as {how} “{name.bare}”")


def _only_sense(concept: Concept) -> str | None:
    english = (name for name in concept.names if name.language == ENGLISH and name.is_preferred)
    senses = next((wordnet().senses(" ".join(name.words)) for name in english), [])
    return senses[0].offset if len(senses) == 1 else None


def broader_matches(
    one: Side,
    other: Side,
    matched: dict[str, str],
    rejected: Collection[Pair],
    known: Correspondences,
    but: Collection[str] = (),
) -> Iterator[Link]:
    """At most one for each concept with no counterpart, and none that follows from the rest. `known` gains them."""
    placer = Placer(one, other, matched, rejected)
    for source in sorted(one.concepts.keys() - matched.keys(), key=lambda id: (len(one.above(id, _MOST_LEVELS)), id)):
        for link in placer.places(source)[:1]:
            is_news = link.target not in but and not known.implies(source, link.target)
            if link.score >= LEAST_SCORE and is_news and known.admit(link):
                yield link
