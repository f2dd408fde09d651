"""Finds terms that are one thing spelled in several ways: acronyms, spelling variants and misspellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from loregraph.text.phrases import Mentions
from loregraph.text.tokens import Array, Tokens
from loregraph.text.wordnet import wordnet
from loregraph.text.words import Tag

_BRITISH = re.compile(r"(?<=\w{3})(our\b|is(?=e\b|ation|er\b|ing)|(?<=[tb])re\b|ph(?=[ua]))|ae|oe|disc\b")
_AMERICAN = {"our": "or", "is": "iz", "re": "er", "ph": "f", "ae": "e", "oe": "e", "disc": "disk"}
_DOUBLED = re.compile(r"(?<=\w\w)([lmnprst])(?=\1\w{2})")
_PLURAL = re.compile(r"(?<=\w{4})(?<!ic)(?<![su])s$")
_SHORTEST_MISSPELLING = 6
_FORMULA = re.compile(r"(?=.*[a-z\d])([A-Z][a-z]?\d*){2,}")
_USUAL_EXPANSION = 0.7
"""An acronym that stands for several things in a collection is a synonym of none."""


def spelling_variants(keys: list[str], wanted: Array, english: bool) -> Iterator[tuple[int, int]]:
    """Each wanted term with the terms that differ from it in spaces, hyphens or British spelling."""
    alike = defaultdict(list)
    for term, key in enumerate(keys):
        plain = _PLURAL.sub("", _BRITISH.sub(lambda found: _AMERICAN[found[0]], key)) if english else key
        alike[_DOUBLED.sub("", plain.replace(" ", "")) if english else plain.replace(" ", "")].append(term)
    for first, *others in alike.values():
        if others and wanted[first]:
            meanings = {sense.offset for sense in wordnet().senses(keys[first])}
            for other in others:
                its = {sense.offset for sense in wordnet().senses(keys[other])}
                if not (english and meanings and its and meanings.isdisjoint(its)):
                    yield first, other


def misspellings(tokens: Tokens, keys: list[str]) -> set[str]:
    """The words of these keys that are in no dictionary, and one slip away from a commoner word that is."""
    uses: Counter[str] = Counter()
    strange, known = set[str](), set[str]()
    for word, count in zip(tokens.words, np.bincount(tokens.form_ids).tolist(), strict=True):
        uses[word.key] += count
        (strange if word.is_strange and not word.capital else known).add(word.key)
    suspects = strange.intersection(word for key in keys for word in key.split() if len(word) >= _SHORTEST_MISSPELLING)
    known -= strange
    return {word for word in suspects if any(uses[near] > uses[word] for near in known.intersection(_slips(word)))}


def _slips(word: str) -> Iterator[str]:
    """Not in the first two letters or the last, which tell "afferent" from "efferent", and plural from singular."""
    for at in range(2, len(word) - 1):
        start, rest = word[:at], word[at:]
        yield from (start + rest[1:], start + rest[1] + rest[0] + rest[2:])
        yield from (start + letter + tail for letter in ascii_lowercase for tail in (rest, rest[1:]))


def acronyms(tokens: Tokens, mentions: Mentions, names: list[str]) -> Iterator[tuple[int, int | str]]:
    """Each term that the texts give in parentheses after its long form, with that form's term or else its words."""
    opening, closing = tokens.of_forms("(".__eq__), tokens.of_forms(")".__eq__)
    is_short = tokens.of_forms(lambda form: len(form) < 10 and form[0].isalpha() and _is_code(form))
    places = np.flatnonzero(is_short & np.roll(opening, 1) & np.roll(closing, -1))
    near = mentions.where(np.isin(mentions.starts, places) | np.isin(mentions.starts + mentions.lengths + 1, places))
    term_at = dict(zip(zip(near.starts.tolist(), near.lengths.tolist()), near.phrases.tolist(), strict=True))  # noqa: B905
    spelled: dict[int, Counter[int | str]] = defaultdict(Counter)
    for at in places.tolist():
        if (acronym := term_at.get((at, 1))) is None:
            continue
        if length := _long_form(tokens, at):
            start = at - 1 - length
            spelled[acronym][term_at.get((start, length), tokens.spelling(start, length))] += 2
        elif _FORMULA.fullmatch(tokens.spelling(at, 1)):
            # It shares no letters with its name, so it must be given twice.
            spelled[acronym].update([term_at[at - 1 - n, n] for n in (3, 2, 1) if (at - 1 - n, n) in term_at][:1])
    spelled = {acronym: votes for acronym, votes in spelled.items() if votes and _is_code(names[acronym])}
    for acronym, votes in spelled.items():
        ((long_form, count),) = votes.most_common(1)
        if count >= max(2, _USUAL_EXPANSION * votes.total()) and long_form != acronym:
            yield acronym, long_form


def _is_code(form: str) -> bool:
    return sum(letter.isupper() or letter.isdigit() for letter in form) > 1


def _long_form(tokens: Tokens, at: int) -> int:
    """How many tokens before "(" the acronym stands for: the fewest that hold its letters in order, initials first."""
    letters = tokens.words[tokens.form_ids[at]].key.lower()
    words: list[str] = []
    for position in range(at - 2, max(at - 5 - len(letters), -1), -1):
        word, tag = tokens.forms[tokens.form_ids[position]].lower(), tokens.roles[position]
        if tag <= Tag.MARK or (tag >= Tag.OTHER and word[0] not in letters):
            break
        words.insert(0, word)
        remaining = iter("".join(words))
        if tag >= Tag.OTHER and word[0] == letters[0] and all(letter in remaining for letter in letters):
            return len(words) if len("".join(words)) > 2 * len(letters) else 0
    return 0
