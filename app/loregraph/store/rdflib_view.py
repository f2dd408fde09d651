"""Read-only rdflib Graphs over a snapshot, or over anything else that can match a triple pattern."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rdflib import Graph, Literal, URIRef
from rdflib.store import Store

from loregraph.errors import UsageError
from loregraph.store.patterns import Pattern, matching
from loregraph.store.snapshots import Snapshot
from loregraph.store.terms import PREFIXES, XSD, Term, Triple, datatype_of, is_iri, language_of, literal, value_of

Match = Callable[[Pattern], Iterable[Triple]]
Prepare = Callable[[str, dict[str, Any]], Any]
"""Takes the text of a query and its prefixes, and gives rdflib's prepared query. It may refuse it."""


def rdflib_graph(snapshot: Snapshot) -> Graph:
    """Its default graph."""

    def size() -> int:
        counted: Any = snapshot.store.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
        return int(next(counted)["n"].value)

    return graph_of(lambda pattern: matching(snapshot.store, pattern), size)


def graph_of(match: Match, size: Callable[[], int] | None = None, query: Prepare | None = None) -> Graph:
    return Graph(_MatchingStore(match, size, query), bind_namespaces="none")


class _MatchingStore(Store):
    context_aware = graph_aware = True  # it has one graph, but pySHACL wraps any store in a dataset

    def __init__(self, match: Match, size: Callable[[], int] | None, prepare: Prepare | None) -> None:
        super().__init__()
        self._match, self._size, self._prepare = match, size, prepare
        self._prefixes = {prefix: URIRef(base) for prefix, base in PREFIXES.items()}

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        try:
            s, p, o = (None if node is None else to_term(node) for node in triple_pattern)
        except ValueError:
            return  # a malformed language tag, which nothing has
        for triple in self._match((s, p, o)):
            yield tuple(map(to_rdflib, triple)), iter(())

    def query(self, query: Any, initNs: Any, initBindings: Any, queryGraph: str, **kwargs: Any) -> Any:
        if self._prepare is None:
            raise NotImplementedError  # which leaves the query to rdflib
        graph = Graph(self, bind_namespaces="none")
        return graph.query(self._prepare(query, initNs), initBindings=initBindings, use_store_provided=False)

    def __len__(self, context: Any = None) -> int:
        return self._size() if self._size else sum(1 for _ in self._match((None, None, None)))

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


def to_term(node: Any) -> Term:
    if not isinstance(node, Literal):
        return f"<{node}>"
    is_typed = node.datatype is not None and f"<{node.datatype}>" != XSD.string
    return literal(str(node), node.language) + (f"^^<{node.datatype}>" if is_typed else "")


def to_rdflib(term: Term) -> URIRef | Literal:
    if is_iri(term):
        return URIRef(value_of(term))
    datatype = datatype_of(term)
    return Literal(value_of(term), lang=language_of(term) or None, datatype=datatype and URIRef(value_of(datatype)))
