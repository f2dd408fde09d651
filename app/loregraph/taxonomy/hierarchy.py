"""A graph of broader links that cannot hold a cycle."""

from collections.abc import Iterator

from loregraph.ancestry import ancestors
from loregraph.taxonomy.fragments import Basis


class Hierarchy:
    def __init__(self) -> None:
        self.parents: dict[int, dict[int, Basis]] = {}

    def ancestors(self, node: int) -> set[int]:
        return ancestors(node, self.parents)

    def link(self, child: int, parent: int, basis: Basis) -> bool:
        """Refuses a link that would close a cycle."""
        if child == parent or child in self.ancestors(parent):
            return False
        self.parents.setdefault(child, {}).setdefault(parent, basis)
        return True

    def edges(self) -> Iterator[tuple[int, int, Basis]]:
        """Without those that follow from others."""
        for child, parents in self.parents.items():
            implied = {above for parent in parents for above in self.ancestors(parent)}
            yield from ((child, parent, basis) for parent, basis in parents.items() if parent not in implied)
