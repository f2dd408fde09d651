"""What `organise_terms` returns."""

from dataclasses import dataclass


@dataclass
class TermEdge:
    child: str
    parent: str
    bases: list[str]
    """The sources of evidence for it: stated links first, then the strongest."""
    confidence: float
    """The estimated probability that, of all the terms, this is the child's parent."""


@dataclass
class TermHierarchy:
    top: list[str]
    """The root, or without one, the terms that have no parent."""
    edges: list[TermEdge]
    """One for every other term, in alphabetical order."""
    language: str
    notes: list[str]
    """What was used besides the list, and what could not be."""
