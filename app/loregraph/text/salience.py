"""Judges candidate terms: how much each behaves like a technical term, and which are fit to be concepts."""

from dataclasses import dataclass

import numpy as np

from loregraph.text.cues import Defining
from loregraph.text.evidence import Evidence
from loregraph.text.lexical_kinds import kinds_of
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

_WORDNET_TAGGED_WORDS = 400_000
"""Roughly the length of the texts that WordNet's sense counts come from."""
_UNITS_AND_TIMES = {"13583724", "15154774"}
_DEFINITION_WEIGHTS = {Defining.HINTED: 0.5, Defining.COPULA: 0.7, Defining.NAMED: 1.0, Defining.STATED: 1.0}


@dataclass
class Judgement:
    scores: Array
    vouched: Array
    """Whether the texts define it, abbreviate it or put it in a title."""
    sound: Array
    """Whether it could be a concept: it recurs, and is no unit, rubric, loose phrase or mistagged verb."""


def least_documents(total: int) -> int:
    """In how many documents a term must occur before it is taken for more than one author's whim."""
    return 2 if total < 200 else 3


def judge(evidence: Evidence, names: list[str], keys: list[str], english: bool) -> Judgement:
    entries = _Entries(names, keys, english)
    is_phrase, total = evidence.lengths > 1, evidence.document_count
    definitions = sum(
        weight * np.sqrt(np.minimum(evidence.defined[at], 2)) for at, weight in _DEFINITION_WEIGHTS.items()
    )
    definitions += 0.4 * (evidence.abbreviated > 0)
    is_loose = (
        evidence.loosely_modified | evidence.opens_with_verb | entries.ends_with_verb | entries.is_described
    ) & ~entries.is_compound
    is_loose |= evidence.ends_emptily & (evidence.loosely_modified | entries.is_described)  # "large number"
    # In a short message, "the problem is the …" and the words of a title come too easily to vouch for much.
    is_defined = definitions >= 0.6 + 0.35 * (is_loose | (entries.uses > 20))
    vouched = is_defined | ((evidence.titles >= 0.99) & ~is_loose)

    # Terms come in bursts: in fewer documents than words of their frequency scattered at random would be.
    expected = total * -np.expm1(-evidence.uses / total)
    burst = np.maximum(np.log2(expected / evidence.documents), 0) + 0.15
    spread = np.log1p(np.minimum(evidence.documents, 25)) * np.log((total + 1) / evidence.documents).clip(0, 2.5)
    scores = np.sqrt(burst) * spread * np.exp(definitions) * (1 + 0.7 * np.sqrt(np.minimum(evidence.titles, 3)))
    scores *= (0.05 + np.minimum(evidence.alone, 0.6)) * np.minimum(evidence.heading + 0.3, 1)
    scores *= (1.05 - evidence.governing) ** 2 * (1.02 - evidence.as_rubric) ** 2
    # A word that is no commoner here than anywhere ("people", "decision") is no term, unless it is defined.
    keyness = evidence.uses / evidence.token_count / (entries.uses / _WORDNET_TAGGED_WORDS + 1e-9)
    scores *= np.clip(keyness / 10, np.where(is_defined, 0.7, 0.1), 1)
    # Credits and citations live in parentheses.
    scores *= np.minimum(3 * (1 - evidence.in_parentheses) + 0.02, 1)
    scores *= 1 - 0.35 * evidence.capitalised  # subjects come before people and places
    recurs = evidence.documents > least_documents(total) - 0.5
    scores *= np.where(recurs, 1, 0.15)

    is_unit = (entries.is_unit & ~is_defined) | (evidence.beside_numbers > 0.4)
    as_word = 1 / (1 + 0.12 * np.log1p(entries.uses) + 0.03 * entries.senses) * np.where(entries.is_cryptic, 0.5, 1)
    as_phrase = np.minimum(0.5 + 2 * np.sqrt(evidence.cohesion), 1.5) * np.where(entries.has_of, 0.7, 1)
    scores *= np.where(is_phrase, np.where(entries.is_compound, 1.6, as_phrase), as_word)
    scores *= np.where(is_unit, 0.2, 1) * np.where(is_loose & ~is_defined, 0.4, 1)

    stands = (evidence.alone > 0.1) & (evidence.as_rubric < 0.5) & (evidence.in_parentheses < 0.7) & ~is_unit
    stands &= (evidence.fixed_neighbour < 0.8) | entries.is_compound
    is_set = (evidence.cohesion > 0.15) | ((evidence.cohesion > 0.02) & (evidence.uses >= 8))
    # A document that is about something names it more than once.
    is_dwelt_on = (keyness > 6) & (evidence.uses >= np.where(entries.uses > 5, 1.5, 1.25) * evidence.documents)
    is_dwelt_on &= (entries.uses <= 15) | (keyness > 25) | (evidence.titles >= 0.02 * evidence.documents + 0.5)
    is_set &= english | is_dwelt_on  # with no lexicon, any adjective and noun could pass for a set phrase
    is_telling = np.where(is_phrase, entries.is_compound | is_set | vouched, is_dwelt_on)
    sound = recurs & stands & (is_defined | (is_telling & ~is_loose & (evidence.verbal < 0.25)))
    return Judgement(scores, vouched, sound)


class _Entries:
    """What WordNet and the spelling say of each term."""

    def __init__(self, names: list[str], keys: list[str], english: bool) -> None:
        nouns = wordnet()
        found = [nouns.senses(key) if english else [] for key in keys]
        self.senses = np.array(list(map(len, found)))
        self.uses = np.array([sum(sense.uses for sense in senses) if senses else 0 for senses in found])
        self.is_compound = (self.senses > 0) & np.array([" " in key for key in keys], bool)
        self.is_cryptic = (self.senses == 0) & np.array([len(name) < 4 for name in names], bool)
        self.has_of = np.array([" of " in key for key in keys], bool)
        units = {offset for kind in _UNITS_AND_TIMES for offset in kinds_of(kind)} if english else set()
        self.is_unit = np.array([bool(senses) and senses[0].offset in units for senses in found], bool)
        self.is_unit &= np.array([name[0].islower() for name in names], bool)
        # Unlike "legal" or "cardiac", everyday adjectives such as "black" and "first" seldom make a term.
        firsts = [key.partition(" ")[0] if " " in key else "" for key in keys]
        everyday = {word for word in set(firsts) if english and nouns.adjective_uses(word) >= 12 + 2 * nouns.uses(word)}
        everyday = {word for word in everyday if not word.endswith(("al", "ic", "ar", "an"))}
        self.is_described = np.array([word in everyday for word in firsts], bool)
        # "Species lives" and "site works" are clauses.
        heads = [key.rpartition(" ")[2] for key in keys]
        verbs = {head for head in set(heads) if english and nouns.verb_uses(head) > 3 * nouns.uses(head) + 5}
        self.ends_with_verb = np.array([head in verbs for head in heads], bool)
