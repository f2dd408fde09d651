"""Fills an Oxigraph store with one commit: afresh, or by patching the store of an earlier one.

It holds each public graph under its name, and the default graph spelled out, because Oxigraph's own union would
repeat a triple that two graphs share.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import DefaultGraph, Quad, RdfFormat, Store, parse

from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import Term

# A transaction writes about a third as fast as a bulk load, and each triple is in it twice.
_LARGEST_PATCH_SHARE = 0.15
_ALWAYS_PATCH_BYTES = 200_000
# A bulk load takes several times its input in memory.
_CHUNK_BYTES = 20_000_000


class Difference(NamedTuple):
    gone: list[Quad]
    come: list[Quad]


def load(store: Store, state: State) -> None:
    for chunk in _chunks(state):
        store.bulk_load(chunk, RdfFormat.N_QUADS, lenient=True)
    for quad in _retracted(state):
        store.remove(quad)
    store.flush()
    store.optimize()


def _chunks(state: State) -> Iterator[bytes]:
    pieces: list[bytes] = []
    size = 0
    for key, digest in graphs.segments(state, graphs.public_graphs(state)).items():
        ntriples = state.blob(digest)
        pieces += ntriples, _quads(ntriples, key.name)
        size += len(ntriples) + len(pieces[-1])
        if size > _CHUNK_BYTES:
            chunk, pieces, size = b"".join(pieces), [], 0
            yield chunk
    yield b"".join(pieces)


def _quads(ntriples: bytes, graph: Term) -> bytes:
    return ntriples.replace(b" .\n", f" {graph} .\n".encode())


def _retracted(state: State) -> set[Quad]:
    return set(parse(state.read(graphs.RETRACTIONS), RdfFormat.N_TRIPLES))


def difference(old: State, new: State) -> Difference | None:
    """None where the new commit is to be loaded afresh."""
    # A patched store's files keep the text of the triples that were removed.
    if any(graphs.has_been_public(new, graph) for graph in graphs.private_graphs(new) - graphs.private_graphs(old)):
        return None
    before, after = (graphs.segments(state, graphs.public_graphs(state)) for state in (old, new))
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    budget = _ALWAYS_PATCH_BYTES + _LARGEST_PATCH_SHARE * new.size(after.values())
    if new.size(after[key] for key in changed if key not in before) > budget:
        return None
    gone: dict[Term, set[bytes]] = defaultdict(set)
    come: dict[Term, set[bytes]] = defaultdict(set)
    for key in changed:
        was, now = (set(new.blob(side.get(key)).splitlines(keepends=True)) for side in (before, after))
        gone[key.name] |= was - now
        come[key.name] |= now - was
        # Compressed, a triple takes about ten bytes.
        if (budget := budget - 10 * len(was ^ now)) < 0:
            return None
    typed = {graph: {_place(line) for line in lines if b'"^^<' in line} for graph, lines in gone.items()}
    for key, digest in after.items():
        if gone.get(key.name):
            # A graph may hold a triple in several segments, and "01" beside "1", which the store takes for one value.
            lines = new.blob(digest).splitlines(keepends=True)
            gone[key.name].difference_update(lines)
            with_type = [line for line in lines if b'"^^<' in line] if typed[key.name] else []
            come[key.name].update(line for line in with_type if _place(line) in typed[key.name])
    return Difference(_parsed(gone), _parsed(come))


def _place(line: bytes) -> bytes:
    """The subject and predicate, if the object is a literal."""
    return line.partition(b'"')[0]


def _parsed(lines_by_graph: dict[Term, set[bytes]]) -> list[Quad]:
    quads = b"".join(_quads(b"".join(lines), graph) for graph, lines in lines_by_graph.items())
    return list(parse(quads, RdfFormat.N_QUADS, lenient=True))


def patch(store: Store, changes: Difference, old: State, new: State) -> None:
    gone, come = changes
    for quad in gone:
        store.remove(quad)
    retracted = _retracted(new)
    store.extend([*come, *(Quad(*quad.triple) for quad in come)])
    for quad in {Quad(*quad.triple) for quad in gone} | (_retracted(old) - retracted):
        holders = store.quads_for_pattern(quad.subject, quad.predicate, quad.object)
        if any(not isinstance(holder.graph_name, DefaultGraph) for holder in holders):
            store.add(quad)
        else:
            store.remove(quad)
    for quad in retracted:
        store.remove(quad)
    for graph in {quad.graph_name for quad in gone}:
        if next(store.quads_for_pattern(None, None, None, graph), None) is None:
            store.remove_graph(graph)
    store.flush()
