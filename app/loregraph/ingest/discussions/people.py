"""The people of a discussion, and how their names and addresses are kept out of what is public."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

GAP = "[…]"
"""Stands for a name or address. It holds no word, which would become a term."""

ADDRESS = re.compile(r"(?<![\w.+-])(?:mailto:)?[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
_WORD = re.compile(r"\w+")
_SPELLED_ADDRESS = re.compile(r"<[\w.+-]+ at [\w.-]+>")
_MACHINE = re.compile(r"no-?reply|notif|daemon|bounce|^(?:info|admin|support|news|list|bugs?|root)\b")
_NO_NAMES = {"anonymous", "anonymous user", "deleted", "[deleted]", "unknown", "guest"}
_SPACELESS_SCRIPT = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}")
_AFTER_A_NAME = re.compile(r"[,:!]|['’]s\b| (?:said|says|wrote|writes|asked|suggested|mentioned|pointed|is|was|has)\b")
_SENTENCE_END = re.compile(r"(?:^|[.!?]\s|\n)\s*$")


class Person(NamedTuple):
    name: str = ""
    address: str = ""
    account: str = ""
    """A forum's id for its member."""

    @property
    def key(self) -> str:
        """Empty if the person is not known."""
        name = self.name.casefold()
        return self.address or self.account or ("" if name in _NO_NAMES else name)


@lru_cache(maxsize=4096)
def name_parts(person: Person) -> frozenset[str]:
    """What someone may be called for short. A program that sends mail is named after its subject, so it has none."""
    if _MACHINE.search(person.address.partition("@")[0]) or not person.key:
        return frozenset()
    return frozenset(word.title() if word.islower() else word for word in _WORD.findall(person.name) if len(word) > 1)


class Names:
    """Those of all the people in one file."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._members: set[str] = set()
        self._by_word: dict[str, dict[str, frozenset[str]]] = {}
        for person in dict.fromkeys(people):
            self._members.add(person.name.casefold().replace(" ", ""))
            for spelling in _spellings(person):
                if words := _WORD.findall(spelling.lower()):
                    # Filed under one word, so that a text is compared only with the few that it may hold.
                    rarest = min(words, key=lambda word: len(self._by_word.get(word, ())))
                    self._by_word.setdefault(rarest, {})[spelling] = frozenset(words)

    def hidden_in(self, text: str, parts: frozenset[str] = frozenset()) -> str:
        """Without addresses, full names and mentions; and without `parts`, where they are used as names."""
        if "@" in text:
            text = re.sub(r"(?<!\w)@(\w+(?:[.-]\w+)*)", self._mention, ADDRESS.sub(GAP, text))
        text = _SPELLED_ADDRESS.sub(GAP, text)
        words = set(_WORD.findall(text.lower()))
        held = (
            spelling
            for word in words & self._by_word.keys()
            for spelling, needed in self._by_word[word].items()
            if needed <= words
        )
        for spelling in sorted(held, key=lambda spelling: (-len(spelling), spelling)):
            text = _pattern(spelling).sub(GAP, text)
        if not text.isascii():
            for part in sorted(filter(_SPACELESS_SCRIPT.match, parts), key=lambda part: (-len(part), part)):
                text = text.replace(part, GAP)
        if any(word.title() in parts for word in words):
            text = _WORD.sub(lambda word: GAP if _is_used_as_name(word, parts) else word[0], text)
        return text

    def _mention(self, found: re.Match[str]) -> str:
        return GAP if found[1].casefold() in self._members else found[0]


def _spellings(person: Person) -> list[str]:
    """Those that can be nothing but this person."""
    spellings = [person.address.replace("@", " at ")] if "@" in person.address else []
    words = person.name.split()
    if len(words) > 1 and name_parts(person):
        spellings += [person.name, f"{words[0]} {words[-1]}", f"{words[-1]}, {words[0]}"]
    elif re.search(r"[^\W\d_][\d_.]+\w|[^\W\d_]{2}\d", person.name):
        spellings.append(person.name)
    return spellings


@lru_cache(maxsize=8192)
def _pattern(spelling: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)@?" + r"\s+".join(map(re.escape, spelling.split())) + r"(?!\w)", re.IGNORECASE)


def _is_used_as_name(word: re.Match[str], parts: frozenset[str]) -> bool:
    """At the start of a sentence, a capital does not tell "Mark the exam" from "Mark, see this"."""
    if word[0] not in parts:
        is_home_page = word.string.endswith(("/", "~"), 0, word.start())
        return is_home_page and word[0].title() in parts
    opens_sentence = _SENTENCE_END.search(word.string[max(0, word.start() - 8) : word.start()])
    return not opens_sentence or bool(_AFTER_A_NAME.match(word.string, word.end()))
