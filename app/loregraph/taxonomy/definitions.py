"""Chooses the sentence that best defines each concept."""

import numpy as np

from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.scheme import Definition, Label
from loregraph.text.cues import Defining
from loregraph.text.grammar import grammar
from loregraph.text.phrases import spell_names
from loregraph.text.tokens import Array
from loregraph.text.words import Tag

_FEWEST_TOKENS, _MOST_TOKENS = 7, 55


def add_definitions(collection: Collection, labels: list[Label]) -> None:
    tokens, ends = collection.tokens, collection.sentence_ends
    levels = collection.cues.definitions()
    found = collection.use.mentions.where(levels >= Defining.COPULA)
    levels = levels[levels >= Defining.COPULA]
    sentence = np.searchsorted(ends, found.starts)
    start, end = np.append(0, ends + 1)[sentence], ends[sentence]
    documents = tokens.document_of(start)
    # The document that dwells on a term is the likeliest to be the one that introduces it.
    weight = np.asarray(collection.use.index[documents, found.phrases]) if len(start) else np.zeros(0)
    scores = levels + np.log1p(weight) - (end - start) / 40
    is_fit = _stands_alone(collection, start, end) & (
        (levels > Defining.COPULA) | ((weight > 0) & (end - start > _FEWEST_TOKENS + 1))
    )
    label_of = {term: label for label in labels for term in label.terms}
    for at in np.flatnonzero(is_fit)[np.argsort(-scores[is_fit], kind="stable")].tolist():
        label = label_of.get(int(found.phrases[at]))
        if label and not label.definition:
            words = " ".join(tokens.passage(start[at], end[at] + 1).split())
            label.definition = Definition(words, collection.document_ids[documents[at]])


def _stands_alone(collection: Collection, start: Array, end: Array) -> Array:
    """Whether each sentence is whole, of a readable length, and points to nothing outside itself."""
    tokens, language = collection.tokens, collection.vocabulary.language
    pointing = tokens.are_among(spell_names(grammar(language).pointing, language)[:, 0])
    pointing |= tokens.of_forms(lambda form: form[0] in "[@=" or "//" in form)
    pointers = np.append(0, np.cumsum(pointing))
    capital, full_stop = tokens.of_words("capital", bool), tokens.of_forms(".".__eq__)
    # The full stop of "Dr." or "e.g." ends no sentence.
    abbreviation = tokens.of_forms(lambda form: "." in form[1:] or (len(form) < 3 and form.istitle()))
    next_token = np.minimum(end + 1, len(tokens) - 1)
    is_whole = (
        capital[start] & full_stop[end] & ~abbreviation[end - 1] & ~(full_stop[start - 1] & abbreviation[start - 2])
    )
    is_whole &= capital[next_token] | (tokens.roles[next_token] <= Tag.MARK)
    is_readable = (end - start >= _FEWEST_TOKENS) & (end - start <= _MOST_TOKENS)
    return np.asarray(is_whole & is_readable & (pointers[end] == pointers[start]))
