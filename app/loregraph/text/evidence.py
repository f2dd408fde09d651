"""What a collection shows about each of its candidate terms."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loregraph.text.cues import Cues, Defining
from loregraph.text.grammar import grammar
from loregraph.text.languages import ENGLISH
from loregraph.text.phrases import Mentions, spell_names
from loregraph.text.tokens import Array, Tokens
from loregraph.text.words import Tag


class Evidence:
    """Arrays by phrase: counts of mentions, or shares of them. Boilerplate and quotations count once."""

    def __init__(self, tokens: Tokens, mentions: Mentions, examples: Mentions, language: str) -> None:
        self._tokens, self._examples, self._language = tokens, examples, language
        self._count, self.lengths = len(examples.starts), examples.lengths
        self._mentions, self._weights = mentions, 1 / _copies(tokens)[mentions.starts]
        self._head_first = grammar(language).head_first
        before, after = tokens.roles[mentions.starts - 1], tokens.roles[mentions.starts + mentions.lengths]
        extended = after >= Tag.ADJECTIVE if self._head_first else after == Tag.NOUN
        self._alone = (before < Tag.ADJECTIVE) & ~extended
        self.document_count, self.token_count = len(tokens.documents), len(tokens)
        self.uses = self._tally(np.ones(len(before), bool))
        cells = (tokens.document_of(mentions.starts), mentions.phrases)
        counts = csr_array((self._weights, cells), shape=(self.document_count, self._count))
        self.documents = np.bincount(counts.indices, np.minimum(counts.data, 1), self._count)
        self.alone = self._share(self._alone)
        self.heading = self._share(before < Tag.ADJECTIVE if self._head_first else ~extended)
        self.governing = self._share((after == Tag.OF) | (after == Tag.ARTICLE))
        self.titles = self._tally(tokens.in_title(mentions.starts) & self._alone)
        self._opens_sentence = before == Tag.BREAK
        self._closed = after < Tag.FUNCTION
        defining = Cues(tokens, mentions, language).definitions()
        self.defined = {level: self._tally(defining == level) for level in Defining if level}

    def _tally(self, condition: Array) -> Array:
        return np.bincount(self._mentions.phrases[condition], self._weights[condition], self._count)

    def _share(self, condition: Array) -> Array:
        return np.asarray(self._tally(condition) / self.uses)

    @cached_property
    def capitalised(self) -> Array:
        """Within sentences: how much it is a proper name."""
        tokens, starts = self._tokens, self._mentions.starts
        telling = ~self._opens_sentence & ~tokens.in_title(starts) & (self._language != "de")
        capital = tokens.of_words("capital", bool)[starts + self._mentions.lengths - 1]
        return np.asarray(self._tally(telling & capital) / (self._tally(telling) + 0.5))

    @cached_property
    def as_rubric(self) -> Array:
        """As a line of its own, or a label that opens one: "Solution", "Check Your Understanding:"."""
        tokens, mentions = self._tokens, self._mentions
        opens_line = tokens.of_forms("\n".__eq__)[mentions.starts - 1] & ~tokens.in_title(mentions.starts)
        return self._share(
            opens_line & tokens.of_words("capital", bool)[mentions.starts + mentions.lengths - 1] & self._closed
        )

    @cached_property
    def beside_numbers(self) -> Array:
        """After one as a unit is, or before one as in "Figure 3"; or after the signs that open markup."""
        markup = self._tokens.of_forms(lambda form: form in "/\\<{&#^")
        numbers, mentions = self._tokens.of_forms(lambda form: form[0].isdigit()), self._mentions
        return np.maximum(
            self._share((numbers | markup)[mentions.starts - 1]),
            self._share(numbers[mentions.starts + mentions.lengths]),
        )

    @cached_property
    def in_parentheses(self) -> Array:
        tokens = self._tokens
        line_ends = tokens.of_forms("\n".__eq__)
        steps = tokens.of_forms("(".__eq__).astype(np.int8) - tokens.of_forms(")".__eq__)
        marks = np.flatnonzero((steps != 0) | line_ends)
        depth = np.cumsum(steps[marks])
        # Counted from the start of each line, so that a stray bracket does not spread.
        line_start = np.maximum.accumulate(np.where(line_ends[marks], np.arange(len(marks)), 0))
        inside = np.append(depth > depth[line_start], False)
        return self._share(inside[np.searchsorted(marks, self._mentions.starts) - 1])

    @cached_property
    def fixed_neighbour(self) -> Array:
        """Beside one and the same word, as a fragment is: "capita" after "per"."""
        tokens, mentions, examples, shares = self._tokens, self._mentions, self._examples, []
        for places, usual in (
            (mentions.starts - 1, examples.starts - 1),
            (mentions.starts + mentions.lengths, examples.starts + examples.lengths),
        ):
            is_word = (tokens.roles[usual] > Tag.MARK) & (tokens.roles[usual] != Tag.ARTICLE)
            same = self._tally(tokens.keys[places] == tokens.keys[usual][mentions.phrases])
            shares.append(is_word * same / (self.uses + 0.6))
        return np.asarray(np.maximum(*shares))

    @cached_property
    def abbreviated(self) -> Array:
        """Mentions that are followed by an acronym in parentheses."""
        tokens, after = self._tokens, self._mentions.starts + self._mentions.lengths
        acronym = tokens.of_forms(lambda form: sum(map(str.isupper, form)) > 1)
        return self._tally(self._alone & tokens.of_forms("(".__eq__)[after] & np.roll(acronym, -1)[after])

    @cached_property
    def cohesion(self) -> Array:
        """Of its rarer end's uses, the share that is in this phrase."""
        first, last = self._examples.starts, self._examples.starts + self._examples.lengths - 1
        uses = self._word_uses
        return np.asarray(self.uses / np.minimum(uses[self._word_at(first)], uses[self._word_at(last)]))

    @cached_property
    def loosely_modified(self) -> Array:
        """Whether it has a modifier of degree or of convenience ("distant", "previous"), or a noun like "amount"."""
        tokens, known, examples = self._tokens, grammar(self._language), self._examples
        after_degree = np.flatnonzero(tokens.are_among(self._keys(known.degree))) + 1
        graded = np.bincount(self._word_at(after_degree), minlength=len(self._word_uses))
        loose = (graded >= 2) & (graded > 0.02 * self._word_uses)
        outer = examples.starts + (examples.lengths - 1) * self._head_first
        is_loose = loose[self._word_at(outer)] & (tokens.roles[outer] != Tag.NOUN)
        is_loose = (is_loose & (examples.lengths > 1)) | np.isin(tokens.keys[outer], self._keys(known.vague))
        empty = np.isin(tokens.keys[examples.starts], self._keys(known.empty))
        return np.asarray(
            is_loose | (empty & ((tokens.roles[examples.starts + 1] == Tag.OF) | (examples.lengths == 1)))
        )

    @cached_property
    def ends_emptily(self) -> Array:
        last = self._tokens.keys[self._examples.starts + self._examples.lengths - 1]
        return np.isin(last, self._keys(grammar(self._language).empty))

    @cached_property
    def opens_with_verb(self) -> Array:
        """ "Deleting comments" takes no article, unlike "the boiling point"."""
        tokens, examples = self._tokens, self._examples
        is_gerund = tokens.of_forms(lambda form: form.endswith("ing"))[examples.starts]
        with_article = self._share(tokens.roles[self._mentions.starts - 1] == Tag.ARTICLE)
        is_verb = (is_gerund & (self._language == ENGLISH)) | (tokens.roles[examples.starts] == Tag.VERB)
        return np.asarray(is_verb & (examples.lengths > 1) & (with_article < 0.1))

    @cached_property
    def verbal(self) -> Array:
        """How often it is used as a verb, or a verb and its object, would be: after "to", or before an article."""
        tokens, mentions = self._tokens, self._mentions
        verb_before = tokens.are_among(self._keys(grammar(self._language).before_verbs))
        return self._share(
            verb_before[mentions.starts - 1] | (tokens.roles[mentions.starts + mentions.lengths] == Tag.ARTICLE)
        )

    def _keys(self, words: list[str]) -> Array:
        return spell_names(words, self._language)[:, 0]

    @cached_property
    def _words(self) -> tuple[Array, Array]:
        """The distinct keys, and the number of each form's."""
        return np.unique(np.fromiter(self._tokens.column("key_hash"), np.uint64), return_inverse=True)

    @cached_property
    def _word_uses(self) -> Array:
        form_uses = np.bincount(self._tokens.form_ids, minlength=len(self._tokens.forms))
        return np.bincount(self._words[1], form_uses)

    def _word_at(self, positions: Array) -> Array:
        return np.asarray(self._words[1][self._tokens.form_ids[positions]])


def _copies(tokens: Tokens) -> Array:
    """For each token, how often its sentence occurs, numbers and punctuation aside."""
    starts = np.append(0, np.flatnonzero(tokens.roles == Tag.BREAK)[:-1] + 1)[: len(tokens)]
    words = np.where(tokens.roles > Tag.MARK, tokens.keys, np.uint64(0))
    _, sentences, copies = np.unique(np.add.reduceat(words, starts), return_inverse=True, return_counts=True)
    return np.repeat(copies[sentences].astype(np.float32), np.diff(starts, append=len(tokens)))
