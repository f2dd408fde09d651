"""Finds where texts define a term, or say that it is a kind of another (the patterns of Hearst, 1992)."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from loregraph.text.grammar import grammar
from loregraph.text.phrases import Mentions, PhraseFinder, spell_names
from loregraph.text.tokens import Array, Tokens
from loregraph.text.words import Tag

_LONGEST_LIST = 6
_LONGEST_ASIDE = 5


class Defining(IntEnum):
    """How surely a mention is being defined."""

    NOT = 0
    HINTED = 1
    """ "…, called magma," """
    COPULA = 2
    """ "Magma is a …" """
    NAMED = 3
    """ "… is called magma." """
    STATED = 4
    """ "Magma is defined as …" """


class Kinds(NamedTuple):
    """Pairs of mentions, by their numbers."""

    narrower: Array
    broader: Array
    is_stated: Array
    """ "Is a kind of" is surer than "such as"."""


class Cues:
    def __init__(self, tokens: Tokens, mentions: Mentions, language: str) -> None:
        self._tokens, self._mentions, self._language = tokens, mentions, language
        self._grammar = grammar(language)
        self._last = len(tokens) - 1
        self._in_phrase = (tokens.roles >= Tag.PARTICIPLE) | tokens.of_words("joined", bool)
        self._gaps = np.append(-1, np.flatnonzero(~self._in_phrase))
        self._longest = {1: np.full(len(tokens), -1, np.int32), -1: np.full(len(tokens), -1, np.int32)}
        """For each token, the longest mention that starts there (1), and that ends there (-1)."""
        for length in range(1, int(mentions.lengths.max(initial=0)) + 1):
            which = np.flatnonzero(mentions.lengths == length)
            self._longest[1][mentions.starts[which]] = which
            self._longest[-1][mentions.starts[which] + length - 1] = which

    def definitions(self) -> Array:
        """A `Defining` for each mention."""
        found = np.zeros(len(self._mentions.starts) + 1, np.uint8)  # the last stands for -1, no mention
        cues = self._find(self._grammar.definitions)
        for name, level in (("hint_before_term", Defining.HINTED), ("before_term", Defining.NAMED)):
            np.maximum.at(found, self._whole(self._past_article(cues[name][1], 1), 1), level)
        for name, level in (
            ("hint_after_term", Defining.HINTED),
            ("copula", Defining.COPULA),
            ("after_term", Defining.STATED),
        ):
            before, after = cues[name]
            subjects = self._whole(self._past_aside(before), -1)
            opener = self._before(subjects)
            opens_sentence = self._tokens.roles[opener] == Tag.BREAK
            levels = np.where(opens_sentence, level, Defining.HINTED * self._is(opener, ","))
            if name == "copula":
                # "Stars are hot" defines nothing.
                has_article = self._tokens.roles[after - 1] == Tag.ARTICLE
                levels *= has_article | (self._tokens.roles[self._run_end(after, 1)] == Tag.NOUN)
            np.maximum.at(found, subjects, np.maximum(levels, name != "copula").astype(np.uint8))
        return found[:-1]

    def kinds(self) -> Kinds:
        cues, found = self._find(self._grammar.kinds), []
        before, after = cues["broader_first"]
        broader = self._head(before, -1)
        # In "diseases of the heart such as", the nearest noun is the wrong one.
        broader[self._tokens.roles[self._past_article(self._run_end(before, -1) - 1, -1)] == Tag.OF] = -1
        found += [(narrower, broader, False) for narrower in self._list(after, 1)]
        before, after = cues["narrower_first"]
        found += [(narrower, self._head(after, 1), False) for narrower in self._list(before, -1)]
        for name in ("narrower_is", "copula"):
            before, after = cues[name]
            subjects = self._whole(self._past_aside(before), -1)
            subjects[self._tokens.roles[self._before(subjects)] > Tag.MARK] = -1
            found.append((subjects, self._head(after, 1), name == "narrower_is"))
        narrower, broader = (np.concatenate([part[at] for part in found]) for at in (0, 1))
        is_stated = np.concatenate([np.full(len(part[0]), part[2]) for part in found])
        both = (narrower >= 0) & (broader >= 0)
        return Kinds(narrower[both], broader[both], is_stated[both])

    def _find(self, cues: dict[str, list[str]]) -> "_Found":
        written = [(name, cue) for name, listed in cues.items() for cue in listed]
        tokens, spelled = self._tokens, spell_names([cue for _, cue in written], self._language)
        found = PhraseFinder(spelled).mentions(tokens.keys, np.flatnonzero(tokens.are_among(spelled[:, 0])))
        found = found.outermost(len(tokens))
        names = np.array([name for name, _ in written], str)[found.phrases]
        return _Found(names, found.starts - 1, found.starts + found.lengths)

    def _is(self, positions: Array, *words: str) -> Array:
        return np.isin(self._tokens.keys[positions], spell_names(words, self._language)[:, 0])

    def _past_article(self, positions: Array, step: int) -> Array:
        return np.asarray(positions + step * (self._tokens.roles[positions] == Tag.ARTICLE))

    def _past_aside(self, positions: Array) -> Array:
        """Backwards over a few words in parentheses, such as an acronym."""
        closing, past = self._is(positions, ")"), positions
        for size in range(_LONGEST_ASIDE, 1, -1):
            past = np.where(closing & self._is(np.maximum(positions - size, 0), "("), positions - size - 1, past)
        return past

    def _before(self, mentions: Array) -> Array:
        """The position before each, and before its article."""
        return self._past_article(np.append(self._mentions.starts, 1)[mentions] - 1, -1)

    def _run_end(self, positions: Array, step: int) -> Array:
        """The far end of the nouns and modifiers that run from each position."""
        gap = self._gaps[np.searchsorted(self._gaps, positions, "left" if step > 0 else "right") - (step < 0)]
        return np.where(self._in_phrase[positions], gap - step, positions)

    def _whole(self, positions: Array, step: int) -> Array:
        """The mention that takes up the whole run from each position, or -1."""
        found = self._longest[step][positions]
        covers = np.append(self._mentions.lengths, 0)[found] > abs(self._run_end(positions, step) - positions)
        return np.where(covers, found, -1)

    def _head(self, positions: Array, step: int) -> Array:
        """The longest mention that holds the main noun of the run from each position, or -1."""
        inwards = 1 if self._grammar.head_first else -1
        heads = positions if step == inwards else self._run_end(positions, step)
        # "A source of energy" is no kind of source.
        relational = self._tokens.roles[np.minimum(heads + 1, self._last)] == Tag.OF
        return np.where(relational & (inwards < 0), -1, self._longest[inwards][heads])

    def _list(self, positions: Array, step: int) -> Iterator[Array]:
        """The first member of each list ("a, b and c"), then the second, and so on; -1 where there is none."""
        going, is_sure = np.ones(len(positions), bool), np.ones(len(positions), bool)
        for member in range(_LONGEST_LIST):
            positions = self._past_article(positions, step)
            going &= self._in_phrase[positions]
            beyond = (self._run_end(positions, step) + step).clip(0, self._last)
            comma = self._is(beyond, ",")
            joined = self._is((beyond + step * comma).clip(0, self._last), *self._grammar.conjunctions)
            # After a mere comma the sentence may be going on, unless the list does.
            yield np.where(going & (is_sure | comma | joined), self._whole(positions, step), -1)
            going &= (comma | joined) & ~(is_sure & (member > 0))
            positions, is_sure = (beyond + step * (comma.astype(int) + joined)).clip(0, self._last), joined


class _Found:
    """For a kind of cue, the position before each occurrence and the one after it."""

    def __init__(self, names: Array, before: Array, after: Array) -> None:
        self._names, self._before, self._after = names, before, after

    def __getitem__(self, name: str) -> tuple[Array, Array]:
        return self._before[self._names == name], self._after[self._names == name]
