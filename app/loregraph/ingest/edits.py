"""People's edits: what they insert goes into a graph of its own, and what they delete is retracted for good."""

from collections.abc import Iterable

from pyoxigraph import RdfFormat, Store, parse

from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest.linked_data import normalised
from loregraph.ingest.minting import Minter
from loregraph.ingest.rdf import parse_rdf
from loregraph.ingest.sources import put_stated, stated_triples
from loregraph.store import graphs
from loregraph.store.database import State, Transaction
from loregraph.store.terms import Triple, datatype_of, digest, from_ntriples, to_ntriples

EDITS = graphs.graph_iri("edits", "people")


def edited_triples(state: State) -> list[Triple]:
    return stated_triples(state, EDITS)


def store_edits(transaction: Transaction, deleted: Iterable[Triple], inserted: Iterable[Triple]) -> None:
    deleted, inserted, own = set(deleted), list(inserted), edited_triples(transaction)
    kept = list(dict.fromkeys([triple for triple in own if triple not in deleted] + inserted))
    retracted = graphs.retractions(transaction) | deleted
    graphs.put_retractions(transaction, retracted - {*inserted, *_other_spellings(inserted, retracted)})
    if kept:
        put_stated(transaction, graphs.GraphRecord("edits", "people"), graphs.partition("", "", kept))
    else:
        graphs.drop_graph(transaction, EDITS)


def read_update(state: State, deleted: str, inserted: str) -> tuple[list[Triple], list[Triple]]:
    """The triples behind the lines that a SPARQL update took from and gave to a snapshot."""
    try:
        list(parse(deleted + inserted, RdfFormat.N_TRIPLES))
        new = parse_rdf(inserted.encode(), RdfFormat.N_TRIPLES, digest(str(state.commit), inserted))
    except SyntaxError:
        raise UsageError(
            "Named graphs belong to sources and enrichers, and cannot be edited. Edit the default graph, without GRAPH."
        ) from None
    except UnreadableError as error:
        raise UsageError(f"The update cannot be stored. {error}") from None
    gone = from_ntriples(deleted)
    return gone + _other_spellings(gone, graphs.graph_triples(state, graphs.public_graphs(state))), normalised(
        new, Minter("edits")
    )


def _other_spellings(triples: list[Triple], among: Iterable[Triple]) -> list[Triple]:
    """A snapshot normalises values, so that its 1 stands also for a source's "01"."""
    typed = {_as_in_snapshot(triple) for triple in triples if triple[2][0] == '"' and datatype_of(triple[2])}
    places = {triple[:2] for triple in typed}
    return [triple for triple in (among if typed else ()) if triple[:2] in places and _as_in_snapshot(triple) in typed]


def _as_in_snapshot(triple: Triple) -> Triple:
    store = Store()
    store.load(to_ntriples([triple]), RdfFormat.N_TRIPLES)
    return triple[0], triple[1], str(next(iter(store)).object)
