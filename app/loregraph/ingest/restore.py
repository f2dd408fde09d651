"""Restores the graphs of a library from its N-Quads export."""

import base64
import json
from collections import defaultdict
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.edits import store_edits
from loregraph.ingest.files import MAX_DATA_BYTES, cause_of, read_file
from loregraph.ingest.rdf import parse_exported_quads
from loregraph.ingest.sources import put_stated, sources_in
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.store import graphs
from loregraph.store.database import FORMAT_VERSION, Key, Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.terms import LG, Term, Triple, value_of

# An export is a whole library, so it may be far larger than any one source.
_LARGEST_EXPORT = 32 * MAX_DATA_BYTES


def restore_if_export(transaction: Transaction, path: Path, private: bool | None, report: Report) -> bool:
    """False, with nothing done, if the file is not an export."""
    if not path.name.lower().endswith((".nq", ".nq.gz")) or not path.is_file():
        return False
    try:
        data = read_file(path, _LARGEST_EXPORT)
        if LG.restoreData.encode() not in data:
            return False
        dump = _Dump(data)
    except (UnreadableError, OSError) as error:
        report.refused.append(FileProblem(str(path), cause_of(error)))
    else:
        dump.restore(transaction, bool(private), report)
    return True


class _Dump:
    def __init__(self, data: bytes) -> None:
        self._triples: dict[Term, list[Triple]] = defaultdict(list)
        self._records: list[GraphRecord] = []
        self._models: dict[Term, bytes] = {}
        self._retractions: list[Triple] = []
        for s, p, o, graph in parse_exported_quads(data):
            if p == LG.restoreData:
                self._read_restore_data(value_of(o))
            else:
                self._triples[graph].append((s, p, o))
        described = {record.iri for record in self._records}
        if unknown := [graph for graph in self._triples if graph not in described]:
            raise UnreadableError(f"It is an export of a library, but cut short or changed: {unknown[0]} is not in it.")
        for record in self._records:
            provenance = set(graphs.provenance(record))
            self._triples[record.iri] = [triple for triple in self._triples[record.iri] if triple not in provenance]

    def _read_restore_data(self, text: str) -> None:
        try:
            data = json.loads(text)
            if data["format"] > FORMAT_VERSION:
                raise UnreadableError("It was exported by a later Loregraph. Upgrade to restore it.")
            if "retractions" in data:
                quads = parse_exported_quads(data["retractions"].encode())
                self._retractions = [(s, p, o) for s, p, o, _ in quads]
            else:
                self._records.append(record := GraphRecord(**data["record"]))
                self._models[record.iri] = base64.b64decode(data["model"], validate=True)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UnreadableError("It is an export of a library, but its restore data is damaged.") from None

    def restore(self, transaction: Transaction, private: bool, report: Report) -> None:
        """Enrichers' results hold for the exported library alone, so they are left out when it joins another."""
        present = sources_in(transaction)
        whole = not private and not graphs.public_graphs(transaction, "source", "edits")
        bucket_of: dict[Term, str] = {}
        for record in (record for record in self._records if record.kind == "source"):
            parts = graphs.partition(record.name, "", self._triples[record.iri])
            old, exported_digest = present.get(record.name), record.digest
            record.private = record.private or private or bool(old and old.private)
            record.origin = old.origin if old else ""
            put_stated(transaction, record, parts)
            record.digest = exported_digest
            graphs.put_record(transaction, record)
            report.sources.append(SourceChange(record.name, "restored", record.items))
        if not private:
            edits = [t for record in self._records if record.kind == "edits" for t in self._triples[record.iri]]
            store_edits(transaction, self._retractions, edits)
        if whole:
            stated = graphs.public_graphs(transaction, "source", "edits")
            for key, digest in graphs.segments(transaction, stated, graphs.ITEMS).items():
                bucket_of |= dict.fromkeys(graphs.items_of_segment(transaction, digest), key.part)
            for graph in graphs.public_graphs(transaction, "enricher"):
                graphs.drop_graph(transaction, graph)
            for record in (record for record in self._records if record.kind == "enricher"):
                parts = graphs.by_bucket(self._triples[record.iri], bucket_of, graphs.LEARNED)
                graphs.put_segments(transaction, record.iri, parts)
                graphs.put_record(transaction, record)
                transaction.put(Key(graphs.MODEL, record.iri), self._models[record.iri])
