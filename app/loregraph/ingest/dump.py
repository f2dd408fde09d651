"""Reads and checks a library's N-Quads export."""

import base64
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from pydantic import TypeAdapter

from loregraph.errors import UnreadableError
from loregraph.ingest.rdf import parse_exported_quads
from loregraph.store import dump_format, graphs
from loregraph.store.database import FORMAT_VERSION
from loregraph.store.graphs import GraphRecord
from loregraph.store.terms import Term, Triple, from_ntriples, iri, to_ntriples, value_of


@dataclass
class DumpedGraph:
    record: GraphRecord
    model: bytes
    segments: dict[str, bytes]

    def triples(self) -> list[Triple]:
        stated = (ntriples for part, ntriples in self.segments.items() if part != graphs.PROVENANCE)
        return from_ntriples(b"".join(stated).decode())


@dataclass
class Dump:
    graphs: list[DumpedGraph] = field(default_factory=list)
    retractions: list[Triple] = field(default_factory=list)

    def of_kind(self, kind: str) -> list[DumpedGraph]:
        return [graph for graph in self.graphs if graph.record.kind == kind]


def read_dump(data: bytes) -> Dump:
    """Raises UnreadableError."""
    # Git and editors may have changed the line ends.
    data = data.replace(b"\r\n", b"\n")
    if not dump_format.is_whole(data):
        raise UnreadableError("It is an export of a library, but has been cut short or changed.")
    dump, quads = Dump(), parse_exported_quads(data)
    try:
        for _, _, value, _ in quads:
            described = json.loads(value_of(value))
            if described.get("format", FORMAT_VERSION) > FORMAT_VERSION:
                raise UnreadableError("It was exported by a later Loregraph. Upgrade to restore it.")
            if "record" in described:
                dump.graphs.append(_read_graph(described, quads))
            if "retractions" in described:
                dump.retractions = [quad[:3] for quad in parse_exported_quads(described["retractions"].encode())]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UnreadableError("It is an export of a library, but its restore data is damaged.") from None
    return dump


def _read_graph(described: dict[str, Any], quads: Iterator[tuple[Term, Term, Term, Term]]) -> DumpedGraph:
    record = TypeAdapter(GraphRecord).validate_python(described["record"])
    record.used = [iri(graph[1:-1]) for graph in record.used]
    own, segments = record.iri, {}
    for part, length in described["segments"].items():
        triples = [quad[:3] for quad in islice(quads, length) if quad[3] == own]
        if len(triples) != length:
            raise ValueError(part)
        segments[part] = to_ntriples(triples).encode()
    return DumpedGraph(record, base64.b64decode(described["model"], validate=True), segments)
