"""Organises a list of terms, with what a library and a pretrained model can add."""

import os
import re
from collections.abc import Iterable
from io import BufferedIOBase, RawIOBase
from pathlib import Path
from typing import IO, cast

from loregraph.edition import Edition
from loregraph.errors import ModelError, UsageError
from loregraph.ingest.term_list import read_terms
from loregraph.results.term_lists import TermEdge, TermHierarchy
from loregraph.taxonomy.lists.candidates import Embed
from loregraph.taxonomy.lists.clues import Clues
from loregraph.taxonomy.lists.language import language_of_list
from loregraph.taxonomy.lists.organiser import organise
from loregraph.taxonomy.lists.wording import folded
from loregraph.text import embeddings, languages

MOST_TERMS = 50_000
LONGEST_TERM = 500
"""In characters."""
WITHOUT_ROOT = 0.3
"""The least confidence for an edge, where a term may as well stand alone."""


def organise_terms(
    edition: Edition | None,
    terms: str | os.PathLike[str] | IO[bytes] | Iterable[str],
    root: str | None = None,
    *,
    language: str | None = None,
    min_confidence: float | None = None,
    semantic: bool | None = None,
    model: str | os.PathLike[str] | None = None,
) -> TermHierarchy:
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise UsageError("The least confidence must be between 0 and 1.")
    if language is not None and not re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", language):
        raise UsageError(f"“{language[:20]}” is not a language code, such as en or de.")
    notes: list[str] = []
    names = _names(_listed(terms), root, notes)
    if language:
        language = languages.primary(language)
    elif (language := language_of_list(names)) != languages.ENGLISH:
        notes.append(f"The terms seem to be in the language “{language}”, so WordNet was not used.")
    embed = _embed(semantic, Path(model) if model else None, language, notes)
    known = Clues()
    if edition:
        from loregraph.operations.term_knowledge import add_library_clues

        notes += add_library_clues(edition, names, language, known)
    if min_confidence is None:
        min_confidence = 0 if root else WITHOUT_ROOT
    edges = organise(names, language, embed, known, min_confidence)
    top = names[:1] if root else [edge.child for edge in edges if not edge.parent]
    kept = [TermEdge(edge.child, edge.parent, edge.bases, edge.confidence) for edge in edges if edge.parent]
    return TermHierarchy(top, kept, language, notes)


def _listed(terms: str | os.PathLike[str] | IO[bytes] | Iterable[str]) -> list[str]:
    if isinstance(terms, str | os.PathLike):
        return read_terms(Path(terms))
    if isinstance(terms, BufferedIOBase | RawIOBase):
        return read_terms(cast("IO[bytes]", terms))
    listed = list(terms)
    if not all(isinstance(term, str) for term in listed):
        raise UsageError("Every term must be a string.")
    return cast("list[str]", listed)


def _names(terms: list[str], root: str | None, notes: list[str]) -> list[str]:
    """The root's, then each term's first spelling, sorted so that the list's order makes no difference."""
    if root is not None and not root.strip():
        raise UsageError("The root is empty.")
    terms, root = [" ".join(term.split()) for term in terms if term.strip()], " ".join((root or "").split())
    if long := next((term for term in (root, *terms) if len(term) > LONGEST_TERM), None):
        raise UsageError(f"“{long[:40]}…” is longer than a term's limit of {LONGEST_TERM} characters.")
    spellings: dict[str, str] = {}
    for term in terms:
        spellings.setdefault(folded(term), term)
        if len(spellings) > MOST_TERMS:
            raise UsageError(f"The list has more than the limit of {MOST_TERMS:,} terms.")
    if not spellings:
        raise UsageError("The list has no terms.")
    if repeats := len(terms) - len(spellings):
        notes.append(f"Repeated terms, which were left out: {repeats:,}.")
    return [spellings.pop(folded(root), root), *(spellings[key] for key in sorted(spellings))]


def _embed(semantic: bool | None, model: Path | None, language: str, notes: list[str]) -> Embed | None:
    """What was asked for must work. What is merely installed may fail, with a note."""
    if semantic is False:
        return None
    folder = embeddings.named_folder(model)
    is_asked_for = bool(semantic or folder)
    if not is_asked_for and not (embeddings.is_installed() and language == languages.ENGLISH):
        return None
    try:
        embedder = embeddings.embedder(folder)
    except ModelError as error:
        if is_asked_for:
            raise
        notes.append(f"Embeddings were not used. {error}")
        return None
    notes.append(f"Used the embeddings of {folder or embeddings.DEFAULT_MODEL}.")
    return embedder.embed
