"""The words and phrases that people's rules and labels name, beyond a library's index terms."""

import re
from collections.abc import Container, Iterable
from urllib.parse import unquote

import numpy as np

from loregraph.reasoning.rules import Rule
from loregraph.store.terms import LG, RDFS, SKOS, Term, Triple, is_iri, local_name, value_of
from loregraph.text.phrases import Mentions, PhraseFinder, spell_names
from loregraph.text.tokens import Tokens

_BETWEEN_WORDS = re.compile(r"--[0-9a-f]{6}$|[-_]+")


def new_words(rules: Iterable[Rule], index_terms: Container[Term], triples: Iterable[Triple]) -> dict[Term, str]:
    """Each is spelled by its `rdfs:label`, or else its `skos:prefLabel`, or else the end of its IRI."""
    kinds = (LG.Rule, LG.NameRule)
    named = (atom[2] for rule in rules if rule.kind in kinds for atom in rule.body if atom[0] == LG.hasTerm)
    terms = {term for term in named if is_iri(term) and term not in index_terms}
    names = {(s, p): value_of(o) for s, p, o in (triples if terms else ()) if s in terms and not is_iri(o)}
    return {
        term: names.get((term, RDFS.label))
        or names.get((term, SKOS.prefLabel))
        or _BETWEEN_WORDS.sub(" ", unquote(local_name(term))).strip()
        for term in sorted(terms)
    }


class WordFinder:
    """Finds phrases in all their inflections, by the stems of each text's own language."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = list(phrases)
        self._finders: dict[str, PhraseFinder] = {}

    def mentions(self, tokens: Tokens) -> Mentions:
        found = [Mentions(*[np.empty(0, np.int64)] * 3)]
        for language in sorted(set(tokens.languages)) if self._phrases else ():
            if language not in self._finders:
                self._finders[language] = PhraseFinder(spell_names(self._phrases, language))
            anywhere = self._finders[language].mentions(tokens.keys)
            in_language = np.array(tokens.languages) == language
            found.append(anywhere.where(in_language[tokens.document_of(anywhere.starts)]))
        return Mentions(*(np.concatenate(column) for column in zip(*(vars(m).values() for m in found), strict=True)))
