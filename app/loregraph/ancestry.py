"""Walks up a hierarchy, which may have cycles."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node")


def ancestors(node: Node, parents: Mapping[Node, Iterable[Node]]) -> set[Node]:
    found: set[Node] = set()
    waiting = [node]
    while waiting:
        new = set(parents.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found
