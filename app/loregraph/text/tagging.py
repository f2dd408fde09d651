"""Corrects each word's part of speech by how the collection uses it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from loregraph.text.grammar import grammar
from loregraph.text.languages import ENGLISH
from loregraph.text.wordnet import wordnet
from loregraph.text.words import Tag, Word


def tags_in_context(words: Sequence[Word], forms: NDArray[np.int32]) -> NDArray[np.uint8]:
    """For each token, given as the number of its word."""
    usage = _Usage(words, forms)
    languages = np.array([word.language for word in words], str)
    tags = usage.tags.copy()
    for language in set(languages.tolist()):
        if language == ENGLISH:
            corrected = usage.by_lexicon()
        elif language == "de":
            corrected = usage.by_capitals()
        else:
            corrected = usage.by_articles(grammar(language).head_first) if grammar(language).articles else usage.tags
        tags = np.where(languages == language, corrected, tags)
    return np.asarray(tags[forms], np.uint8)


class _Usage:
    """Each method gives a tag for each word."""

    def __init__(self, words: Sequence[Word], forms: NDArray[np.int32]) -> None:
        self._words, self._forms = words, forms
        self.tags = np.array([word.tag for word in words], np.uint8)
        self._capital = np.array([word.capital for word in words], bool)
        self._uses = np.bincount(forms, minlength=len(words))
        self._before, self._after = self._neighbours(self.tags)

    def _neighbours(self, tags: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        # The tokens end with a break, so wrapping round does no harm.
        return np.roll(tags[self._forms], 1), np.roll(tags[self._forms], -1)

    def _share(self, condition: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self._forms[condition], minlength=len(self._uses)) / (self._uses + 1))

    def by_lexicon(self) -> NDArray[np.uint8]:
        """A "verb" that follows articles is a noun here, and a "noun" before them a verb."""
        tags, before, after = self.tags.copy(), self._before, self._after
        joined = np.array([word.joined for word in self._words], bool)[self._forms]
        closed = (after < Tag.PARTICIPLE) & (after != Tag.ARTICLE) & ~joined
        as_head = self._share(((before == Tag.ARTICLE) | (before == Tag.OF) | (before == Tag.ADJECTIVE)) & closed)
        as_verb = self._share(after == Tag.ARTICLE)
        may_be_noun = np.array([wordnet().is_noun(word.key) for word in self._words], bool)
        tags[(tags == Tag.VERB) & (as_head > 0.15) & (as_head > 2 * as_verb)] = Tag.NOUN
        tags[(tags == Tag.ADJECTIVE) & may_be_noun & (as_head > 0.3)] = Tag.NOUN
        tags[(tags == Tag.NOUN) & (as_verb > 0.12) & (as_verb > as_head)] = Tag.VERB
        return tags

    def by_capitals(self) -> NDArray[np.uint8]:
        """A noun keeps its capital within a sentence, and an adjective stands before one."""
        tags = self.tags.copy()
        is_small = {word.key for word in self._words if not word.capital}
        only_opens = (self._share(self._before != Tag.BREAK) == 0) & [word.key in is_small for word in self._words]
        tags[(tags == Tag.NOUN) & only_opens] = Tag.ADJECTIVE
        before_noun = self._share(self._neighbours(tags)[1] == Tag.NOUN)
        joined = np.array([word.joined for word in self._words], bool)
        tags[(tags == Tag.ADJECTIVE) & (before_noun < 0.45) & ~joined] = Tag.OTHER
        return tags

    def by_articles(self, head_first: bool) -> NDArray[np.uint8]:
        """A noun follows articles, and an adjective stands beside nouns. Neither is followed by an article."""
        tags, before, after = self.tags.copy(), self._before, self._after
        content = tags == Tag.NOUN
        as_noun, as_verb = self._share((before == Tag.ARTICLE) | (before == Tag.OF)), self._share(after == Tag.ARTICLE)
        is_name = self._capital & (self._share(before != Tag.BREAK) > 0.3)
        tags[content & ~is_name & ((as_noun < 0.15) | (as_verb > 0.6 * as_noun))] = Tag.OTHER
        beside = self._share(self._neighbours(tags)[0 if head_first else 1] == Tag.NOUN)
        tags[content & ~self._capital & (beside > np.maximum(as_noun, 0.3)) & (as_verb < 0.15)] = Tag.ADJECTIVE
        return tags
