"""Adds one hierarchy's edges to another."""

from collections import defaultdict
from collections.abc import Iterable

from loregraph.ancestry import ancestors

Edge = tuple[str, str]
"""A child and its parent."""


def graft(stock: Iterable[Edge], added: Iterable[Edge]) -> tuple[set[Edge], list[Edge]]:
    """The edges of both, less those that the grafting makes redundant; and those left out as closing a cycle."""
    own: dict[str, set[str]] = defaultdict(set)
    for child, parent in stock:
        own[child].add(parent)
    parents = defaultdict(set, {child: set(above) for child, above in own.items()})
    refused = []
    for child, parent in added:
        if child == parent or parent in parents[child]:
            continue
        if child in ancestors(parent, parents):
            refused.append((child, parent))
        else:
            parents[child].add(parent)
    for child in sorted(child for child, above in parents.items() if len(above) > 1):
        for parent in sorted(parents[child]):
            # A shortcut that the stock had already is its owner's choice.
            if _is_shortcut(child, parent, parents) and not (parent in own[child] and _is_shortcut(child, parent, own)):
                parents[child].remove(parent)
    return {(child, parent) for child, above in parents.items() for parent in above}, refused


def _is_shortcut(child: str, parent: str, parents: dict[str, set[str]]) -> bool:
    others = (ancestors(other, parents) for other in parents[child] - {parent})
    return any(parent in above and child not in above for above in others)
