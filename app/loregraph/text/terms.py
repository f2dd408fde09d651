"""Extracts a collection's noun phrases, and ranks them by how much they behave like its technical terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.phrases import Mentions, extend, find, hashes_at, spell
from loregraph.text.tokens import Array, Tokens
from loregraph.text.wordnet import wordnet
from loregraph.text.words import Tag, hash_of

LONGEST_PHRASE = 4
MOST_TERMS = 60_000

_WORDNET_TAGGED_WORDS = 400_000
"""Roughly the length of the texts that WordNet's sense counts come from."""
_UNIT_OF_MEASUREMENT = "13583724"
_VAGUE_MODIFIERS = {"new", "old", "good", "different", "certain", "various", "particular", "recent", "important"}
_VAGUE_MODIFIERS |= {"known", "given", "following", "entire", "whole", "similar", "typical", "original", "possible"}
_CODE = re.compile(r"_|\d{3}")
_NAMING_CUES = [hash_of(word) for word in ("called", "termed", "named", "term")]
_CUES_BEFORE_AS = [hash_of(word) for word in ("known", "to", "defined")]
_COPULAS = [hash_of(word) for word in ("is", "are", "refers")]


@dataclass
class Terms:
    """Most salient first."""

    names: list[str]
    headings: list[str]
    """Names as a subject heading has them: things that are counted go in the plural."""
    keys: list[str]
    """The words' keys, joined by spaces."""
    spelled: Array
    salience: Array
    """From 0 to 1."""


def extract_terms(tokens: Tokens) -> Terms:
    tags = _tags_in_context(tokens)
    mentions, hashes = _recurring(tokens, _noun_phrases(tokens, tags))
    evidence = _Evidence(tokens, tags, mentions, len(hashes))
    examples, as_headings = _commonest_spellings(tokens, tags, mentions, len(hashes), plural_weights=(0.12, 7))
    names = _written(tokens, examples)
    keys = [
        " ".join(tokens.words[form].key for form in tokens.form_ids[start : start + length])
        for start, length in zip(examples.starts.tolist(), examples.lengths.tolist(), strict=True)
    ]
    scores = evidence.salience(names, keys, examples)
    # Ties go by hash, so that the order of the documents does not matter.
    best = np.argsort(-scores, kind="stable")[: min(MOST_TERMS, np.count_nonzero(scores))]
    return Terms(
        [names[term] for term in best],
        _written(tokens, as_headings.where(best)),
        [keys[term] for term in best],
        spell(tokens.keys, examples.starts[best], examples.lengths[best]),
        (scores[best] / scores.max(initial=1e-9)).astype(np.float32),
    )


def least_documents(total: int) -> int:
    """In how many documents a term must occur before it is taken for more than one author's whim."""
    return 2 if total < 200 else 3


def _shifted(values: Array, by: int) -> Array:
    """Each token's neighbour `by` places on. The tokens end with a break, so wrapping round does no harm."""
    return np.roll(values, -by)


def _tags_in_context(tokens: Tokens) -> Array:
    """Corrects the lexicon by use: a "verb" that follows articles is a noun here, and a "noun" before them a verb."""
    tags, forms = tokens.tags.copy(), tokens.form_ids
    uses = np.bincount(forms, minlength=len(tokens.forms))

    def share(condition: Array) -> Array:
        return (np.bincount(forms[condition], minlength=len(uses)) / (uses + 1))[forms]

    before, after = _shifted(tags, -1), _shifted(tags, 1)
    closed = (after < Tag.PARTICIPLE) & (after != Tag.ARTICLE) & ~tokens.of_words("joined", bool)
    as_head = share(((before == Tag.ARTICLE) | (before == Tag.OF) | (before == Tag.ADJECTIVE)) & closed)
    as_verb = share(after == Tag.ARTICLE)
    may_be_noun = np.array([wordnet().is_noun(word.key) for word in tokens.words], bool)[forms]
    tags[(tags == Tag.VERB) & (as_head > 0.15) & (as_head > 2 * as_verb)] = Tag.NOUN
    tags[(tags == Tag.ADJECTIVE) & may_be_noun & (as_head > 0.3)] = Tag.NOUN
    tags[(tags == Tag.NOUN) & (as_verb > 0.12) & (as_verb > as_head)] = Tag.VERB
    return tags


def _noun_phrases(tokens: Tokens, tags: Array) -> Mentions:
    """Modifiers and a noun, or two such runs around "of". Each is given by its hash."""
    joined = tokens.of_words("joined", bool)
    usable = np.array([_is_wordlike(form) for form in tokens.forms], bool)[tokens.form_ids]
    bound = _shifted(joined, -1)
    modifier = ((tags >= Tag.PARTICIPLE) & usable) | joined | (bound & (tags >= Tag.OTHER))
    head = (tags == Tag.NOUN) & usable & ~joined
    starts = np.flatnonzero(modifier & ~bound)
    hashes, links = tokens.keys[starts], np.zeros(len(starts), np.int8)
    found = []
    for length in range(1, LONGEST_PHRASE + 1):
        last = starts + length - 1
        whole = head[last]
        found.append((hashes[whole], starts[whole], np.full(np.count_nonzero(whole), length, np.int8)))
        linking = (tags[last + 1] == Tag.OF) & whole & (links == 0)
        going = modifier[last + 1] | linking
        starts, links = starts[going], (links + linking)[going]
        hashes = extend(hashes[going], tokens.keys[starts + length])
    return Mentions(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _is_wordlike(form: str) -> bool:
    """Not a variable, a unit, a user name or a piece of a formula."""
    return form[0].isalpha() and not _CODE.search(form) and 2 < len(form) + form.isupper() < 40


def _recurring(tokens: Tokens, mentions: Mentions) -> tuple[Mentions, Array]:
    """Numbers the phrases that are used more than once, and drops the rest."""
    hashes, phrases, uses = np.unique(mentions.phrases, return_inverse=True, return_counts=True)
    kept = uses >= (2 if len(tokens) < 1_000_000 else 3)
    numbered = Mentions((np.cumsum(kept) - 1)[phrases], mentions.starts, mentions.lengths.astype(np.int64))
    return numbered.where(kept[phrases]), hashes[kept]


def _commonest_spellings(
    tokens: Tokens, tags: Array, mentions: Mentions, count: int, plural_weights: tuple[float, ...]
) -> Iterator[Mentions]:
    """A mention of each phrase as the texts usually write it within a sentence, for each weight given to plurals."""
    forms = np.array([hash_of(form) for form in tokens.forms], np.uint64)[tokens.form_ids]
    spellings = hashes_at(forms, mentions.starts, mentions.lengths)
    last = mentions.starts + mentions.lengths - 1
    plural = tokens.of_words("plural", bool)[last]
    possessive = np.array([form.endswith(("'s", "’s")) for form in tokens.forms], bool)[tokens.form_ids[last]]
    capital = tokens.of_words("capital", bool)[mentions.starts]
    opening = capital & ((tags[mentions.starts - 1] == Tag.BREAK) | tokens.in_title(mentions.starts))
    weights = np.where(opening, 0.01, np.where(capital, 0.5, 1)) * np.where(possessive, 0.01, 1)
    _, first, spelling_of = np.unique(extend(spellings, mentions.phrases.astype(np.uint64)), True, True)
    uses = np.bincount(spelling_of, weights)
    for plural_weight in plural_weights:
        ranked = first[np.lexsort((-uses * np.where(plural[first], plural_weight, 1), mentions.phrases[first]))]
        yield mentions.where(ranked[np.searchsorted(mentions.phrases[ranked], np.arange(count))])


def _written(tokens: Tokens, mentions: Mentions) -> list[str]:
    return list(map(tokens.spelling, mentions.starts.tolist(), mentions.lengths.tolist()))


class _Evidence:
    """What the collection shows about each phrase."""

    def __init__(self, tokens: Tokens, tags: Array, mentions: Mentions, count: int) -> None:
        self._tokens, self._tags, self._mentions, self._count = tokens, tags, mentions, count
        self._before, self._after = mentions.starts - 1, mentions.starts + mentions.lengths
        counts: csr_array = mentions.counts(tokens, count)
        self.uses = self._tally(np.ones(len(mentions.starts), bool))
        self.documents = np.bincount(counts.indices, minlength=count)

    def _tally(self, condition: Array) -> Array:
        return np.bincount(self._mentions.phrases[condition], minlength=self._count)

    def salience(self, names: list[str], keys: list[str], examples: Mentions) -> Array:
        tokens, tags, before, after = self._tokens, self._tags, self._before, self._after
        total = len(tokens.documents)
        alone = (tags[before] < Tag.ADJECTIVE) & (tags[after] != Tag.NOUN)
        unmodified = self._tally(alone) / self.uses
        heading = self._tally(tags[after] != Tag.NOUN) / self.uses
        governing = self._tally((tags[after] == Tag.OF) | (tags[after] == Tag.ARTICLE)) / self.uses
        titles = self._tally(tokens.in_title(self._mentions.starts) & alone)
        lines = np.array([form == "\n" for form in tokens.forms], bool)[tokens.form_ids]
        opens_line = self._tally(
            lines[before] & tokens.of_words("capital", bool)[after - 1] & (tags[after] < Tag.FUNCTION)
        )

        # Terms come in bursts: in fewer documents than words of their frequency scattered at random would be.
        expected = total * -np.expm1(-self.uses / total)
        burst = np.maximum(np.log2(expected / self.documents), 0) + 0.15
        spread = np.log1p(np.minimum(self.documents, 25)) * np.log((total + 1) / self.documents).clip(0, 2.5)
        scores = np.sqrt(burst) * spread
        scores *= (0.05 + np.minimum(unmodified, 0.6)) * np.minimum(heading + 0.3, 1) * (1.05 - governing) ** 2
        scores *= 1 + 0.7 * np.sqrt(np.minimum(titles, 3))
        definitions = self._tally(self._defined() & alone)
        scores *= 1 + 0.8 * np.sqrt(np.minimum(definitions, 4))
        # A word that is no commoner here than anywhere ("people", "decision") is no term, unless it is defined.
        everyday = np.array([wordnet().uses(key) for key in keys]) / _WORDNET_TAGGED_WORDS
        keyness = self.uses / len(tokens) / (everyday + 1e-9)
        scores *= np.clip(keyness / 10, np.where(definitions + titles, 0.7, 0.1), 1)
        scores *= (1.02 - opens_line / self.uses) ** 2
        # Credits and citations live in parentheses.
        scores *= np.minimum(3 * (1 - self._tally(self._in_parentheses(lines)) / self.uses) + 0.02, 1)
        scores *= np.where(self.documents < least_documents(total), 0.15, 1)
        scores *= self._shape(names, keys, examples)
        return np.asarray(scores)

    def _in_parentheses(self, line_ends: Array) -> Array:
        tokens = self._tokens
        steps = np.array([(form == "(") - (form == ")") for form in tokens.forms], np.int8)[tokens.form_ids]
        marks = np.flatnonzero((steps != 0) | line_ends)
        depth = np.cumsum(steps[marks])
        # Counted from the start of each line, so that a stray bracket does not spread.
        line_start = np.maximum.accumulate(np.where(line_ends[marks], np.arange(len(marks)), 0))
        inside = np.append(depth > depth[line_start], False)
        return np.asarray(inside[np.searchsorted(marks, self._mentions.starts) - 1])

    def _defined(self) -> Array:
        """Whether a mention is being named ("is called a ...") or defined ("A ... is the")."""
        keys, tags, after = self._tokens.keys, self._tags, self._after
        before = self._before - (tags[self._before] == Tag.ARTICLE)
        named = np.isin(keys[before], np.array(_NAMING_CUES, np.uint64))
        named |= (keys[before] == hash_of("as")) & np.isin(keys[before - 1], np.array(_CUES_BEFORE_AS, np.uint64))
        explained = np.isin(keys[after], np.array(_COPULAS, np.uint64)) & (tags[before] == Tag.BREAK)
        return np.asarray(named | (explained & (tags[np.minimum(after + 1, len(tags) - 1)] == Tag.ARTICLE)))

    def _shape(self, names: list[str], keys: list[str], examples: Mentions) -> Array:
        """Favours set phrases and rare words over loose phrases and everyday words."""
        nouns, words = wordnet(), self._tokens.keys
        vocabulary, frequency = np.unique(words, return_counts=True)
        first = frequency[find(vocabulary, words[examples.starts])]
        last = frequency[find(vocabulary, words[examples.starts + examples.lengths - 1])]
        cohesion = np.sqrt(self.uses / np.minimum(first, last))
        factors = np.ones(len(keys))
        for term, (name, key) in enumerate(zip(names, keys, strict=True)):
            senses = nouns.senses(key)
            if " " not in key:
                factors[term] = 1 / (1 + 0.12 * np.log1p(sum(sense.uses for sense in senses)) + 0.03 * len(senses))
                factors[term] *= 0.5 if len(name) < 4 and not senses else 1
                is_unit = senses and name.islower() and _UNIT_OF_MEASUREMENT in nouns.ancestors(senses[0].offset)
                factors[term] *= 0.2 if is_unit else 1
            elif senses:
                factors[term] = 1.6
            else:
                factors[term] = min(0.5 + 2 * cohesion[term], 1.5) * (0.7 if " of " in key else 1)
                factors[term] *= 0.4 if key.partition(" ")[0] in _VAGUE_MODIFIERS and name.islower() else 1
        return factors
