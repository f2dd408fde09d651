"""What `Library`'s methods return. The command line and the HTTP API give the same fields as JSON."""

from dataclasses import dataclass, field
from typing import Any

import orjson


@dataclass
class Named:
    iri: str
    label: str


@dataclass
class Match:
    """Words of the item, by character offsets into its `field`: "title" or "text"."""

    field: str
    start: int
    end: int
    text: str


@dataclass
class Evidence:
    kind: str
    reason: str
    """In words, to follow "The item"."""
    rule: str | None = None
    share: float | None = None
    """Of a weighted score."""
    matches: list[Match] = field(default_factory=list)
    effect: float | None = None
    """How far it moved a calibrated score, up or down."""


@dataclass
class Tag:
    iri: str
    label: str
    scheme: str
    """Its scheme's name. Scores of different schemes do not compare."""
    score: float
    path: list[Named]
    """From the top of the hierarchy down to this label."""
    evidence: list[Evidence]


@dataclass
class Classification:
    id: str
    labels: list[Tag]


@dataclass
class Weighing:
    """What a label's weighted rule makes of an item, whether or not that is enough."""

    rule: str
    score: float
    threshold: float
    evidence: list[Evidence]
    missing: list[str]
    """The rule's heaviest terms that the item lacks."""


@dataclass
class ItemDetails:
    iri: str
    id: str
    title: str
    text: str
    language: str
    labels: list[Tag]


@dataclass
class RuleDetails:
    iri: str
    kind: str
    swrl: str
    words: str
    confidence: float | None
    support: int | None


@dataclass
class Node:
    """A label in its hierarchy."""

    iri: str
    label: str
    is_topic: bool
    items: int
    parents: list[str]
    children: list[str]
    """Topics first, then by how many items they have."""


@dataclass
class Scheme:
    iri: str
    label: str
    top: list[str]


@dataclass
class Tree:
    schemes: list[Scheme]
    nodes: dict[str, Node]
    """By IRI. A user's vocabulary may have cycles."""


@dataclass
class FileProblem:
    path: str
    cause: str


@dataclass
class SourceChange:
    name: str
    action: str
    """One of "added", "replaced", "unchanged", "restored" and "removed"."""
    items: int


@dataclass
class Report:
    """What a change to the library did."""

    sources: list[SourceChange] = field(default_factory=list)
    refused: list[FileProblem] = field(default_factory=list)
    warnings: list[FileProblem] = field(default_factory=list)
    fitted: list[str] = field(default_factory=list)
    """The enrichers that learned anew."""
    notes: list[str] = field(default_factory=list)
    """What could not be learned."""
    inserted: int = 0
    deleted: int = 0


@dataclass
class Classified:
    items: list[Classification]
    refused: list[FileProblem]
    warnings: list[FileProblem]


@dataclass
class SourceStatus:
    name: str
    items: int
    private: bool
    origin: str


@dataclass
class EnricherStatus:
    name: str
    state: str
    """One of "current", "out of date" and "not run"."""
    notes: list[str]


@dataclass
class Status:
    format: int
    commit: int
    items: int
    """In public sources."""
    sources: list[SourceStatus]
    enrichers: list[EnricherStatus]
    retractions: int


@dataclass
class Verification:
    """Another reasoner's view of the OWL export. The pairs are of an item's IRI and a label's."""

    consistent: bool
    agreed: int
    only_ours: list[tuple[str, str]]
    only_theirs: list[tuple[str, str]]


def to_json(result: Any) -> str:
    return orjson.dumps(result).decode()
