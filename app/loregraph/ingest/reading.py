"""What comes of reading a source."""

from collections.abc import Callable
from dataclasses import dataclass, field

from loregraph.store.terms import Triple

Warn = Callable[[str], None]
"""Takes a sentence about something that was left out or guessed."""


@dataclass
class Member:
    """One file or package of a source."""

    path: str
    """Inside the source's folder, which is itself "."; for a source of one file, its name."""
    triples: list[Triple]


@dataclass
class Problem:
    path: str
    cause: str


@dataclass
class Reading:
    members: list[Member] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def some_of(names: list[str], shown: int = 5) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
