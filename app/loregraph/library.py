"""The Python API. The command line and the server do everything through it."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from loregraph.edition import Edition
from loregraph.errors import NotFoundError, UsageError
from loregraph.progress import Progress, silent
from loregraph.results import (
    Classification,
    Classified,
    EnricherStatus,
    ItemDetails,
    Report,
    RuleDetails,
    SourceStatus,
    Status,
    Tag,
    Tree,
    Verification,
)
from loregraph.settings import SettingsFile
from loregraph.store import graphs
from loregraph.store.database import FORMAT_VERSION, Commit, Database
from loregraph.store.queries import NamedQuery, named_queries
from loregraph.store.sparql import Answer
from loregraph.store.terms import Triple

if TYPE_CHECKING:
    from rdflib import Graph

    from loregraph.writer import Writer

PathLike = str | os.PathLike[str]

QUERY_FORMATS = {
    "json": ("application/sparql-results+json", "application/ld+json"),
    "xml": ("application/sparql-results+xml", "application/rdf+xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
    "ttl": ("text/turtle",),
    "nt": ("application/n-triples",),
}
"""The media types of each format's name: for a table or a yes or no, then for a graph."""


class Library:
    """A folder that holds a knowledge graph. The first change creates it.

    Every call sees the newest commit, whichever process made it. One object can serve many threads.
    """

    def __init__(self, path: PathLike | None = None, progress: Progress = silent) -> None:
        self.path = Path(path or os.environ.get("LOREGRAPH_LIBRARY") or "library").expanduser().absolute()
        self._progress = progress
        self._database = Database(self.path)
        self._edition: Edition | None = None
        self._lock = threading.Lock()

    def build(self, *paths: PathLike, only: Sequence[str] | None = None, name: str | None = None) -> Report:
        """Add sources, then run the enrichers that are out of date, or `only` some and what they require."""
        return self._writer().build([Path(path) for path in paths], [only] if isinstance(only, str) else only, name)

    def add(self, *paths: PathLike, name: str | None = None, private: bool | None = None) -> Report:
        """Add or replace sources, and classify their items by the present rules. An nq export is restored."""
        return self._writer().add([Path(path) for path in paths], name, private)

    def remove(self, *sources: str, purge: bool = False) -> Report:
        """Remove sources and what was derived from them. `purge` erases a private one from the history too."""
        self._require_library()
        return self._writer().remove(sources, purge)

    def update(self, sparql: str) -> Report:
        """Run a SPARQL update on the default graph, as a person's edit."""
        self._require_library()
        return self._writer().update(sparql)

    def undo(self) -> Commit:
        """Take back the newest change that still stands, and return it."""
        self._require_library()
        return self._writer().undo()

    def classify(
        self, *paths: PathLike, scheme: str | None = None, limit: int | None = 10, threshold: float = 0
    ) -> Classified:
        """Classify the items of files and folders, without storing them."""
        from loregraph.ingest import read_source
        from loregraph.ingest.sources import located

        result = Classified([], [], [])
        for path in map(Path, paths):
            reading = read_source(path, "", self._progress)
            triples = [triple for member in reading.members for triple in member.triples]
            result.items += self._classify(triples, scheme, limit, threshold)
            result.refused += located(path, reading.refused)
            result.warnings += located(path, reading.warnings)
        return result

    def classify_records(
        self,
        records: Iterable[Mapping[str, object]],
        *,
        scheme: str | None = None,
        limit: int | None = 10,
        threshold: float = 0,
    ) -> list[Classification]:
        """Classify records with the keys of JSON Lines rows: `id`, `title`, `text` and `language`."""
        from loregraph.ingest import read_texts

        return self._classify(read_texts(records, ""), scheme, limit, threshold)

    def classify_text(
        self, text: str, title: str = "", *, scheme: str | None = None, limit: int | None = 10, threshold: float = 0
    ) -> list[Tag]:
        """The labels of one text, best first."""
        record = {"title": title, "text": text}
        return self.classify_records([record], scheme=scheme, limit=limit, threshold=threshold)[0].labels

    def query(
        self,
        query: str,
        parameters: Mapping[str, object] | None = None,
        *,
        format: str | Sequence[str] = "json",
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Answer:
        """Answer SPARQL, or a named query. `format` is one of `QUERY_FORMATS`, or media types, best first."""
        if isinstance(format, str) and format not in QUERY_FORMATS:
            raise UsageError(f"There is no result format “{format}”. There are: {', '.join(QUERY_FORMATS)}.")
        if query in named_queries():
            query = named_queries()[query].bound(parameters or {})
        elif "{" not in query and not query.lstrip().upper().startswith(("DESCRIBE", "PREFIX", "BASE", "#")):
            raise NotFoundError(f"“{query[:80]}” is not SPARQL or one of these queries: {', '.join(self.queries())}.")
        elif parameters:
            raise UsageError("Only named queries take parameters.")
        accept = QUERY_FORMATS[format] if isinstance(format, str) else format
        return self._read().workers.query(query, accept, default_graphs, named_graphs)

    @staticmethod
    def queries() -> dict[str, NamedQuery]:
        """The named queries."""
        return {name: query for name, query in named_queries().items() if "/" not in name}

    def select(self, name: str, **parameters: object) -> list[dict[str, str]]:
        """The rows of a named SELECT query. Unbound variables are left out."""
        if name not in named_queries():
            raise NotFoundError(f"There is no query “{name}”.")
        return [{key: term.value for key, term in row.items()} for row in self._read().solutions(name, parameters)]

    @property
    def graph(self) -> "Graph":
        """The default graph as it is now, read-only."""
        from loregraph.store.rdflib_view import rdflib_graph

        return rdflib_graph(self._read().snapshot)

    def taxonomy(self) -> Tree:
        """Every concept scheme, with its hierarchy."""
        return self._read().tree

    def item(self, id_or_iri: str) -> ItemDetails:
        """A stored item, with its labels and the reasons for them."""
        return self._read().item(id_or_iri)

    def rules(self, label: str | None = None) -> list[RuleDetails]:
        """All rules, or those that conclude the label with this name or IRI."""
        return self._read().rules(label)

    def export(self, format: str, *, private: bool = False, inferences: bool = True) -> Iterator[bytes]:
        """The library as jsonl, nq, ttl, skos or owl, in pieces."""
        from loregraph.export.formats import exported

        return exported(self._read().state, format, private, inferences)

    def export_to(self, file: PathLike, format: str, *, private: bool = False, inferences: bool = True) -> None:
        """As `export`. A file of that name is replaced only once the new one is whole."""
        from loregraph.export.files import write_whole

        write_whole(Path(file), self.export(format, private=private, inferences=inferences))

    def verify(self) -> Verification:
        """Have HermiT reason over the OWL export, and compare its classifications with ours. It needs Java."""
        from loregraph.export.hermit import verify

        return verify(self._read().state)

    def status(self) -> Status:
        from loregraph.enrichers.registry import configured
        from loregraph.enrichers.runner import out_of_date

        state, enrichers = self._database.head(), configured(SettingsFile(self.path))
        records, stale = graphs.records(state), out_of_date(state, enrichers)
        states = {None: "not run", True: "out of date", False: "current"}
        notes = {record.name: record.notes for record in records.values() if record.kind == "enricher"}
        return Status(
            FORMAT_VERSION,
            state.commit,
            sum(record.items for record in records.values() if not record.private),
            [SourceStatus(r.name, r.items, r.private, r.origin) for r in records.values() if r.kind == "source"],
            [EnricherStatus(name, states[stale.get(name)], notes.get(name, [])) for name in enrichers],
            len(graphs.retractions(state)),
        )

    def log(self) -> list[Commit]:
        """The commits, newest first."""
        return self._database.head().log()

    @property
    def exists(self) -> bool:
        return self._database.head().commit > 0

    def close(self) -> None:
        """Stop running queries, and let go of the files. The next call opens them again."""
        edition, self._edition = self._edition, None
        if edition:
            edition.close()

    def _require_library(self) -> None:
        self._read()

    def _read(self) -> Edition:
        state = self._database.head()
        if not state.commit:
            raise NotFoundError(f"There is no library in {self.path}. Make one with `loregraph build PATH`.")
        with self._lock:
            edition = self._edition
            if edition is None or edition.state.token != state.token:
                edition = self._edition = Edition(self.path, state)
            return edition

    def _writer(self) -> "Writer":
        from loregraph.writer import Writer

        self._edition = None  # so that its snapshot can go once the change is made
        return Writer(self.path, self._progress)

    def _classify(
        self, triples: list[Triple], scheme: str | None, limit: int | None, threshold: float
    ) -> list[Classification]:
        if (limit is not None and limit < 1) or not 0 <= threshold <= 1:
            raise UsageError("The limit must be at least 1, and the threshold from 0 to 1.")
        edition = self._read()
        if not edition.classifier.has_learned:
            raise UsageError(
                "The library has learned no rules yet, or only with an earlier version. Run `loregraph build` first."
            )
        within = None if scheme is None else edition.find_scheme(scheme)
        return list(edition.classifier.classify(triples, within, limit, threshold))
