"""What people decided about the learned taxonomy, by the labels' ids."""

from dataclasses import dataclass, field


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

    def mentioned(self) -> set[str]:
        """The labels that must be there for the decisions to make sense."""
        placed = {*self.parents, *(parent for parents in self.parents.values() for parent in parents)}
        return {*self.names, *placed, *self.merged.values(), *(label for label, _ in self.separated)} - self.banned
