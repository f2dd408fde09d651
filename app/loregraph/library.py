"""The Python API. The command line and the server do everything through it."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypedDict, Unpack

from loregraph import settings
from loregraph.edition import Edition
from loregraph.errors import NotFoundError, UsageError
from loregraph.operations.querying import answer
from loregraph.progress import Progress, silent
from loregraph.results import (
    Classification,
    Classified,
    EnricherStatus,
    ItemDetails,
    Report,
    SourceStatus,
    Status,
    Tag,
    Tree,
    Verification,
)
from loregraph.settings import SettingsFile
from loregraph.store import database, graphs
from loregraph.store.database import FORMAT_VERSION, Commit, Database
from loregraph.store.queries import NamedQuery, named_queries
from loregraph.store.sparql import Answer

if TYPE_CHECKING:
    from rdflib import Graph

    from loregraph.operations.curating import Curator
    from loregraph.operations.reviewing import Choice
    from loregraph.results.curation import Preview, RuleChange, RuleShown
    from loregraph.results.evaluation import Evaluation, SchemeDetails
    from loregraph.results.harvest import Harvested
    from loregraph.results.proofs import Explanation
    from loregraph.results.term_lists import TermHierarchy
    from loregraph.results.unification import Alignment, Gaps, Review, SchemeMerge
    from loregraph.results.validation import Validation
    from loregraph.writer import Writer

PathLike = str | os.PathLike[str]

_OWN_FILES = (database.FILE_NAME, settings.FILE_NAME)

QUERY_FORMATS = {
    "json": ("application/sparql-results+json", "application/ld+json"),
    "xml": ("application/sparql-results+xml", "application/rdf+xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
    "ttl": ("text/turtle",),
    "nt": ("application/n-triples",),
}
"""The media types of each format's name: for a table or a yes or no, then for a graph."""


class ClassifyOptions(TypedDict, total=False):
    scheme: str | None
    """The name or IRI of the one scheme whose labels are wanted."""
    limit: int | None
    """The most labels for an item: 10 unless given, and None for all."""
    threshold: float | None
    """The lowest score. Unless given, each scheme has its own."""
    label_language: str | None
    without: Sequence[str]
    """Labels to leave out, with everything below them."""
    evidence: bool
    """False leaves it out."""


class ExportOptions(TypedDict, total=False):
    private: bool
    inferences: bool
    branch: str | None
    sample: int | None


class TermListOptions(TypedDict, total=False):
    language: str | None
    min_confidence: float | None
    """A term with no parent this likely goes to the top."""
    semantic: bool | None
    """Whether to use embeddings. Unless given, they are used if the extra `semantic` is installed."""
    model: PathLike | None
    """The folder of your own embedding model."""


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

    def build(
        self, *paths: PathLike, only: Sequence[str] | None = None, name: str | None = None, afresh: bool = False
    ) -> Report:
        """Add sources, then run the enrichers that are out of date, or `only` some and what they require.

        With `afresh` they all learn anew, and keep nothing of earlier builds. People's edits still hold.
        """
        names = [only] if isinstance(only, str) else only
        return self._writer().build([Path(path) for path in paths], names, name, afresh)

    def add(self, *paths: PathLike, name: str | None = None, private: bool | None = None) -> Report:
        """Add or replace sources, and classify their items by the present rules. An nq export is restored."""
        return self._writer().add([Path(path) for path in paths], name, private)

    def harvest(
        self,
        url: str,
        *,
        sets: Sequence[str] = (),
        metadata_prefix: str | None = None,
        from_date: str | None = None,
        until: str | None = None,
        name: str | None = None,
        full: bool = False,
    ) -> "Harvested":
        """Add an OAI-PMH repository as a source, or bring it up to date. A harvest that was cut off is resumed."""
        from loregraph.operations.harvesting import Wanted, harvest

        wanted = Wanted(url, [sets] if isinstance(sets, str) else sets, metadata_prefix, from_date, until, name, full)
        return harvest(self.path, self._writer(), wanted, self._progress)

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

    def classify(self, *paths: PathLike, **options: Unpack[ClassifyOptions]) -> Classified:
        """Classify the items of files and folders, without storing them."""
        from loregraph.operations.classifying import classify_files

        return classify_files(self._read(), map(Path, paths), self._progress, **options)

    def classify_records(
        self, records: Iterable[Mapping[str, object]], **options: Unpack[ClassifyOptions]
    ) -> list[Classification]:
        """Classify records with the keys of JSON Lines rows: `id`, `title`, `text` and `language`."""
        from loregraph.ingest import read_texts
        from loregraph.operations.classifying import classify_triples

        return classify_triples(self._read(), read_texts(records, ""), **options)

    def classify_text(self, text: str, title: str = "", **options: Unpack[ClassifyOptions]) -> list[Tag]:
        """The labels of one text, best first."""
        return self.classify_records([{"title": title, "text": text}], **options)[0].labels

    @staticmethod
    def detect_language(text: str, candidates: Sequence[str]) -> dict[str | None, float]:
        """Each candidate's share of the text's function words, best first. None wins if it has none."""
        from loregraph.text.languages import shares

        return shares(text, candidates)

    def query(
        self,
        query: str,
        parameters: Mapping[str, object] | None = None,
        *,
        format: str | Sequence[str] = "json",
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        reasoning: str = "stored",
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
        return answer(self._read(), query, accept, default_graphs, named_graphs, reasoning)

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

    def organise_terms(
        self,
        terms: PathLike | IO[bytes] | Iterable[str],
        root: str | None = None,
        *,
        alone: bool = False,
        **options: Unpack[TermListOptions],
    ) -> "TermHierarchy":
        """Arrange terms, or a file of them, as a tree. The library helps, if it exists and `alone` is not set."""
        from loregraph.operations.term_lists import organise_terms

        return organise_terms(self._read() if not alone and self.exists else None, terms, root, **options)

    def item(self, id_or_iri: str) -> ItemDetails:
        """A stored item, with its labels and the reasons for them."""
        return self._read().item(id_or_iri)

    def rules(self, label: str | None = None) -> "list[RuleShown]":
        """All rules, or those that conclude the label with this name or IRI."""
        from loregraph.operations.rule_reading import rules_of

        return rules_of(self._read(), label)

    def show_rule(self, name: str) -> "RuleShown":
        """A rule in full, by its IRI or the last part of it."""
        from loregraph.operations.rule_editing import show_rule

        return show_rule(self._read(), name)

    def test_rule(self, swrl: str) -> "Preview":
        """What adding a rule would change. Nothing is stored."""
        from loregraph.operations.rule_editing import preview

        return preview(self._read(), swrl)

    def add_rule(self, swrl: str, name: str | None = None, comment: str = "") -> "RuleChange":
        """Add a rule or a veto, in SWRL's readable syntax. It takes effect at once."""
        from loregraph.operations.rule_editing import add_rule

        return add_rule(self._read, self._writer(), swrl, name, comment)

    def disable_rule(self, name: str) -> "RuleChange":
        """Switch a rule off, in later builds too."""
        from loregraph.operations.rule_editing import switch_rule

        return switch_rule(self._read, self._writer(), name, enabled=False)

    def enable_rule(self, name: str) -> "RuleChange":
        from loregraph.operations.rule_editing import switch_rule

        return switch_rule(self._read, self._writer(), name, enabled=True)

    def correct(self, item: str, *, add: Sequence[str] = (), remove: Sequence[str] = ()) -> Report:
        """Give an item labels, or take labels from it. It takes effect at once, and trains the next build."""
        from loregraph.operations.corrections import correct

        return correct(self._read, self._writer(), item, add, remove)

    @property
    def curate(self) -> "Curator":
        """Rename, move, merge, split, add and ban labels. Each takes effect at once, and survives rebuilding."""
        from loregraph.operations.curating import Curator

        return Curator(self._read, self._writer)

    def explain(self, item: str, label: str) -> "Explanation":
        """The proof that an item has a label, or what is missing."""
        from loregraph.operations.explaining import explain

        return explain(self._read(), item, label)

    def evaluate(
        self, *paths: PathLike, scheme: str | None = None, k: int = 5, threshold: float | None = None, folds: int = 5
    ) -> "Evaluation":
        """Measure classification against the subjects in files, or with none, by cross-validation."""
        from loregraph.operations.evaluating import evaluate

        return evaluate(self._read(), [Path(path) for path in paths], scheme, k, threshold, folds, self._progress)

    def schemes(self) -> "list[SchemeDetails]":
        """The concept schemes, without their hierarchies."""
        from loregraph.operations.schemes import list_schemes

        return list_schemes(self._read())

    def align(self, source: str, target: str, threshold: float = 0.7) -> "Alignment":
        """Propose SKOS mappings from one scheme's concepts to another's. Nothing is stored."""
        from loregraph.operations.aligning import align

        return align(self._read(), source, target, threshold)

    def review_mappings(
        self,
        source: str,
        target: str,
        *,
        accept: "Iterable[Choice]" = (),
        reject: "Iterable[Choice]" = (),
        above: float | None = None,
        file: PathLike | None = None,
    ) -> "Review":
        """Accept or reject mappings: those given, those marked in a file, and the proposals from a score up."""
        from loregraph.operations.reviewing import review

        return review(self._read(), self._writer(), source, target, accept, reject, above, file)

    def merge_schemes(
        self, source: str, target: str, *, above: float | None = 0.85, dry_run: bool = False
    ) -> "SchemeMerge":
        """Merge one scheme into another, by the accepted matches and the proposed ones from `above` up."""
        from loregraph.operations.merging_schemes import merge_schemes

        return merge_schemes(self._read(), None if dry_run else self._writer(), source, target, above)

    def gaps(self, scheme: str, limit: int | None = None) -> "Gaps":
        """The learned concepts that a vocabulary lacks, the most useful first, and where each would go."""
        from loregraph.operations.gaps import find_gaps

        return find_gaps(self._read(), scheme, limit)

    @staticmethod
    def as_turtle(proposal: "Alignment | Gaps") -> bytes:
        """What `align` or `gaps` proposed, as SKOS."""
        from loregraph.operations.proposals import as_turtle

        return as_turtle(proposal)

    def export(self, format: str, **options: Unpack[ExportOptions]) -> Iterator[bytes]:
        """The library as jsonl, csv, dc, jsonld, nq, ttl, skos or owl, in pieces."""
        from loregraph.operations.exporting import export

        return export(self._read(), format, **options)

    def export_to(self, file: PathLike, format: str, **options: Unpack[ExportOptions]) -> None:
        """As `export`. A file of that name is replaced only once the new one is whole."""
        from loregraph.export.files import write_whole

        target, own = Path(file).resolve(), self.path.resolve()
        if target.is_relative_to(own / "cache") or (target.parent == own and target.name.startswith(_OWN_FILES)):
            raise UsageError(f"{file} is part of the library itself. Export to another file.")
        write_whole(Path(file), self.export(format, **options))

    def verify(self, branch: str | None = None, sample: int | None = None) -> Verification:
        """Have HermiT reason over the OWL export, and compare its classifications with ours. It needs Java."""
        from loregraph.operations.exporting import verify

        return verify(self._read(), branch, sample)

    def validate(self, shapes: PathLike | None = None) -> "Validation":
        """Check the default graph against the bundled SHACL shapes, or those in a file."""
        from loregraph.operations.validating import validate

        return validate(self._read(), None if shapes is None else Path(shapes))

    def status(self) -> Status:
        from loregraph.enrichers.registry import configured
        from loregraph.enrichers.runner import out_of_date

        state, enrichers = self._database.head(), configured(SettingsFile(self.path))
        records, stale = graphs.records(state), out_of_date(state, enrichers)
        deleted = set(graphs.items_in(graphs.retractions(state)))
        deleted &= graphs.items_of_graphs(state, graphs.public_graphs(state, "source")) if deleted else set()
        states = {None: "not run", True: "out of date", False: "current"}
        notes = {record.name: record.notes for record in records.values() if record.kind == "enricher"}
        return Status(
            FORMAT_VERSION,
            state.commit,
            sum(record.items for record in records.values() if not record.private) - len(deleted),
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
        if (edition := self._edition) and self._database.is_head(edition.state):
            return edition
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
