"""What kind of thing a WordNet synset is, and how general."""

from enum import IntEnum
from functools import cache

from loregraph.text.wordnet import wordnet

_DISCIPLINE = "05996646"


class Category(IntEnum):
    """WordNet's lexicographer files for things."""

    ANIMAL = 5
    ARTIFACT = 6
    BODY = 8
    COMMUNICATION = 10
    FOOD = 13
    GROUP = 14
    NATURAL_OBJECT = 17
    PERSON = 18
    PLANT = 20


def is_thing(noun: str) -> bool:
    """Whether its usual sense is something that is counted, unlike "memory" or "temperature"."""
    senses = wordnet().senses(noun)
    return bool(senses) and wordnet().synset(senses[0].offset).lexicographer_file in list(Category)


@cache
def kinds_of(offset: str, most: int = 10_000) -> tuple[str, ...]:
    """Its hyponyms, near and far, but not its instances. The search stops once it has more than `most`."""
    nouns, found = wordnet(), [offset]
    for above in found:
        found += [kind for kind in nouns.below(above) if above in nouns.synset(kind).hypernyms]
        if len(found) > most + 1:
            break
    return tuple(dict.fromkeys(found[1:]))


def fields_of_study() -> tuple[str, ...]:
    return kinds_of(_DISCIPLINE)


def is_general(offset: str, most_kinds: int) -> bool:
    return wordnet().is_upper_level(offset) or len(kinds_of(offset, most_kinds)) > 0.9 * most_kinds
