"""A learned taxonomy as plain values. Labels are known by ids, which stay the same from build to build."""

from dataclasses import dataclass, field
from enum import StrEnum


class Basis(StrEnum):
    """Why an edge is there."""

    HEAD_NOUN = "head noun"
    WORDNET = "WordNet"
    PATTERN = "pattern"
    SUBSUMPTION = "subsumption"
    INCLUSION = "inclusion"
    CLUSTER = "cluster"
    TOPIC = "topic"
    CURATOR = "curator"


@dataclass
class Definition:
    sentence: str
    document: str
    """The id of the one that has the sentence."""


@dataclass
class Label:
    id: str
    name: str
    is_topic: bool = False
    terms: list[int] = field(default_factory=list)
    """The index terms that mean it: its own, then its synonyms. A topic or a group may have none."""
    synonyms: list[str] = field(default_factory=list)
    """Its other names."""
    sense: str | None = None
    context: str | None = None
    """For terms that other subjects use too, the top topic within which they mean this label."""
    definition: Definition | None = None


@dataclass
class Edge:
    child: str
    parent: str
    bases: list[str]
    """Values of `Basis`, the strongest first."""
    confidence: float
    is_a: bool = False
    quote: str = ""
    """The words of a pattern that showed it."""


@dataclass
class Scheme:
    labels: list[Label] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    related: list[tuple[str, str]] = field(default_factory=list)
    """Each pair once."""
    leaves: list[str] = field(default_factory=list)
    """The topic that each row of the placement weights puts a document in. Several rows may share one."""

    def parents(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {label.id: set() for label in self.labels}
        for edge in self.edges:
            found[edge.child].add(edge.parent)
        return found

    def paths(self) -> list[list[str]]:
        """For each of `leaves`, the topics from the top down to it."""
        topics = {label.id for label in self.labels if label.is_topic}
        above = {edge.child: edge.parent for edge in self.edges if edge.child in topics and edge.parent in topics}
        paths = [[leaf] for leaf in self.leaves]
        for path in paths:
            while path[0] in above:
                path.insert(0, above[path[0]])
        return paths
