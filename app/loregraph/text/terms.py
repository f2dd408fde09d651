"""Extracts a collection's terms, and chooses those that are to be concepts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from loregraph.text.chunks import commonest_spellings, recurring_phrases
from loregraph.text.evidence import Evidence
from loregraph.text.languages import ENGLISH
from loregraph.text.lexical_kinds import is_thing
from loregraph.text.phrases import Mentions, spell
from loregraph.text.salience import judge
from loregraph.text.tokens import Array, Tokens
from loregraph.text.variants import misspellings

MOST_TERMS = 60_000
_MOST_CONCEPTS = 5000


@dataclass
class Terms:
    """The concepts, then the other terms; within each, the most salient first."""

    names: list[str]
    headings: list[str]
    """Names as a subject heading has them: things that are counted go in the plural."""
    keys: list[str]
    """The words' keys, joined by spaces."""
    spelled: Array
    salience: Array
    """From 0 to 1."""
    vouched: Array
    concept_count: int


def extract_terms(tokens: Tokens, language: str = ENGLISH, former_concepts: Collection[str] = ()) -> Terms:
    """A former concept, given by its key, stays one unless it has fallen far."""
    mentions, count = recurring_phrases(tokens)
    examples, usual, plural = commonest_spellings(tokens, mentions, count, plural_weights=(0.04, 2, 5))
    evidence = Evidence(tokens, mentions, examples, language)
    written = partial(_written, tokens, is_common=(evidence.capitalised < 0.3) & (language != "de"))
    names = written(examples)
    keys = [
        " ".join(tokens.words[form].key for form in tokens.form_ids[start : start + length])
        for start, length in zip(examples.starts.tolist(), examples.lengths.tolist(), strict=True)
    ]
    judged = judge(evidence, names, keys, language == ENGLISH)
    # Ties go by hash, so that the order of the documents does not matter.
    ranked = np.argsort(-judged.scores, kind="stable")[: min(MOST_TERMS, np.count_nonzero(judged.scores))]
    # Vocabularies grow with a root of the text's length (Heaps' law).
    most = min(round(5.5 * float(tokens.lengths.sum()) ** 0.405), _MOST_CONCEPTS)
    sound = ranked[judged.sound[ranked]][:most].tolist()
    wrong = misspellings(tokens, [keys[term] for term in sound if not judged.vouched[term]])
    is_concept = np.zeros(count, bool)
    is_concept[[term for term in sound if wrong.isdisjoint(keys[term].split())]] = True
    is_concept[[term for term in ranked[: 3 * most].tolist() if keys[term] in former_concepts]] = True
    best = ranked[np.argsort(~is_concept[ranked], kind="stable")]
    headings = zip(best.tolist(), written(usual.where(best)), written(plural.where(best)), strict=True)
    return Terms(
        [names[term] for term in best],
        [many if many != one and is_thing(keys[term].rpartition(" ")[2]) else one for term, one, many in headings],
        [keys[term] for term in best],
        spell(tokens.keys, examples.starts[best], examples.lengths[best]),
        (judged.scores[best] / judged.scores.max(initial=1e-9)).astype(np.float32),
        judged.vouched[best],
        int(np.count_nonzero(is_concept)),
    )


def _written(tokens: Tokens, mentions: Mentions, is_common: Array) -> list[str]:
    """A common phrase that has its capitals from a title is spelled as the texts spell its words."""
    names = list(map(tokens.spelling, mentions.starts.tolist(), mentions.lengths.tolist()))
    small = set(filter(str.islower, tokens.forms))
    for at in np.flatnonzero(tokens.in_title(mentions.starts) & is_common[mentions.phrases]).tolist():
        if small.issuperset(names[at].lower().split()) and (" " in names[at] or names[at].istitle()):
            names[at] = names[at].lower()
    return names
