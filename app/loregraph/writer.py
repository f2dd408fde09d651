"""All changes to a library. Each is one commit, which holds the change and everything that follows from it."""

import gc
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from loregraph.edition import Edition
from loregraph.enrichers.classify import Classify
from loregraph.enrichers.registry import configured, is_usable, with_requirements
from loregraph.enrichers.runner import Runner
from loregraph.enrichers.taxonomy_decisions import without_lost_seeds
from loregraph.enrichers.view import LibraryView
from loregraph.errors import StorageError, UsageError
from loregraph.export.owl import exported_before
from loregraph.ingest.bundled import store_bundled
from loregraph.ingest.cleaning import printable
from loregraph.ingest.edits import Edit, dangling_edits, edited_triples, read_update, store_edit
from loregraph.ingest.gone_labels import follow_gone_labels
from loregraph.ingest.read_cache import ReadCache
from loregraph.ingest.restore import restore_if_export
from loregraph.ingest.round_trip import take_back
from loregraph.ingest.saved_ontology import SavedOntology
from loregraph.ingest.sources import authors_of, find_source, partly_hidden, store_source
from loregraph.ingest.subject_links import link_subjects
from loregraph.progress import WAITING, Progress
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.settings import SettingsFile
from loregraph.store import graphs
from loregraph.store.database import Commit, Database, State, Transaction
from loregraph.store.snapshots import Snapshots
from loregraph.store.terms import LG, SKOS, Term, Triple

_MOST_ITEMS_INDEXED_ON_ADDING = 20_000
_PRIVATE = "a private source"
_UNKNOWN_EXPORT = (
    "It is an OWL export of another library, or by another version of Loregraph, so what was changed in it cannot be"
    " told. Export again and repeat the changes there, or load all of it as a source with `add --name NAME`."
)


class Effect(NamedTuple):
    """Of an edit. The triples are those of `lg:isClassified`."""

    report: Report
    changed: bool
    gained: set[Triple]
    lost: set[Triple]


class _Rehearsed(Exception):
    """Ends a transaction without a commit."""


class Writer:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._database = Database(folder)
        self._enrichers = configured(SettingsFile(folder))
        self._report = Report()
        self._scratch = folder / "cache" / "update"
        self._returned: list[str] = []
        """The OWL exports from which edits were taken."""

    def add(self, paths: Sequence[Path], name: str | None, private: bool | None) -> Report:
        with self._commit(index=False) as transaction:
            self._store(transaction, paths, name, private)
            if transaction.changes_since(transaction.commit - 1):
                self._enrich(transaction, "add", [Classify.name])
        # Indexing would be most of the cost, and the build that follows a large load indexes afresh.
        # But the old index must go at once if it may hold what is now private.
        loaded = sum(source.items for source in self._report.sources if source.action in ("added", "restored"))
        if private or loaded <= _MOST_ITEMS_INDEXED_ON_ADDING:
            self._index()
        else:
            self._report.notes.append("The next `build` or query makes the query index, which takes a while.")
        return self._report

    def add_with(self, action: str, store: Callable[[Transaction, Report], None]) -> Report:
        """As `add`, for a source that is not read from files."""
        with self._commit() as transaction:
            store(transaction, self._report)
            if transaction.changes_since(transaction.commit - 1):
                self._enrich(transaction, action, [Classify.name])
        return self._report

    def build(
        self, paths: Sequence[Path], only: Sequence[str] | None, name: str | None, afresh: bool = False
    ) -> Report:
        wanted = with_requirements(only)
        with self._commit(index=only is None) as transaction:
            self._store(transaction, paths, name, None)
            if self._report.sources or self._returned or not self._report.refused:
                wanted |= self._built(transaction) if only is None else set()
                self._enrich(transaction, "build afresh" if afresh else "build", wanted, afresh)
        return self._report

    def remove(self, names: Sequence[str], purge: bool) -> Report:
        with self._commit() as transaction:
            found = [find_source(transaction, name, or_removed=purge) for name in names]
            labels: set[Term] = set()
            for source in {source.name: source for source in found}.values():
                labels |= {
                    s
                    for s, p, _ in graphs.graph_triples(transaction, [source.iri], graphs.SHARED)
                    if p == SKOS.inScheme
                }
                graphs.drop_graph(transaction, source.iri)
                graphs.drop_graph(transaction, authors := graphs.graph_iri("source", authors_of(source.name)))
                ReadCache(self._folder, source.origin).forget()
                if purge:
                    self._purge(transaction, source)
                    transaction.purge(authors)
                self._report.sources.append(SourceChange(source.name, "removed", source.items))
            self._enrich(transaction, "purge" if purge else "remove", [])
            self._report.notes += dangling_edits(transaction, labels)
        if purge:
            self._database.erase_freed_pages()
        return self._report

    def update(self, text: str) -> Report:
        with self._commit() as transaction:
            before = transaction.at(transaction.commit - 1)
            try:
                lines = Edition(self._folder, before).workers.try_update(text, self._scratch)
            finally:
                shutil.rmtree(self._scratch, ignore_errors=True)
            deleted, inserted = read_update(before, *lines)
            self._report.deleted, self._report.inserted = (side.count("\n") for side in lines)
            store_edit(transaction, Edit(inserted, deleted))
            self._enrich(transaction, f"update: {self._report.inserted} in, {self._report.deleted} out", [])
        return self._report

    def edit(self, edit: Edit, summary: str, refit: Collection[str] = ()) -> Effect:
        """Those of `refit` that have run learn again, in the same commit."""
        with self._commit() as transaction:
            return self._edit(transaction, edit, summary, refit)

    def edit_as_planned(self, plan: Callable[[Edition], tuple[Edit, str]], seen: Edition) -> Effect:
        """For an edit that is sound only on the commit that it was planned for. `plan` also gives the summary."""
        with self._commit() as transaction:
            before = transaction.at(transaction.commit - 1)
            edition = seen if seen.state.token == before.token else Edition(self._folder, before)
            return self._edit(transaction, *plan(edition))

    def rehearse(self, edit: Edit) -> Effect:
        """Does all that `edit` does, and keeps none of it."""
        with suppress(_Rehearsed), self._commit() as transaction:
            effect = self._edit(transaction, edit, "")
            raise _Rehearsed
        return effect

    def _edit(self, transaction: Transaction, edit: Edit, summary: str, refit: Collection[str] = ()) -> Effect:
        if Classify.name not in self._built(transaction):
            self._enrich(transaction, summary, [Classify.name])  # or its first run would pass for the edit's effect
        before, changes = _Classifications(transaction), transaction.changes_since(transaction.commit - 1)
        store_edit(transaction, edit)
        if changed := transaction.changes_since(transaction.commit - 1) != changes:
            self._enrich(transaction, summary, [Classify.name, *self._built(transaction).intersection(refit)])
        after = _Classifications(transaction)
        old, new = before.apart_from(after), after.apart_from(before)
        return Effect(self._report, changed, new - old, old - new)

    def undo(self) -> Commit:
        with self._commit() as transaction:
            undone = transaction.undo()
            transaction.summary = f"undo {undone.id}: {undone.summary}"
        return undone

    @contextmanager
    def _commit(self, index: bool = True) -> Iterator[Transaction]:
        with self._database.write(self._wait) as transaction, _without_collector():
            shutil.rmtree(self._scratch, ignore_errors=True)  # a killed update's copy of the graph
            yield transaction
        # So that the first query after a change is as quick as any. A partial build leaves it to that query.
        if index:
            self._index()

    def _index(self) -> None:
        if (head := self._database.head()).commit:
            self._progress("indexing", 0, 1)
            try:
                Snapshots(self._folder).open(head)
            except StorageError as error:
                self._report.notes.append(f"The change is stored, but queries will fail. {error}")
            self._progress("indexing", 1, 1)

    def _wait(self) -> None:
        self._progress(WAITING, 0, 0)

    def _store(self, transaction: Transaction, paths: Sequence[Path], name: str | None, private: bool | None) -> None:
        if name and len(paths) != 1:
            raise UsageError("A name can be given to only one source at a time.")
        for path in paths:
            if not name and (saved := SavedOntology.of_export(path)):
                self._take_back(transaction, path, saved, bool(private))
            elif not restore_if_export(transaction, path, private, self._report, is_usable):
                store_source(transaction, self._folder, path, name, private, self._report, self._progress)
        if paths:
            link_subjects(transaction)
        if private and (edits := edited_triples(transaction)):
            hidden = graphs.items_of_graphs(transaction, graphs.private_graphs(transaction))
            if not all(map(hidden.isdisjoint, edits)):
                self._report.notes.append("People's edits mention private items, and edits are always public.")

    def _take_back(self, transaction: Transaction, path: Path, saved: SavedOntology, private: bool) -> None:
        original = None if private else exported_before(transaction.at(transaction.commit - 1), saved.baseline)
        if original is None:
            cause = "It is an OWL export, whose changes would be people's edits, and those are always public."
            self._report.refused.append(FileProblem(str(path), cause if private else _UNKNOWN_EXPORT))
            return
        view = LibraryView(transaction)
        view.upstream = [name for name in self._enrichers if name != Classify.name]
        if take_back(transaction, path, SavedOntology.parse(original), saved, view.knowledge(), self._report):
            self._returned.append(f"edits from {printable(path.name)}")

    def _built(self, transaction: Transaction) -> set[str]:
        return {record.name for record in graphs.records(transaction).values() if record.kind == "enricher"}

    def _enrich(self, transaction: Transaction, action: str, wanted: Collection[str], afresh: bool = False) -> None:
        store_bundled(transaction)
        follow_gone_labels(transaction)
        hidden = partly_hidden(transaction.at(transaction.commit - 1), transaction)
        outcome = Runner(transaction, self._enrichers, self._progress, hidden).run(wanted, afresh)
        if outcome.has_forgotten and (edit := without_lost_seeds(LibraryView(transaction))):
            store_edit(transaction, edit)
            Runner(transaction, self._enrichers, self._progress, ()).run(outcome.fitted)
        self._report.fitted = outcome.fitted
        self._report.notes += outcome.notes
        # The log is public, and a purge does not rewrite it.
        names = (
            source.name if graphs.has_been_public(transaction, graphs.graph_iri("source", source.name)) else _PRIVATE
            for source in self._report.sources
        )
        transaction.summary = f"{action} {', '.join([*names, *self._returned])}".strip()

    def _purge(self, transaction: Transaction, source: graphs.GraphRecord) -> None:
        if graphs.has_been_public(transaction, source.iri):
            raise UsageError(
                f"“{source.name}” has been public, so the history holds what was derived from it."
                " To erase that, remove it, export the library as nq, and add the export to a new library."
            )
        transaction.purge(source.iri)


class _Classifications:
    """Those of one moment in a transaction."""

    def __init__(self, state: State) -> None:
        self._state, self._edited, self._retracted = state, edited_triples(state), graphs.retractions(state)
        self._segments = graphs.segments(state, [graphs.graph_iri("enricher", Classify.name)])

    def apart_from(self, other: "_Classifications") -> set[Triple]:
        """Leaves out the segments that the other has too, which need not be read."""
        differing = (stored for key, stored in self._segments.items() if other._segments.get(key) != stored)
        triples = chain(self._edited, *(graphs.read_triples(self._state, stored) for stored in differing))
        return {triple for triple in triples if triple[1] == LG.isClassified} - self._retracted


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
