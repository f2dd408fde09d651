"""Restores the graphs of a library from its N-Quads export."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.dump import Dump, DumpedGraph, read_dump
from loregraph.ingest.edits import Edit, store_edit
from loregraph.ingest.files import MAX_DATA_BYTES, cause_of, read_file
from loregraph.ingest.gone_labels import FOLLOWED, put_followed
from loregraph.ingest.sources import mostly_kept, sources_in, stated_triples
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.store import dump_format, graphs
from loregraph.store.database import Key, State, Transaction
from loregraph.store.graphs import GraphRecord

# An export is a whole library, so it may be far larger than any one source.
_LARGEST_EXPORT = 32 * MAX_DATA_BYTES


def restore_if_export(
    transaction: Transaction,
    path: Path,
    private: bool | None,
    report: Report,
    is_usable: Callable[[GraphRecord, bytes], bool] = lambda enricher, model: True,
) -> bool:
    """False, with nothing done, if the file is not an export. `is_usable` judges an enricher's packed model."""
    if not path.name.lower().endswith((".nq", ".nq.gz")) or not path.is_file():
        return False
    try:
        data = read_file(path, _LARGEST_EXPORT)
        if not dump_format.is_dump(data):
            return False
        dump = read_dump(data)
        _check(transaction, dump, is_usable)
    except (UnreadableError, OSError) as error:
        report.refused.append(FileProblem(str(path), cause_of(error)))
        return True
    # Enrichers' results hold for the exported library alone, so they are left out when it joins another.
    if not private and not graphs.public_graphs(transaction, "source", "edits"):
        _restore_enrichers(transaction, dump)
    _restore_sources(transaction, dump, bool(private), report)
    edited = {graph.record.iri: list(graph.triples()) for graph in dump.of_kind("edits")}
    followed = edited.pop(FOLLOWED, [])
    edits = [triple for triples in edited.values() for triple in triples]
    if not private:
        store_edit(transaction, Edit(edits, list(dump.retractions)))
        put_followed(transaction, followed + stated_triples(transaction, FOLLOWED))
    elif edits or dump.retractions:
        report.warnings.append(
            FileProblem(str(path), "Its edits and retractions were left out: they cannot be private.")
        )
    return True


def _check(state: State, dump: Dump, is_usable: Callable[[GraphRecord, bytes], bool]) -> None:
    for graph in dump.of_kind("enricher"):
        if not is_usable(graph.record, graph.model):
            raise UnreadableError(f"It is an export of a library, but its model for {graph.record.name} is damaged.")
    present = sources_in(state)
    for graph in dump.of_kind("source"):
        old = present.get(graph.record.name)
        if (
            old
            and old.digest != graph.record.digest
            and not mostly_kept(stated_triples(state, old.iri), graph.triples())
        ):
            raise UnreadableError(
                f"It holds a source “{old.name}”, and the library has a different one of that name. Remove that first."
            )


def _restore_sources(transaction: Transaction, dump: Dump, private: bool, report: Report) -> None:
    present = sources_in(transaction)
    for graph in dump.of_kind("source"):
        new = graph.record
        old = present.get(new.name, new)
        _put(transaction, graph, replace(new, private=private or new.private or old.private, origin=old.origin))
        report.sources.append(SourceChange(new.name, "restored", new.items))


def _restore_enrichers(transaction: Transaction, dump: Dump) -> None:
    for present in graphs.public_graphs(transaction, "enricher"):
        graphs.drop_graph(transaction, present)
    for graph in dump.of_kind("enricher"):
        _put(transaction, graph, graph.record)


def _put(transaction: Transaction, graph: DumpedGraph, record: GraphRecord) -> None:
    graphs.drop_graph(transaction, record.iri)
    for part, ntriples in graph.segments.items():
        transaction.put(Key(graphs.SEGMENT, record.iri, part), ntriples)
    transaction.put(Key(graphs.MODEL, record.iri), graph.model)
    graphs.put_record(transaction, record)
