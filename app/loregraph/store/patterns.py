"""Looks up triple patterns in a snapshot, by terms as strings."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from loregraph.store.terms import Term, Triple, datatype_of, is_iri, language_of, value_of

Pattern = tuple[Term | None, Term | None, Term | None]
"""None stands for anything."""


def matching(store: Store, pattern: Pattern, graph: Term | None = None) -> Iterator[Triple]:
    """In a named graph, or else in the default graph."""
    for quad in _quads(store, pattern, _node(graph) if graph else DefaultGraph()):
        yield str(quad.subject), str(quad.predicate), str(quad.object)


def graphs_holding(store: Store, triple: Triple) -> list[Term]:
    return [str(quad.graph_name) for quad in _quads(store, triple, None) if isinstance(quad.graph_name, NamedNode)]


def _quads(store: Store, pattern: Pattern, graph: Any) -> Any:
    try:
        s, p, o = (_node(term) for term in pattern)
        return store.quads_for_pattern(s, p, o, graph)
    except (TypeError, ValueError):
        return ()  # such as for a literal as the subject, which nothing matches


@lru_cache(10_000)
def _node(term: Term | None) -> Any:
    if term is None:
        return None
    if is_iri(term):
        return NamedNode(value_of(term))
    return Literal(value_of(term), language=language_of(term) or None, datatype=_node(datatype_of(term)))
