"""All changes to a library. Each is one commit, which holds the change and everything that follows from it."""

import gc
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from loregraph.edition import Edition
from loregraph.enrichers.classify import Classify
from loregraph.enrichers.registry import configured, with_requirements
from loregraph.enrichers.runner import Runner
from loregraph.errors import UsageError
from loregraph.ingest.bundled import store_bundled
from loregraph.ingest.edits import read_update, store_edits
from loregraph.ingest.restore import restore_if_export
from loregraph.ingest.sources import find_source, store_source
from loregraph.progress import WAITING, Progress
from loregraph.results import Report, SourceChange
from loregraph.settings import SettingsFile
from loregraph.store import graphs
from loregraph.store.database import Commit, Database, Key, Transaction
from loregraph.store.snapshots import Snapshots


class Writer:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._database = Database(folder)
        self._enrichers = configured(SettingsFile(folder))
        self._report = Report()

    def add(self, paths: Sequence[Path], name: str | None, private: bool | None) -> Report:
        with self._commit() as transaction:
            self._store(transaction, paths, name, private)
            if self._report.sources:
                self._enrich(transaction, "add", [Classify.name])
        return self._report

    def build(self, paths: Sequence[Path], only: Sequence[str] | None, name: str | None) -> Report:
        wanted = with_requirements(only)
        with self._commit() as transaction:
            self._store(transaction, paths, name, None)
            if self._report.sources or not self._report.refused:
                self._enrich(transaction, "build", wanted | (self._built(transaction) if only is None else set()))
        return self._report

    def remove(self, names: Sequence[str], purge: bool) -> Report:
        with self._commit() as transaction:
            for source in {found.name: found for found in (find_source(transaction, n) for n in names)}.values():
                graphs.drop_graph(transaction, source.iri)
                if purge:
                    self._purge(transaction, source)
                self._report.sources.append(SourceChange(source.name, "removed", source.items))
            self._enrich(transaction, "purge" if purge else "remove", [])
        if purge:
            self._database.erase_freed_pages()
        return self._report

    def update(self, text: str) -> Report:
        with self._commit() as transaction:
            before = transaction.at(transaction.commit - 1)
            workers = Edition(self._folder, before).workers
            with tempfile.TemporaryDirectory(dir=self._folder / "cache") as scratch:
                lines = workers.try_update(text, Path(scratch) / "store")
            deleted, inserted = read_update(before, *lines)
            self._report.deleted, self._report.inserted = (side.count("\n") for side in lines)
            store_edits(transaction, deleted, inserted)
            self._enrich(transaction, f"update: {self._report.inserted} in, {self._report.deleted} out", [])
        return self._report

    def undo(self) -> Commit:
        with self._commit() as transaction:
            undone = transaction.undo()
            transaction.summary = f"undo {undone.id}: {undone.summary}"
        return undone

    @contextmanager
    def _commit(self) -> Iterator[Transaction]:
        with _without_collector(), self._database.write(self._wait) as transaction:
            yield transaction
        # So that the first query after a change is as quick as any.
        if (head := self._database.head()).commit:
            self._progress("indexing", 0, 1)
            Snapshots(self._folder).open(head)
            self._progress("indexing", 1, 1)

    def _wait(self) -> None:
        self._progress(WAITING, 0, 0)

    def _store(self, transaction: Transaction, paths: Sequence[Path], name: str | None, private: bool | None) -> None:
        if name and len(paths) != 1:
            raise UsageError("A name can be given to only one source at a time.")
        for path in paths:
            if not restore_if_export(transaction, path, private, self._report):
                store_source(transaction, path, name, private, self._report, self._progress)

    def _built(self, transaction: Transaction) -> set[str]:
        return {record.name for record in graphs.records(transaction).values() if record.kind == "enricher"}

    def _enrich(self, transaction: Transaction, action: str, wanted: Collection[str]) -> None:
        store_bundled(transaction)
        records, public = graphs.records(transaction), set(graphs.public_graphs(transaction))
        # What was learned from a source must go with it, when it is removed or made private.
        tainted = [record.name for record in records.values() if not public.issuperset(record.used)]
        outcome = Runner(transaction, self._enrichers, self._progress).run({*wanted, *tainted})
        self._report.fitted, self._report.notes = outcome.fitted, outcome.notes
        transaction.summary = " ".join([action, ", ".join(source.name for source in self._report.sources)]).strip()

    def _purge(self, transaction: Transaction, source: graphs.GraphRecord) -> None:
        versions = transaction.versions(Key(graphs.GRAPH, source.iri))
        if not all(graphs.parse_record(version).private for version in versions):
            raise UsageError(
                f"“{source.name}” has been public, so the history holds what was derived from it."
                " To erase that, remove it, export the library as nq, and add the export to a new library."
            )
        transaction.purge(source.iri)


@contextmanager
def _without_collector() -> Iterator[None]:
    """A build makes millions of tuples and no cycles, so looking for cycles would only take a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
