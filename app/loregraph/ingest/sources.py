"""Names sources, and puts what was read from them into the store."""

import os
from pathlib import Path

from loregraph.errors import NotFoundError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.reading import Problem, Reading
from loregraph.ingest.source import read_source
from loregraph.progress import Progress
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.store import graphs
from loregraph.store.database import Key, State, Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.items import read_items
from loregraph.store.terms import Triple, digest


def sources_in(state: State) -> dict[str, GraphRecord]:
    return {record.name: record for record in graphs.records(state).values() if record.kind == "source"}


def find_source(state: State, name_or_path: str) -> GraphRecord:
    sources, origin = sources_in(state), _origin(Path(name_or_path))
    found = sources.get(name_or_path) or next((s for s in sources.values() if s.origin == origin), None)
    if found is None:
        raise NotFoundError(f"There is no source “{name_or_path}”. The library has: {', '.join(sources) or 'none'}.")
    return found


def store_source(
    transaction: Transaction, path: Path, name: str | None, private: bool | None, report: Report, progress: Progress
) -> None:
    """A source that is there already is replaced, and stays private unless `private` says otherwise."""
    sources, origin = sources_in(transaction), _origin(path)
    name = printable(name or "") or next((known.name for known in sources.values() if known.origin == origin), None)
    if name:
        reading = read_source(path, name, progress)
    else:
        name = Path(origin).name or "files"
        reading = read_source(path, name, progress)
        if name in sources and reading.members and not _has_moved(transaction, sources[name], reading):
            name = _free_name(Path(origin), sources)
            reading = read_source(path, name, progress)
    report.refused += located(path, reading.refused)
    report.warnings += located(path, reading.warnings)
    old = sources.get(name)
    if not reading.members and (reading.refused or not old):
        return

    new = GraphRecord("source", name, bool(old and old.private) if private is None else private, origin)
    parts = _kept_segments(transaction, new, reading.refused)
    for member in reading.members:
        parts |= graphs.partition(name, member.path, member.triples)
    put_stated(transaction, new, parts)
    unchanged = old and (old.digest, old.private) == (new.digest, new.private)
    report.sources.append(SourceChange(name, "unchanged" if unchanged else "replaced" if old else "added", new.items))


def put_stated(transaction: Transaction, graph: GraphRecord, parts: dict[str, list[Triple]]) -> None:
    """Replace a source, or people's edits."""
    graphs.put_segments(transaction, graph.iri, parts)
    graph.items = sum(len(graphs.items_in(triples)) for triples in parts.values())
    graph.digest = digest(*transaction.entries(graphs.SEGMENT, graph.iri).values())
    graphs.put_record(transaction, graph)


def located(source: Path, problems: list[Problem]) -> list[FileProblem]:
    """With paths as the user would type them."""
    return [FileProblem(printable(str(source / p.path if source.is_dir() else source)), p.cause) for p in problems]


def _origin(path: Path) -> str:
    # Links are not followed, so that a source is called what the user called it.
    return printable(os.path.abspath(path))  # noqa: PTH100


def _has_moved(state: State, old: GraphRecord, reading: Reading) -> bool:
    """Whether a file with an old source's name, from another place, is that source. If not, both must be kept."""

    def marks(triples: list[Triple]) -> set[object]:
        return {(item.id, item.title or item.body) for item in read_items(triples)} or set(triples)

    before = [t for prefix in (graphs.ITEMS, graphs.SHARED) for t in graphs.graph_triples(state, [old.iri], prefix)]
    now = [triple for member in reading.members for triple in member.triples]
    if old.origin and Path(old.origin).exists():
        return set(before) == set(now)
    return 2 * len(marks(before) & marks(now)) > len(marks(before))


def _free_name(origin: Path, sources: dict[str, GraphRecord]) -> str:
    candidates = [f"{origin.parent.name}/{origin.name}", *(f"{origin.name} {n + 2}" for n in range(len(sources)))]
    return next(name for name in candidates if name not in sources)


def _kept_segments(state: State, source: GraphRecord, refused: list[Problem]) -> dict[str, list[Triple]]:
    """The last good content of the files and folders that cannot be read now."""
    kept: dict[Key, str] = {}
    for problem in refused:
        for own in graphs.member_prefixes(source.name, problem.path):
            for prefix in (own, own.removesuffix("/") + "%2F"):
                kept |= state.entries(graphs.SEGMENT, source.iri, prefix)
    return {key.part: graphs.read_triples(state, stored) for key, stored in kept.items()}
