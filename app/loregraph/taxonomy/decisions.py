"""What people decided about the learned taxonomy, by the labels' ids."""

from dataclasses import dataclass, field


@dataclass
class Remembered:
    """A label as it was when a decision named it, so that it can be put back if the learner drops it."""

    name: str
    is_topic: bool = False
    is_term: bool = False
    """Whether a text that has its name is about it."""
    parents: list[str] = field(default_factory=list)


@dataclass
class Decisions:
    names: dict[str, str] = field(default_factory=dict)
    """Of the labels that were renamed or added."""
    parents: dict[str, list[str]] = field(default_factory=dict)
    """The parents that people gave a label."""
    unlinked: set[tuple[str, str]] = field(default_factory=set)
    """A child, and a parent that it was taken from."""
    merged: dict[str, str] = field(default_factory=dict)
    """A label that is gone, and the one that took its place."""
    separated: set[tuple[str, str]] = field(default_factory=set)
    """A label, and a name that is no synonym of it."""
    banned: set[str] = field(default_factory=set)
    moved: set[str] = field(default_factory=set)
    """The labels that have no parents but those that people gave them. With none, they are at the top."""
    kinds: set[tuple[str, str]] = field(default_factory=set)
    """A child, and a parent that people said it is a kind of."""
    added: set[str] = field(default_factory=set)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """The other names that people gave a label."""
    parts: dict[str, list[str]] = field(default_factory=dict)
    """A topic that was split, and the topics that share its items."""
    seeds: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each of those, the keys of the terms that draw an item to it, with their weights."""
    cited: set[str] = field(default_factory=set)
    """The labels that people's rules and corrections give to items."""
    remembered: dict[str, Remembered] = field(default_factory=dict)

    def mentioned(self) -> set[str]:
        """The labels that must be there for the decisions to make sense."""
        placed = {*self.moved, *self.parents, *(parent for parents in self.parents.values() for parent in parents)}
        named = {*self.names, *self.synonyms, *(label for label, _ in self.separated)}
        return (
            {*named, *placed, *self.cited, *self.merged.values(), *self.parts, *self.seeds}
            - self.banned
            - self.merged.keys()
        )
