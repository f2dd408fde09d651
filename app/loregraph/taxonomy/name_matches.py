"""Finds the pairs of concepts whose names are alike, through indexes of keys, and says how alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from loregraph.taxonomy.name_keys import Name, cognate_key, stems
from loregraph.taxonomy.sides import Concept, Side, words_of_sense
from loregraph.text.languages import ENGLISH
from loregraph.text.wordnet import wordnet

Pair = tuple[str, str]

SAME = 0.9
"""Names alone never make a pair certain."""
HINT = 0.6
"""A likeness that needs items or neighbours to bear it out."""

_INFLECTED, _ALTERNATIVE, _EACH_FURTHER_LANGUAGE = 0.02, 0.06, 0.04
_UNCONFIRMED_QUALIFIER, _OTHER_QUALIFIER = 0.85, 0.6
_MOST_NAMESAKES = 20
"""A name that more concepts have, such as "General", identifies none."""


class Likeness(NamedTuple):
    score: float
    reason: str


class _Hit(NamedTuple):
    likeness: Likeness
    languages: tuple[str, str]


def alike_names(one: Side, other: Side) -> dict[Pair, Likeness]:
    found: dict[Pair, Likeness] = {}
    routes: list[tuple[Callable[[Concept, Name], Hashable], Callable[[Name, Name], Likeness]]] = [
        (lambda _, name: (name.language, name.key), _same),
        (lambda _, name: (name.language, stems(name)), _same_stems),
        (_sense, _synonyms),
    ]
    spoken = [{frozenset(concept.languages) for concept in side.concepts.values()} for side in (one, other)]
    if all(ours.isdisjoint(theirs) for ours in spoken[0] for theirs in spoken[1]):
        routes = []
    if any(ours.isdisjoint(theirs) for ours in spoken[0] for theirs in spoken[1]):
        routes.append((lambda _, name: cognate_key(name), _cognates))
    for key, compare in routes:
        hits = defaultdict(list)
        for (source, ours), (target, theirs) in _joined(one, other, key):
            if compare is _cognates and one.concepts[source].languages & other.concepts[target].languages:
                continue
            likeness = _qualified(compare(ours, theirs), (one, source, ours), (other, target, theirs))
            hits[source, target].append(_Hit(likeness, (ours.language, theirs.language)))
        found = {pair: _best(own) for pair, own in hits.items()} | found
    return found


def _joined(
    one: Side, other: Side, key: Callable[[Concept, Name], Hashable]
) -> Iterator[tuple[tuple[str, Name], tuple[str, Name]]]:
    indexes: list[dict[Hashable, list[tuple[str, Name]]]] = [defaultdict(list), defaultdict(list)]
    for side, index in zip((one, other), indexes, strict=True):
        for id, concept in side.concepts.items():
            for name in concept.names:
                if name.words and (value := key(concept, name)):
                    index[value].append((id, name))
    for value, ours in indexes[0].items():
        if (theirs := indexes[1].get(value)) and all(len(dict(own)) <= _MOST_NAMESAKES for own in (ours, theirs)):
            yield from ((left, right) for left in ours for right in theirs)


def _best(hits: list[_Hit]) -> Likeness:
    score, reason = max(hit.likeness for hit in hits)
    if further := len({hit.languages for hit in hits}) - 1:
        return Likeness(min(score + further * _EACH_FURTHER_LANGUAGE, 0.98), f"{reason}, and in other languages too")
    return Likeness(score, reason)


def _same(ours: Name, theirs: Name) -> Likeness:
    is_identical = ours.bare.casefold() == theirs.bare.casefold()
    if ours.is_acronym != theirs.is_acronym and not is_identical:
        return Likeness(HINT / 2, f"only one of “{ours.text}” and “{theirs.text}” is an acronym")
    alternatives = [name for name in (ours, theirs) if not name.is_preferred]
    score = SAME - _INFLECTED * (not is_identical) - _ALTERNATIVE * len(alternatives)
    if alternatives:
        # Many things are abbreviated alike.
        score = HINT if len(alternatives) == 2 and ours.is_acronym else score
        return Likeness(score, f"both are called “{alternatives[0].text}”, as an alternative name")
    return Likeness(score, f"the same name, “{ours.bare}”" if is_identical else f"{_both(ours, theirs)} are one name")


def _same_stems(ours: Name, theirs: Name) -> Likeness:
    how = "words in another order" if sorted(ours.words) == sorted(theirs.words) else "stems"
    return Likeness(HINT, f"{_both(ours, theirs)} have the same {how}")


def _sense(concept: Concept, name: Name) -> str | None:
    if name.language != ENGLISH or not name.is_preferred:
        return None
    return concept.sense or usual_sense(name)


def usual_sense(name: Name) -> str | None:
    senses = wordnet().senses(" ".join(name.words)) or wordnet().senses(name.bare)
    return senses[0].offset if senses else None


def _synonyms(ours: Name, theirs: Name) -> Likeness:
    is_plain = all(len(wordnet().senses(" ".join(name.words))) == 1 for name in (ours, theirs))
    return Likeness(0.75 if is_plain else HINT, f"{_both(ours, theirs)} are synonyms in WordNet")


def _cognates(ours: Name, theirs: Name) -> Likeness:
    """The longer the word, the less likely it is a false friend."""
    letters, is_identical = len(cognate_key(ours)), ours.bare.casefold() == theirs.bare.casefold()
    score = 0.8 if letters >= 8 else 0.72 if letters >= 6 else 0.66 if letters == 5 else HINT
    score += _INFLECTED * is_identical - _ALTERNATIVE * (not (ours.is_preferred and theirs.is_preferred))
    how = "the same" if is_identical else "alike"
    return Likeness(score, f"“{ours.text}” ({ours.language}) and “{theirs.text}” ({theirs.language}) are spelled {how}")


def _qualified(likeness: Likeness, *ends: tuple[Side, str, Name]) -> Likeness:
    """A qualifier in brackets is borne out by the other's qualifier, or by what the other is under."""
    score, reason = likeness
    qualified = [name for _, _, name in ends if name.qualifier]
    if len(qualified) == 2 and qualified[0].qualifier & qualified[1].qualifier:
        return likeness
    if not qualified:
        # A word that needs a qualifier in one language may well need one in the other's.
        is_doubtful = ends[0][2].language != ends[1][2].language and any(
            name.qualifier for side, id, _ in ends for name in side.concepts[id].names
        )
        return Likeness(score - _ALTERNATIVE * is_doubtful, reason)
    for (_, _, name), (side, id, _) in (ends, ends[::-1]):
        if fitting := name.qualifier and name.qualifier & side.context_words(id):
            return Likeness(score - _INFLECTED, f"{reason}, and the qualifier “{min(fitting)}” fits the other's place")
    if len(qualified) == 2:
        return Likeness(score * _OTHER_QUALIFIER, f"{reason}, but their qualifiers differ")
    if qualified[0].language == ENGLISH and any(side.concepts[id].sense for side, id, _ in ends):
        senses = wordnet().senses(" ".join(qualified[0].words))
        if any(qualified[0].qualifier & words_of_sense(sense.offset) for sense in senses):
            return Likeness(score * _OTHER_QUALIFIER / 2, f"{reason}, but the qualifier points to another sense")
    return Likeness(score * _UNCONFIRMED_QUALIFIER, f"{reason}, but only one has a qualifier")


def _both(ours: Name, theirs: Name) -> str:
    return f"“{ours.text}” and “{theirs.text}”"
