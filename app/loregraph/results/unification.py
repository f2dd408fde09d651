"""What aligning and merging schemes returns."""

from dataclasses import dataclass, field

from loregraph.results import Named


@dataclass
class Mapping:
    source: Named
    relation: str
    """The name of a SKOS mapping property. The target of a broadMatch is the broader concept."""
    target: Named
    score: float | None
    """None for one that is in the graph already."""
    reasons: list[str]


@dataclass
class Alignment:
    source: Named
    target: Named
    proposed: list[Mapping]
    """Best first. None of them is stored."""
    accepted: list[Mapping]
    shared_items: int
    """How many items have labels from both schemes."""


@dataclass
class Review:
    accepted: int
    rejected: int
    unchanged: int


@dataclass
class Gap:
    """A learned concept that a vocabulary lacks."""

    concept: Named
    items: int
    parent: Named | None
    """The vocabulary's concept that it would go under, if one was found."""
    score: float | None
    """Of that place."""
    reasons: list[str]
    synonyms: list[str]
    definition: str


@dataclass
class Gaps:
    scheme: Named
    language: str
    gaps: list[Gap]
    """The most useful first."""
    total: int
    """Before any limit."""


@dataclass
class SchemeMerge:
    source: Named
    target: Named
    merged: list[Mapping]
    """The pairs that became one concept."""
    moved: int
    """The concepts with no counterpart."""
    notes: list[str] = field(default_factory=list)
