"""N-Quads of every graph, and Turtle of the default graph or of its vocabularies."""

import base64
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from pyoxigraph import RdfFormat, parse, serialize

from loregraph.store import graphs
from loregraph.store.database import FORMAT_VERSION, Key, State
from loregraph.store.terms import GENID, LG, PREFIXES, RDF, SKOS, Term, Triple, literal, mint, to_ntriples

_RESTORE_GRAPH = mint("graph", "restore")
_SKOLEM = f"<{GENID.base}"


def with_blank_nodes(triples: Iterable[Triple]) -> Iterator[Triple]:
    start = len(_SKOLEM)
    for s, p, o in triples:
        yield (
            f"_:{s[start:-1]}" if s.startswith(_SKOLEM) and s[start:-1].replace("-", "0").isalnum() else s,
            p,
            f"_:{o[start:-1]}" if o.startswith(_SKOLEM) and o[start:-1].replace("-", "0").isalnum() else o,
        )


def n_quads(state: State, private: bool) -> Iterator[bytes]:
    """Each graph ends with what restores it, so that a file that is cut short is noticed."""
    hidden = graphs.retractions(state)
    subjects: set[Term] = set()
    for graph, record in graphs.records(state).items():
        if record.private and not private:
            continue
        seen: set[Triple] = set()
        for key, digest in graphs.segments(state, [graph]).items():
            triples = graphs.read_triples(state, digest)
            if not key.part.startswith(graphs.ITEMS):
                triples = [triple for triple in triples if triple not in seen]
                seen.update(triples)
            subjects.update(triple[0] for triple in triples if hidden)
            yield "".join([f"{s} {p} {o} {graph} .\n" for s, p, o in with_blank_nodes(triples)]).encode()
        model = base64.b64encode(state.read(Key(graphs.MODEL, graph))).decode()
        yield _restore_data(graph, {"record": asdict(replace(record, origin="")), "model": model})
    # A retraction may quote a source that has since been removed or made private.
    if shown := sorted(triple for triple in hidden if private or triple[0] in subjects):
        yield _restore_data(_RESTORE_GRAPH, {"retractions": to_ntriples(shown)})


def _restore_data(subject: Term, data: dict[str, object]) -> bytes:
    text = literal(json.dumps({"format": FORMAT_VERSION, **data}))
    return f"{subject} {LG.restoreData} {text} {_RESTORE_GRAPH} .\n".encode()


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
    parsed = parse(to_ntriples(ordered), RdfFormat.N_TRIPLES, lenient=True)
    return serialize(parsed, format=format, prefixes=PREFIXES) or b""
