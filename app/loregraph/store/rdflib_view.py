"""A snapshot's default graph as a read-only rdflib Graph."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox
from rdflib import XSD, Graph, Literal, URIRef
from rdflib.store import Store

from loregraph.errors import UsageError
from loregraph.store.snapshots import Snapshot
from loregraph.store.terms import PREFIXES


def rdflib_graph(snapshot: Snapshot) -> Graph:
    return Graph(_SnapshotStore(snapshot), bind_namespaces="none")


class _SnapshotStore(Store):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot = snapshot
        self._prefixes = {prefix: URIRef(base) for prefix, base in PREFIXES.items()}

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        try:
            quads = self._snapshot.store.quads_for_pattern(*map(_to_oxigraph, triple_pattern), ox.DefaultGraph())  # type: ignore[call-arg]
        except (TypeError, ValueError):
            return  # such as a literal for a subject, which nothing matches
        for quad in quads:
            yield tuple(map(_to_rdflib, quad.triple)), iter(())

    def __len__(self, context: Any = None) -> int:
        counted: Any = self._snapshot.store.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
        return int(next(counted)["n"].value)

    def add(self, *_: Any, **__: Any) -> None:
        raise UsageError("This graph is read-only. Change the library with `update` or `add`.")

    remove = addN = add

    def bind(self, prefix: str, namespace: URIRef, override: bool = True) -> None:
        self._prefixes[prefix] = namespace

    def namespace(self, prefix: str) -> URIRef | None:
        return self._prefixes.get(prefix)

    def prefix(self, namespace: URIRef) -> str | None:
        return next((prefix for prefix, base in self._prefixes.items() if base == namespace), None)

    def namespaces(self) -> Iterator[tuple[str, URIRef]]:
        return iter(list(self._prefixes.items()))


def _to_oxigraph(node: Any) -> Any:
    if isinstance(node, Literal):
        datatype = ox.NamedNode(node.datatype) if node.datatype else None
        return ox.Literal(str(node), language=node.language, datatype=datatype)
    return None if node is None else ox.NamedNode(str(node))


def _to_rdflib(node: Any) -> URIRef | Literal:
    if isinstance(node, ox.NamedNode):
        return URIRef(node.value)
    plain = node.language or node.datatype.value == str(XSD.string)
    return Literal(node.value, lang=node.language, datatype=None if plain else URIRef(node.datatype.value))
