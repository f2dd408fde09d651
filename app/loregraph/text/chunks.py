"""Finds the noun phrases that could be terms, and how the texts spell them."""

import re
from collections.abc import Iterator

import numpy as np

from loregraph.text.grammar import grammar
from loregraph.text.phrases import Mentions, extend, hashes_at
from loregraph.text.tokens import Tokens
from loregraph.text.words import Tag, hash_of

LONGEST_PHRASE = 4

_CODE = re.compile(r"_|\d{3}|[⁰¹²³⁴-⁹]")


def recurring_phrases(tokens: Tokens) -> tuple[Mentions, int]:
    """The phrases that are used more than once, numbered by their hashes, and how many there are."""
    mentions = _noun_phrases(tokens)
    _, phrases, uses = np.unique(mentions.phrases, return_inverse=True, return_counts=True)
    kept = uses >= (2 if len(tokens) < 1_000_000 else 3)
    numbered = Mentions((np.cumsum(kept) - 1)[phrases], mentions.starts, mentions.lengths.astype(np.int64))
    return numbered.where(kept[phrases]), int(np.count_nonzero(kept))


def _noun_phrases(tokens: Tokens) -> Mentions:
    """A noun with its modifiers, or two such runs around "of". Each is given by its hash."""
    tags, joined = tokens.roles, tokens.of_words("joined", bool)
    usable = tokens.of_forms(_is_wordlike)
    bound = np.roll(joined, 1)
    modifier = ((tags >= Tag.PARTICIPLE) & usable) | joined | (bound & (tags >= Tag.OTHER))
    noun = (tags == Tag.NOUN) & usable
    head_first = np.array([grammar(language).head_first for language in tokens.column("language")], bool)
    head_first = head_first[tokens.form_ids]
    closes = np.where(head_first, modifier, noun) & ~joined
    starts = np.flatnonzero(np.where(head_first, noun, modifier) & ~bound)
    hashes, links = tokens.keys[starts], np.zeros(len(starts), np.int8)
    found = []
    for length in range(1, LONGEST_PHRASE + 1):
        last = starts + length - 1
        whole = closes[last]
        found.append((hashes[whole], starts[whole], np.full(np.count_nonzero(whole), length, np.int8)))
        linking = (tags[last + 1] == Tag.OF) & whole & (links == 0)
        going = modifier[last + 1] | linking
        starts, links = starts[going], (links + linking)[going]
        hashes = extend(hashes[going], tokens.keys[starts + length])
    return Mentions(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _is_wordlike(form: str) -> bool:
    """Not a variable, a unit, a user name or a piece of a formula."""
    return form[0].isalpha() and not _CODE.search(form) and 2 < len(form) + form.isupper() < 40


def commonest_spellings(
    tokens: Tokens, mentions: Mentions, count: int, plural_weights: tuple[float, ...]
) -> Iterator[Mentions]:
    """A mention of each phrase as the texts usually write it within a sentence, for each weight given to plurals."""
    forms = np.array([hash_of(form) for form in tokens.forms], np.uint64)[tokens.form_ids]
    spellings = hashes_at(forms, mentions.starts, mentions.lengths)
    last = mentions.starts + mentions.lengths - 1
    possessive = tokens.of_forms(lambda form: form.endswith(("'s", "’s")))[last]
    capital = tokens.of_words("capital", bool)[mentions.starts]
    opening = capital & ((tokens.roles[mentions.starts - 1] == Tag.BREAK) | tokens.in_title(mentions.starts))
    weights = np.where(opening, 0.01, np.where(capital, 0.5, 1)) * np.where(possessive, 0.01, 1)
    _, first, spelling_of = np.unique(extend(spellings, mentions.phrases.astype(np.uint64)), True, True)
    uses, examples = np.bincount(spelling_of, weights), mentions.where(first)
    plural = tokens.of_words("plural", bool)[last[first]]
    # Where there is no dictionary, the form with the shortest endings is the likeliest to be the base form.
    endings = np.append(0, np.cumsum(tokens.of_words("ending", np.int8)))
    uses = uses * 0.25 ** (endings[last[first] + 1] - endings[examples.starts])
    for plural_weight in plural_weights:
        ranked = np.lexsort((-uses * np.where(plural, plural_weight, 1), examples.phrases))
        yield examples.where(ranked[np.searchsorted(examples.phrases[ranked], np.arange(count))])
