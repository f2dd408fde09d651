"""A graph of broader links that cannot hold a cycle."""

from collections import defaultdict
from collections.abc import Iterator

from loregraph.ancestry import ancestors
from loregraph.taxonomy.scheme import Edge


class Hierarchy:
    def __init__(self) -> None:
        self.parents: dict[str, dict[str, Edge]] = {}

    def ancestors(self, node: str) -> set[str]:
        return ancestors(node, self.parents)

    def link(self, edge: Edge) -> bool:
        """Refuses a link that would close a cycle."""
        if edge.child == edge.parent or edge.child in self.ancestors(edge.parent):
            return False
        self.parents.setdefault(edge.child, {}).setdefault(edge.parent, edge)
        return True

    def unlink(self, child: str, parent: str) -> None:
        del self.parents[child][parent]
        if not self.parents[child]:
            del self.parents[child]

    def edges(self) -> Iterator[Edge]:
        """Without those that follow from others."""
        for parents in self.parents.values():
            implied = {above for parent in parents for above in self.ancestors(parent)}
            yield from (edge for parent, edge in parents.items() if parent not in implied)

    def reduce(self) -> None:
        edges, self.parents = list(self.edges()), {}
        for edge in edges:
            self.parents.setdefault(edge.child, {})[edge.parent] = edge

    def children(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for edge in self.edges():
            found[edge.parent].append(edge.child)
        return found
