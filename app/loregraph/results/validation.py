"""What `Library.validate` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(slots=True)
class Case:
    iri: str
    id: str
    """An item's id, a concept's name, or else the IRI."""
    value: str | None
    """The value at fault, if there is one."""


@dataclass
class Problem:
    severity: str
    """One of "violation", "warning" and "info", unless the shapes have their own."""
    message: str
    path: str | None
    """The property's IRI, if the problem is with a single one."""
    count: int
    """Of the things that have it."""
    cases: list[Case]


@dataclass
class Validation:
    conforms: bool
    """As in SHACL: there is no problem of any severity."""
    violations: int
    problems: list[Problem]
    """The gravest first, and then the most frequent."""
    notes: list[str]
    """What in the shapes was not checked."""
    _turtle: Callable[[], bytes] = field(repr=False, compare=False)

    def as_turtle(self) -> bytes:
        """The standard SHACL validation report."""
        return self._turtle()
