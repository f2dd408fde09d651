"""What editing rules and labels returns."""

from dataclasses import dataclass

from loregraph.results import Named, RuleDetails


@dataclass
class RuleShown(RuleDetails):
    name: str
    """What the commands know it by."""
    enabled: bool
    comment: str
    weights: list[tuple[str, float]]
    """A weighted rule's heaviest terms. Such a rule has no SWRL."""


@dataclass
class ItemName:
    iri: str
    id: str
    title: str


@dataclass
class LabelChange:
    label: Named
    items: list[ItemName]
    is_ancestor: bool
    """Whether it only follows a narrower label that the same items gain or lose."""


@dataclass
class Preview:
    rule: RuleShown
    gained: list[LabelChange]
    lost: list[LabelChange]
    notes: list[str]


@dataclass
class RuleChange(Preview):
    changed: bool
    """False if the library was that way already, so that no commit was made."""


@dataclass
class Curation:
    """What one edit of labels did."""

    words: str
    labels: list[Named]
    """Those that it made or changed."""
    changed: bool
    """False if the library was that way already, so that no commit was made."""
    items_gaining: int
    items_losing: int
    """How many items lost a label."""
    notes: list[str]


@dataclass
class Decision:
    kind: str
    """rename, move, merge, split, add or ban."""
    label: Named
    others: list[Named]
    """Its parents, what it was merged or split into, or what was banned with it."""
    scheme: Named
    words: str
