"""Names sources, and puts what was read from them into the store."""

import os
from dataclasses import replace
from pathlib import Path

from loregraph.errors import NotFoundError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.exclusions import unwanted
from loregraph.ingest.read_cache import USER_LOADERS, ReadCache
from loregraph.ingest.reading import Problem, Reading
from loregraph.ingest.source import Source
from loregraph.progress import Progress
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.store import graphs
from loregraph.store.database import Key, State, Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.items import read_items
from loregraph.store.terms import ID, PERSON_PREFIX, Term, Triple, digest


def sources_in(state: State) -> dict[str, GraphRecord]:
    return {record.name: record for record in graphs.records(state).values() if record.kind == "source"}


def find_source(state: State, name_or_path: str, *, or_removed: bool = False) -> GraphRecord:
    sources, origin = sources_in(state), _origin(Path(name_or_path))
    past = (graphs.past_records(state, graph)[-1] for graph in (state.past_names(graphs.GRAPH) if or_removed else ()))
    known = [*sources.values(), *(record for record in past if record.kind == "source")]
    found = [source for source in known if source.name == name_or_path] or [s for s in known if s.origin == origin]
    if not found:
        raise NotFoundError(f"There is no source “{name_or_path}”. The library has: {', '.join(sources) or 'none'}.")
    return found[0]


def stated_triples(state: State, graph: Term) -> list[Triple]:
    """Without its provenance."""
    return [t for prefix in (graphs.ITEMS, graphs.SHARED) for t in graphs.graph_triples(state, [graph], prefix)]


def store_source(
    transaction: Transaction,
    library: Path,
    path: Path,
    name: str | None,
    private: bool | None,
    report: Report,
    progress: Progress,
) -> None:
    """A source that is there already is replaced, and stays private unless `private` says otherwise."""
    sources, origin, cache = sources_in(transaction), Path(_origin(path)), ReadCache(library, _origin(path))
    files = Source(path, library / USER_LOADERS, cache)
    name = printable(name or "") or next((known.name for known in sources.values() if known.origin == str(origin)), "")
    if name in sources and not private and not files.found.refused:
        cache.stamp(name, files.jobs)
        if (warnings := cache.warnings_if_stored(_standing(transaction, sources[name], files))) is not None:
            report.warnings += located(path, warnings)
            report.sources.append(SourceChange(name, "unchanged", sources[name].items))
            return
    name, reading = (name, files.read(name, progress)) if name else _name_and_read(transaction, origin, files, progress)
    old = sources.pop(name, None)
    hidden = [Path(source.origin) for source in sources.values() if source.private and source.origin]
    if private is None and not old and any(map(origin.is_relative_to, hidden)):
        private = True
        report.notes.append(
            f"“{name}” lies within a private source, so it is private too. `add --public` publishes it."
        )
    if path.is_dir():
        skip, warnings = unwanted(
            reading, path, [] if private else [at for at in hidden if not origin.is_relative_to(at)]
        )
        # Read again without them, since they may have taken ids that other files' items should have.
        reading = files.read(name, progress, skip) if skip else reading
        reading.warnings += warnings
    for source in sources.values() if private else ():
        if source.origin and not source.private and origin.is_relative_to(source.origin):
            report.notes.append(f"“{source.name}” is public and may hold the same files. Add it again to drop them.")
    report.refused += located(path, reading.refused)
    report.warnings += located(path, reading.warnings)
    parts: dict[str, list[Triple]] = {}
    people: dict[str, list[Triple]] = {}
    for member in reading.members:
        impersonal, personal = _apart_from_people(member.triples)
        parts |= graphs.partition(name, member.path, impersonal)
        people |= graphs.partition(name, member.path, personal)
    kept = _kept_segments(transaction, name, name, reading.refused)
    if shares_ids := not _minted_items(kept).isdisjoint(_minted_items(parts)):
        cause = "Its files share ids with one that cannot be read, so the whole source stays as it was."
        report.warnings += located(path, [Problem(".", cause)])
    if shares_ids or (not reading.members and (reading.refused or not old)):
        if old and private and not old.private and old.origin == _origin(path):
            graphs.put_record(transaction, replace(old, private=True))
            report.sources.append(SourceChange(name, "replaced", old.items))
            cache.forget()
        return

    new = GraphRecord("source", name, bool(old and old.private) if private is None else private, _origin(path))
    put_stated(transaction, new, kept | parts)
    authors = GraphRecord("source", authors_of(name), private=True)
    if people := _kept_segments(transaction, name, authors.name, reading.refused) | people:
        put_stated(transaction, authors, people)
    else:
        graphs.drop_graph(transaction, authors.iri)
    if old and old.origin != new.origin:
        ReadCache(library, old.origin).forget()
    if new.private:
        cache.forget()
    else:
        # Who wrote what is kept in the library alone, from where it can be purged.
        members = (member.path for member in reading.members if not people)
        cache.keep(members, _standing(transaction, new, files), None if reading.refused else reading.warnings)
    unchanged = old and (old.digest, old.private) == (new.digest, new.private)
    report.sources.append(SourceChange(name, "unchanged" if unchanged else "replaced" if old else "added", new.items))


def authors_of(source: str) -> str:
    """The name of the private source that says who wrote a source's messages."""
    return f"{source} (authors)"


def _apart_from_people(triples: list[Triple]) -> tuple[list[Triple], list[Triple]]:
    personal = {
        triple: None for triple in triples if triple[0].startswith(PERSON_PREFIX) or triple[2].startswith(PERSON_PREFIX)
    }
    return [triple for triple in triples if triple not in personal] if personal else triples, list(personal)


def partly_hidden(before: State, now: State) -> list[Term]:
    """The public sources that have just lost items, and whose folder holds a private source."""
    old, sources = sources_in(before), sources_in(now).values()
    hidden = [Path(source.origin) for source in sources if source.private and source.origin]
    shrunk = (s for s in sources if not s.private and s.origin and s.name in old and s.items < old[s.name].items)
    return [source.iri for source in shrunk if any(path.is_relative_to(source.origin) for path in hidden)]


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


def _standing(state: State, source: GraphRecord, files: Source) -> str:
    """All that decides what is stored of the files, beside themselves."""
    private = sorted(f"{other.origin} {other.digest}" for other in sources_in(state).values() if other.private)
    return digest(source.digest, source.origin, repr(files.found.warnings), *private)


def _name_and_read(state: State, origin: Path, files: Source, progress: Progress) -> tuple[str, Reading]:
    sources, own_name = sources_in(state), origin.name or "files"
    reading = files.read(own_name, progress)
    namesakes = (known for known in sources.values() if own_name in (known.name, Path(known.origin).name))
    name = next((known.name for known in namesakes if _has_moved(state, known, reading)), "")
    name = name or (_free_name(origin, sources) if own_name in sources else own_name)
    # The name is in the IRIs.
    return name, reading if name == own_name else files.read(name, progress)


def _has_moved(state: State, old: GraphRecord, reading: Reading) -> bool:
    """Whether a file with an old source's name, from another place, is that source. If not, both must be kept."""
    before, now = stated_triples(state, old.iri), [triple for member in reading.members for triple in member.triples]
    now = _apart_from_people(now)[0]
    # Unlike Path's, this test does not fail on a folder that may not be entered.
    return set(before) == set(now) if os.path.exists(old.origin) else mostly_kept(before, now)  # noqa: PTH110


def mostly_kept(before: list[Triple], now: list[Triple]) -> bool:
    """Whether more than half of the items, or failing those of the triples, are still there and unchanged."""

    def marks(triples: list[Triple]) -> set[object]:
        return {(item.id, item.title, item.body) for item in read_items(triples)} or set(triples)

    return 2 * len(marks(before) & marks(now)) > len(marks(before))


def _minted_items(parts: dict[str, list[Triple]]) -> set[Term]:
    """A repeated id is numbered by its occurrence, so these shift when a file drops out."""
    return {item for triples in parts.values() for item in graphs.items_in(triples) if ID.holds(item)}


def _free_name(origin: Path, sources: dict[str, GraphRecord]) -> str:
    candidates = [f"{origin.parent.name}/{origin.name}", *(f"{origin.name} {n + 2}" for n in range(len(sources)))]
    return next(name for name in candidates if name not in sources)


def _kept_segments(state: State, source: str, graph: str, refused: list[Problem]) -> dict[str, list[Triple]]:
    """The last good content of the files and folders that cannot be read now."""
    kept: dict[Key, str] = {}
    for problem in refused:
        for own in graphs.member_prefixes(source, problem.path):
            for prefix in (own, own.removesuffix("/") + "%2F"):
                kept |= state.entries(graphs.SEGMENT, graphs.graph_iri("source", graph), prefix)
    return {key.part: graphs.read_triples(state, stored) for key, stored in kept.items()}
