"""Named graphs on top of the database: their records, segments, provenance and retractions.

A graph is stored as segments of N-Triples. Triples about items are in segments named after a *bucket* of items,
the same name in every graph, so all that is known of an item is found, replaced and removed together.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal
from urllib.parse import quote

from loregraph.store.database import Key, State, Transaction
from loregraph.store.terms import LG, PROV, RDF, RDFS, Term, Triple, from_ntriples, literal, mint, to_ntriples

GRAPH, SEGMENT, MODEL = "graph", "segment", "model"
RETRACTIONS = Key("retractions", "")

ITEMS, SHARED, PROVENANCE = "items/", "shared/", "provenance"
"""How a segment's name starts: a bucket of items; knowledge about anything else; the graph's own description."""

LEARNED = SHARED + "learned"
"""The segment for what an enricher's `fit` returned."""

BUCKET_SIZE = 500

Kind = Literal["source", "enricher", "edits", "bundled"]
_CLASS_OF_KIND = {
    "source": LG.SourceGraph,
    "enricher": LG.EnricherGraph,
    "edits": LG.EditsGraph,
    "bundled": LG.BundledGraph,
}


@dataclass(frozen=True)
class HarvestMark:
    """How far a source has been harvested. It is part of the commit, so undoing and restoring keep it true."""

    selection: str
    """A digest of the repository's address and the sets."""
    prefix: str
    since: str
    """Every change before this time, by the repository's clock, has been taken. Empty if that holds of no time."""


@dataclass
class GraphRecord:
    kind: Kind
    name: str
    private: bool = False
    origin: str = ""
    """Where a source was read from. It stays out of the RDF, which may be published."""
    digest: str = ""
    """Of a source's content, or of the inputs that an enricher was fitted on."""
    items: int = 0
    version: int = 0
    """Of an enricher."""
    used: list[Term] = field(default_factory=list)
    """The graphs that an enricher learned from."""
    notes: list[str] = field(default_factory=list)
    harvest: HarvestMark | None = None

    def as_json(self) -> dict[str, Any]:
        """Without `harvest` if there is none, so that the records of older libraries stay as they are."""
        return {key: value for key, value in asdict(self).items() if value is not None}

    @property
    def iri(self) -> Term:
        return graph_iri(self.kind, self.name)


def graph_iri(kind: Kind, name: str) -> Term:
    return mint("graph", kind, name)


def records(state: State) -> dict[Term, GraphRecord]:
    return {key.name: parse_record(state.blob(digest)) for key, digest in state.entries(GRAPH).items()}


def parse_record(stored: bytes) -> GraphRecord:
    fields = json.loads(stored)
    mark = fields.pop("harvest", None)
    return GraphRecord(**fields, harvest=mark and HarvestMark(**mark))


def public_graphs(state: State, *kinds: Kind) -> list[Term]:
    return [iri for iri, graph in records(state).items() if not graph.private and (not kinds or graph.kind in kinds)]


def private_graphs(state: State) -> set[Term]:
    return {iri for iri, graph in records(state).items() if graph.private}


def past_records(state: State, graph: Term) -> list[GraphRecord]:
    """Oldest first."""
    return [parse_record(version) for version in state.versions(Key(GRAPH, graph))]


def has_been_public(state: State, graph: Term) -> bool:
    return not all(record.private for record in past_records(state, graph))


def segments(state: State, graphs: Iterable[Term], prefix: str = "") -> dict[Key, str]:
    return {key: digest for graph in graphs for key, digest in state.entries(SEGMENT, graph, prefix).items()}


def read_triples(state: State, digest: str | None) -> list[Triple]:
    return from_ntriples(state.blob(digest).decode())


def graph_triples(state: State, graphs: Iterable[Term], prefix: str = "") -> Iterator[Triple]:
    for digest in segments(state, graphs, prefix).values():
        yield from read_triples(state, digest)


def retractions(state: State) -> set[Triple]:
    return set(read_triples(state, state.digest(RETRACTIONS)))


def default_graph(state: State, prefix: str = "") -> list[Triple]:
    """The set union of the public graphs, less what people retracted."""
    hidden = retractions(state)
    return [t for t in dict.fromkeys(graph_triples(state, public_graphs(state), prefix)) if t not in hidden]


def put_retractions(transaction: Transaction, triples: Iterable[Triple]) -> None:
    transaction.put(RETRACTIONS, to_ntriples(sorted(triples)).encode())


def put_segment(transaction: Transaction, graph: Term, part: str, triples: Iterable[Triple]) -> None:
    transaction.put(Key(SEGMENT, graph, part), to_ntriples(triples).encode())


def put_segments(transaction: Transaction, graph: Term, parts: Mapping[str, list[Triple]], prefix: str = "") -> None:
    """Make these the graph's only segments under the prefix."""
    for key in transaction.entries(SEGMENT, graph, prefix):
        if key.part not in parts:
            transaction.put(key, b"")
    for part, triples in parts.items():
        put_segment(transaction, graph, part, triples)


def put_record(transaction: Transaction, graph: GraphRecord) -> None:
    transaction.put(Key(GRAPH, graph.iri), json.dumps(graph.as_json()).encode())
    put_segment(transaction, graph.iri, PROVENANCE, provenance(graph))


def drop_graph(transaction: Transaction, graph: Term) -> None:
    put_segments(transaction, graph, {})
    transaction.put(Key(GRAPH, graph), b"")
    transaction.put(Key(MODEL, graph), b"")


def member_prefixes(source: str, member: str) -> tuple[str, str]:
    """How the names of the item segments and the shared segment of one file of a source start."""
    path = f"{quote(source, safe='')}/{quote(member, safe='')}/"
    return ITEMS + path, SHARED + path


def partition(source: str, member: str, triples: list[Triple]) -> dict[str, list[Triple]]:
    """One file's triples, by segment."""
    buckets, shared = member_prefixes(source, member)
    bucket_of = {item: f"{buckets}{at // BUCKET_SIZE:06}" for at, item in enumerate(items_in(triples))}
    return by_bucket(triples, bucket_of, shared)


def by_bucket(triples: Iterable[Triple], bucket_of: Mapping[Term, str], otherwise: str) -> dict[str, list[Triple]]:
    parts = defaultdict(list)
    for triple in triples:
        parts[bucket_of.get(triple[0], otherwise)].append(triple)
    return parts


def items_in(triples: Iterable[Triple]) -> list[Term]:
    item, is_a = LG.Item, RDF.type
    return [s for s, p, o in triples if o == item and p == is_a]


def items_of_segment(state: State, digest: str) -> list[Term]:
    """As `items_in`, without parsing the rest."""
    pieces = state.blob(digest).split(f" {RDF.type} {LG.Item} .\n".encode())
    return [piece[piece.rfind(b"\n") + 1 :].decode() for piece in pieces[:-1]]


def items_of_graphs(state: State, graphs: Iterable[Term]) -> set[Term]:
    return {item for digest in segments(state, graphs, ITEMS).values() for item in items_of_segment(state, digest)}


def provenance(graph: GraphRecord) -> Iterator[Triple]:
    # No times here: the same input gives the same graph, and the log says when.
    activity = mint("activity", graph.kind, graph.name)
    yield graph.iri, RDF.type, PROV.Entity
    yield graph.iri, RDF.type, _CLASS_OF_KIND[graph.kind]
    yield graph.iri, RDFS.label, literal(graph.name)
    yield graph.iri, PROV.wasGeneratedBy, activity
    yield activity, RDF.type, PROV.Activity
    yield activity, PROV.wasAssociatedWith, LG.Curator if graph.kind == "edits" else LG.Loregraph
    for used in graph.used:
        yield activity, PROV.used, used
        yield graph.iri, PROV.wasDerivedFrom, used
