"""N-Quads of every graph, and Turtle of the default graph or of its vocabularies."""

import base64
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from pyoxigraph import RdfFormat, parse, serialize

from loregraph.store import dump_format, graphs
from loregraph.store.database import FORMAT_VERSION, Key, State
from loregraph.store.terms import GENID, LG, PREFIXES, RDF, SKOS, Term, Triple, to_ntriples

_SKOLEM_START = f"<{GENID.base}"
_SKOLEM = re.compile(re.escape(_SKOLEM_START) + "([0-9A-Za-z][0-9A-Za-z-]*)>")


def with_blank_nodes(triples: Iterable[Triple]) -> Iterator[Triple]:
    return ((_as_blank(s), p, _as_blank(o)) for s, p, o in triples)


def _as_blank(term: Term) -> Term:
    return f"_:{found[1]}" if term.startswith(_SKOLEM_START) and (found := _SKOLEM.fullmatch(term)) else term


def n_quads(state: State, private: bool) -> Iterator[bytes]:
    return dump_format.with_checksum(_graphs_and_retractions(state, private))


def _graphs_and_retractions(state: State, private: bool) -> Iterator[bytes]:
    yield dump_format.line(format=FORMAT_VERSION)
    retracted = graphs.retractions(state)
    # A retraction may quote a source that has since been removed or made private.
    unseen = set() if private else {term for triple in retracted for term in triple[::2]}
    for graph, record in graphs.records(state).items():
        if record.private and not private:
            continue
        segments = graphs.segments(state, [graph])
        yield dump_format.line(
            record=replace(record, origin="").as_json(),
            segments={key.part: state.blob(digest).count(b"\n") for key, digest in segments.items()},
            model=base64.b64encode(state.read(Key(graphs.MODEL, graph))).decode(),
        )
        for digest in segments.values():
            triples = graphs.read_triples(state, digest)
            unseen.difference_update(chain.from_iterable(triples if unseen else ()))
            yield "".join([f"{s} {p} {o} {graph} .\n" for s, p, o in with_blank_nodes(triples)]).encode()
    yield dump_format.line(retractions=to_ntriples(sorted(t for t in retracted if unseen.isdisjoint(t[::2]))))


def turtle(state: State) -> Iterator[bytes]:
    yield written(graphs.default_graph(state), RdfFormat.TURTLE)


def skos(state: State) -> Iterator[bytes]:
    """The concept schemes alone, as Skosmos and Annif take them."""
    triples = graphs.default_graph(state, graphs.SHARED)
    described = {s for s, p, o in triples if p == RDF.type and SKOS.holds(o)}
    kept = (t for t in triples if t[0] in described and not LG.holds(t[2] if t[1] == RDF.type else t[1]))
    yield written(kept, RdfFormat.TURTLE)


def written(triples: Iterable[Triple], format: RdfFormat) -> bytes:
    ordered = sorted(with_blank_nodes(triples), key=lambda triple: (triple[0], triple[1] != RDF.type, triple[1:]))
    return serialised(ordered, format, {})


def serialised(triples: Iterable[Triple], format: RdfFormat, more_prefixes: dict[str, str]) -> bytes:
    """In the order given."""
    parsed = parse(to_ntriples(triples), RdfFormat.N_TRIPLES, lenient=True)
    return serialize(parsed, format=format, prefixes=PREFIXES | more_prefixes) or b""
