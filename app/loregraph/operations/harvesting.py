"""Plans a harvest from what the library has, fetches it, and stores it in one commit."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from loregraph.errors import LoregraphError, UnreadableError, UsageError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.harvesting.address import Address
from loregraph.ingest.harvesting.client import Client
from loregraph.ingest.harvesting.listing import Lister
from loregraph.ingest.harvesting.merging import described, merge
from loregraph.ingest.harvesting.repository import choose_format, identify, moment, some_sets
from loregraph.ingest.harvesting.spool import Listing, Place, Spool, opened_spool
from loregraph.ingest.minting import Minter
from loregraph.ingest.read_cache import USER_LOADERS
from loregraph.ingest.reading import some_of
from loregraph.ingest.sources import sources_in
from loregraph.progress import Progress
from loregraph.results import FileProblem, Report, SourceChange
from loregraph.results.harvest import Harvested
from loregraph.store import graphs
from loregraph.store.database import Database, Transaction
from loregraph.store.graphs import GraphRecord, HarvestMark
from loregraph.store.terms import digest
from loregraph.writer import Writer

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Wanted:
    url: str
    sets: Sequence[str]
    metadata_prefix: str | None
    from_date: str | None
    until: str | None
    name: str | None
    full: bool


def harvest(folder: Path, writer: Writer, wanted: Wanted, progress: Progress) -> Harvested:
    address = Address.parse(wanted.url)
    if address.dropped:
        raise UsageError(f"Give the base URL, without {', '.join(address.dropped)}. There are options for those.")
    try:
        with closing(Client(address, progress)) as client:
            return _Harvest(folder, address, wanted, progress).run(client, writer)
    except UnreadableError as error:
        raise UnreadableError(f"Cannot harvest {address.url}. {error}") from None


class _Harvest:
    def __init__(self, folder: Path, address: Address, wanted: Wanted, progress: Progress) -> None:
        self._folder, self._url, self._wanted, self._progress = folder, str(address.url), wanted, progress
        self._start, self._end = _window(wanted)
        self._sets = sorted({spec.strip() for spec in wanted.sets} - {""})
        self._selection = address.fingerprint(self._sets)
        sources = sources_in(Database(folder).head())
        self._name = one_line(wanted.name or "") or self._own_name(address, sources)
        self._old = sources.get(self._name)
        self._mark = self._old.harvest if self._old else None
        if self._old and not self._mark:
            raise UsageError(f"The source “{self._name}” was not harvested. Choose another name, or remove it first.")
        if self._mark and self._mark.selection != self._selection and not wanted.full:
            raise UsageError(f"“{self._name}” was harvested from another address or other sets. --full replaces it.")
        if self._mark and wanted.metadata_prefix not in (None, self._mark.prefix) and not wanted.full:
            raise UsageError(f"“{self._name}” was harvested as {self._mark.prefix}. --full changes the format.")
        self._since = self._mark.since if self._mark and not wanted.full else ""

    def _own_name(self, address: Address, sources: dict[str, GraphRecord]) -> str:
        for source in sources.values():
            if source.harvest and source.harvest.selection == self._selection:
                return source.name
        name = one_line(" ".join([address.url.host, *self._sets]))
        return next(free for free in (name, *(f"{name} {n + 2}" for n in range(len(sources)))) if free not in sources)

    def run(self, client: Client, writer: Writer) -> Harvested:
        identity, prefix = identify(client), self._wanted.metadata_prefix
        if self._mark and self._mark.selection == self._selection and prefix in (None, self._mark.prefix):
            prefix = self._mark.prefix
        else:
            prefix = choose_format(client, prefix)
        start = self._start or self._since
        if self._end and self._end < start:
            raise UsageError(f"“{self._name}” is harvested up to {start} already. Give --from too, to go back.")
        # A clock that has been set back would hide every change until it caught up.
        start = "" if not self._start and start > identity.now else start
        plan = repr((self._selection, prefix, start, self._end, self._mark, self._wanted.full))
        file = self._folder / "cache" / "harvests" / f"{digest(self._selection, self._name)}.sqlite"
        with opened_spool(file, plan) as spool:
            result = Harvested(Report(), prefix, resumed=spool.place() is not None)
            place = spool.place() or Place(identity.now, [Listing(s, start, self._end) for s in self._sets or [""]])
            try:
                Lister(client, identity, prefix, spool, self._progress).fetch(place)
            except UnreadableError as error:
                kept = f" The {len(spool):,} records so far are kept: harvest again to go on." if len(spool) else ""
                raise UnreadableError(f"{error}{kept}") from None
            self._store(writer, spool, place, result)
        if not result.report.sources and self._sets and (offered := some_sets(client)):
            result.report.notes.append(f"Its sets include: {some_of(offered, 20)}.")
        if self._since and not identity.keeps_deletions:
            result.report.notes.append("This repository may not report deletions. `harvest --full` finds them.")
        return result

    def _store(self, writer: Writer, spool: Spool, place: Place, result: Harvested) -> None:
        warnings = [f"{place.nameless:,} records with no identifier were left out."] if place.nameless else []
        self._progress("reading", 0, 1)
        delivery = described(spool, Minter(self._name, self._folder / USER_LOADERS), warnings.append)
        self._progress("reading", 1, 1)
        faults = [f"{fault} What came is kept, and the next harvest asks for it all again." for fault in place.faults]
        has_items = any(delivery.items.values())
        if delivery.unreadable and not has_items and not self._since:
            faults.append(f"None of its {result.metadata_prefix} records can be read. Try --metadata-prefix oai_dc.")
        elif not has_items and not self._since:
            warnings.append("No records match." + " The source stays as it was." * bool(self._old))
        mark = HarvestMark(self._selection, result.metadata_prefix, self._since if faults else self._reached(place))

        def store(transaction: Transaction, report: Report) -> None:
            old = sources_in(transaction).get(self._name)
            if (old and (old.harvest or old)) != self._mark:
                raise LoregraphError(f"The source “{self._name}” was changed during the harvest. Harvest again.")
            new = GraphRecord("source", self._name, bool(old and old.private), self._url, harvest=mark)
            counts = merge(transaction, new, delivery, is_whole=self._wanted.full and not faults)
            result.added, result.changed, result.deleted = counts
            if old and old.harvest and not any(counts):
                # With nothing new there is no commit, so that `undo` always takes back something that can be seen.
                is_same = replace(old.harvest, since=mark.since) == mark and bool(old.harvest.since) >= bool(mark.since)
                graphs.put_record(transaction, old if is_same else replace(new, digest=old.digest))
            action = "added" if not old else "replaced" if any(counts) else "unchanged"
            report.sources.append(SourceChange(self._name, action, new.items))

        if has_items or (self._since and delivery.items):
            result.report = writer.add_with("harvest", store)
        elif self._old:
            result.report.sources.append(SourceChange(self._name, "unchanged", self._old.items))
        distinct = list(dict.fromkeys(warnings))
        if len(distinct) > _MOST_WARNINGS:
            distinct[_MOST_WARNINGS - 1 : -1] = [f"{len(distinct) - _MOST_WARNINGS:,} more warnings are not shown."]
        result.report.warnings += [FileProblem(self._url, cause) for cause in distinct]
        result.report.refused += [FileProblem(self._url, cause) for cause in dict.fromkeys(faults)]

    def _reached(self, place: Place) -> str:
        """Where the next harvest starts. It never passes a time whose changes were not asked for."""
        if self._mark and self._start > self._since:
            return self._since
        return min(max(self._end, self._since), place.started) if self._end else place.started


def _window(wanted: Wanted) -> tuple[str, str]:
    def parsed(text: str | None, end_of_day: bool) -> str:
        found = moment(str(text).strip(), end_of_day) if text else ""
        if found is None:
            raise UsageError(f"“{text}” is not a date such as 2024-05-31 or 2024-05-31T12:00:00Z.")
        return found

    start, end = parsed(wanted.from_date, False), parsed(wanted.until, True)
    if end and start > end:
        raise UsageError("--from is later than --until.")
    if wanted.full and (start or end):
        raise UsageError("--full asks for every record, so it cannot go with --from or --until.")
    return start, end
