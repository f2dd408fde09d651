"""Picks the small part of a hierarchy that a page shows. Hierarchies can be huge, and have cycles."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from loregraph.results import Node, Scheme, Tree

_MOST_PATHS = 8


@dataclass
class Branch:
    node: Node
    children: list["Branch"] = field(default_factory=list)
    """The first few, or none if they are to be fetched when the branch is opened."""


def branches(tree: Tree, iris: Sequence[str]) -> list[Branch]:
    return [Branch(tree.nodes[iri]) for iri in iris]


def opened_along(tree: Tree, top: Sequence[str], path: Sequence[str], width: int) -> list[Branch]:
    """At most `width` labels a level, and always the one on the path, which alone is opened."""
    roots: list[Branch] = []
    level, iris = roots, top
    for step in path:
        level += branches(tree, iris[:width] if step in iris[:width] else [*iris[: width - 1], step])
        level = next(branch for branch in level if branch.node.iri == step).children
        iris = tree.nodes[step].children
    level += branches(tree, iris[:width])
    return roots


def in_a_scheme(tree: Tree, paths: Sequence[list[str]]) -> tuple[Scheme | None, list[str]]:
    """A scheme, and the part of a path that runs down from its top. Paths may start above it, round a cycle."""
    found = (
        (scheme, path[depth:])
        for path in paths
        for depth, step in enumerate(path)
        for scheme in tree.schemes
        if step in scheme.top
    )
    return next(found, (None, []))


def paths_to(end: str, parents_of: Callable[[str], Sequence[str]]) -> list[list[str]]:
    """Ways down from the top, `end` included: the shortest through each of its parents."""
    parents = [parent for parent in parents_of(end) if parent != end]
    return [[*_shortest_path(parent, end, parents_of), end] for parent in parents[:_MOST_PATHS]] or [[end]]


def _shortest_path(end: str, avoided: str, parents_of: Callable[[str], Sequence[str]]) -> list[str]:
    child_of = {end: avoided, avoided: avoided}
    waiting, top = deque([end]), end
    # In a cycle with nothing above it, the farthest label stands for the top.
    while waiting and (parents := parents_of(top := waiting.popleft())):
        new = [parent for parent in parents if parent not in child_of]
        child_of |= dict.fromkeys(new, top)
        waiting += new
    path = [top]
    while path[-1] != end:
        path.append(child_of[path[-1]])
    return path
