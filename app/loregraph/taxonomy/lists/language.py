"""The language of a list, which has too few function words to tell by."""

from collections.abc import Sequence

from loregraph.taxonomy.lists.wording import endings_of, key_of, words_in
from loregraph.text.languages import ENGLISH, function_words, primary
from loregraph.text.wordnet import wordnet

_SAMPLE = 1000
_SURELY_ENGLISH, _MAYBE_ENGLISH = 0.8, 0.4
"""Shares of the words."""


def language_of_list(names: Sequence[str]) -> str:
    words = [word for name in names[:: len(names) // _SAMPLE + 1] for word in words_in(name) if word.isalpha()]
    known = [_is_english(word) for word in words if len(word) > 3 or not word.isascii()]
    if sum(known) >= _SURELY_ENGLISH * len(known):
        return ENGLISH
    import py3langid

    guess = primary(py3langid.classify(" ".join(words))[0])
    # To the identifier, the names of chemicals and species look like Latin's descendants.
    signs = sum(not word.isascii() or (len(word) > 1 and word in function_words(guess)) for word in words)
    return ENGLISH if sum(known) >= _MAYBE_ENGLISH * len(known) and signs < len(words) / 50 else guess


def _is_english(word: str) -> bool:
    key = key_of(word, ENGLISH)
    if wordnet().is_noun(key) or wordnet().is_adjective(word) or word in function_words(ENGLISH):
        return True
    return any(len(ending) > 5 and wordnet().is_noun(ending) for ending in endings_of(key))
