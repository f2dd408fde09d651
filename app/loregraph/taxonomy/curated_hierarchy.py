"""The edges of a scheme once people have moved, merged, split and banned its labels."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from loregraph.ancestry import ancestors
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.scheme import Basis, Edge, Label

Router = Callable[[Label, list[str]], str]
"""Chooses, among the parts of a topic that was split, the one for a label that was under it."""


class Hierarchy:
    def __init__(self, labels: Mapping[str, Label], proposed: list[Edge], decisions: Decisions, route: Router) -> None:
        self._labels, self._decisions, self._route = labels, decisions, route
        self._banned, self._needed = set(decisions.banned), decisions.mentioned()
        self._proposed: dict[str, list[Edge]] = {id: [] for id in labels}
        for edge in proposed:
            self._proposed[edge.child].append(edge)
        self._wanted = {id: self._wanted_by(id) for id in labels}
        self.parents: dict[str, list[str]] = {}
        self._edges: dict[tuple[str, str], Edge] = {}
        while homeless := self._link_all():
            self._banned |= homeless
        for child, parents in self.parents.items():
            if len(parents) > 1:
                implied = set().union(*(ancestors(parent, self.parents) for parent in parents))
                self.parents[child] = [parent for parent in parents if parent not in implied]

    def edges(self) -> list[Edge]:
        return [self._edges[child, parent] for child in self._labels for parent in self.parents.get(child, ())]

    def has(self, id: str) -> bool:
        return id in self._labels and id not in self._banned and id not in self._decisions.merged

    def successor(self, id: str) -> str:
        seen = set()
        while id in self._decisions.merged and id not in seen:
            seen.add(id)
            id = self._decisions.merged[id]
        return id

    def holder(self, id: str) -> str | None:
        """The label itself, or what it was merged into, or the nearest topic above that is not banned."""
        found = (at for at in self._upwards(id, self._wanted) if self.has(at))
        return next((at for at in found if at == self.successor(id) or self._labels[at].is_topic), None)

    def in_one_line(self, one: str, other: str) -> bool:
        return one in {other, *ancestors(other, self.parents)} or other in ancestors(one, self.parents)

    def _wanted_by(self, id: str) -> list[Edge]:
        decisions, proposed = self._decisions, {edge.parent: edge for edge in self._proposed[id]}
        chosen = {}
        for parent in filter(self._labels.__contains__, decisions.parents.get(id, ())):
            edge, is_a = proposed.get(parent), (id, parent) in decisions.kinds
            chosen[parent] = Edge(id, parent, [Basis.CURATOR], 1, is_a)
            if edge:
                chosen[parent] = replace(edge, bases=[Basis.CURATOR, *edge.bases], confidence=1, is_a=is_a or edge.is_a)
        return list((chosen if id in decisions.moved else proposed | chosen).values())

    def _link_all(self) -> set[str]:
        """Returns the learner's concepts that a ban has left with no topic to be under."""
        self.parents, self._edges = {}, {}
        present, decisions = list(filter(self.has, self._labels)), self._decisions
        wanted = [edge for id in present for edge in self._wanted[id]]
        # People's edges go first, so that it is the learner's that gives way in a cycle.
        wanted.sort(key=lambda edge: edge.parent not in decisions.parents.get(edge.child, ()))
        refused = set()
        for edge in wanted:
            for standing in self._standing(edge, set()):
                if not self._link(standing):
                    refused.add(edge.child)
        homeless = set()
        for id in present:
            is_concept = not self._labels[id].is_topic
            if self.parents.get(id) or not self._wanted[id] or self._adopt(id, self._wanted):
                continue
            if (is_concept or id in refused) and self._adopt(id, self._proposed):
                continue
            if is_concept and id not in self._needed and id not in refused:
                homeless.add(id)
        return homeless

    def _standing(self, edge: Edge, passed: set[str]) -> Iterator[Edge]:
        """The edge, led on from a merged parent, past a banned one, and down from a split one to one of its parts."""
        parent = self.successor(edge.parent)
        is_new, is_there = parent not in passed, self.has(parent)
        passed.add(parent)
        parts = self._decisions.parts.get(parent, []) if is_new and (parent == edge.parent or not is_there) else []
        is_placed = not {edge.child, *passed}.isdisjoint(parts) or parent in self._decisions.parents.get(edge.child, ())
        if not is_placed and (open_parts := [part for part in parts if self._is_part(part, parent)]):
            part = self._route(self._labels[edge.child], open_parts)
            yield from self._standing(Edge(edge.child, part, [Basis.CURATOR], edge.confidence), passed)
        elif is_there:
            yield edge if parent == edge.parent else replace(edge, parent=parent, quote="")
        elif is_new:
            for step in self._wanted.get(parent if parent in self._labels else edge.parent, []):
                lifted = Edge(edge.child, step.parent, [Basis.CURATOR], edge.confidence, edge.is_a and step.is_a)
                yield from self._standing(lifted, passed)

    def _is_part(self, part: str, topic: str) -> bool:
        """Not once it has been banned, or merged back."""
        successor = self.successor(part)
        return successor != topic and self.has(successor)

    def _link(self, edge: Edge) -> bool:
        pair = child, parent = edge.child, edge.parent
        if pair in self._decisions.unlinked or child in {parent, *ancestors(parent, self.parents)}:
            return False
        if pair not in self._edges:
            self._edges[pair] = edge
            self.parents.setdefault(child, []).append(parent)
        return True

    def _adopt(self, id: str, edges: Mapping[str, list[Edge]]) -> bool:
        topics = (at for at in self._upwards(id, edges) if self.has(at) and self._labels[at].is_topic)
        return any(self._link(Edge(id, topic, [Basis.CURATOR], 1)) for topic in topics)

    def _upwards(self, id: str, edges: Mapping[str, list[Edge]]) -> Iterator[str]:
        """The label and all above it, nearest first, and before each what it was merged into."""
        waiting, seen = deque([id]), {id}
        while waiting:
            at = waiting.popleft()
            yield (successor := self.successor(at))
            for edge in (*edges.get(successor, ()), *edges.get(at, ())):
                if edge.parent not in seen:
                    seen.add(edge.parent)
                    waiting.append(edge.parent)
