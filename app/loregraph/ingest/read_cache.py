"""Remembers what was read from a public source's files, so that unchanged ones are not read again."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import orjson

from loregraph.ingest.jobs import Job, Outcome, stats_of
from loregraph.ingest.reading import Problem
from loregraph.knowledge import knowledge_path
from loregraph.store.terms import digest, from_ntriples, to_ntriples

USER_LOADERS = "loaders"
_SETUP = "PRAGMA synchronous=OFF; PRAGMA secure_delete=ON; CREATE TABLE IF NOT EXISTS cache (key PRIMARY KEY, value)"
_SETTLED_NS = 2 * 10**9
"""Some file systems keep times so coarsely that a file written just now could change again unseen."""


class ReadCache:
    """It is only a cache: if it is missing or damaged, the files are read."""

    def __init__(self, library: Path, origin: str) -> None:
        self._file = library / "cache" / "read" / f"{digest(origin)}.sqlite"
        self._loaders = library / USER_LOADERS
        self._stamps: dict[str, str] = {}
        self._new: dict[str, Outcome] = {}

    def stamp(self, source: str, jobs: list[Job]) -> None:
        """Notes the state of the files, and of all else that decides what is read from them."""
        readers = [
            *Path(__file__).parent.rglob("*.py"),
            *knowledge_path("loaders").rglob("*"),
            *self._loaders.glob("*"),
        ]
        setting = digest(source, repr(stats_of(sorted(readers))))
        self._new = {}
        settled = time.time_ns() - _SETTLED_NS
        self._stamps = {
            job.member: digest(setting, job.member, repr(job.stats)) * all(at < settled for _, _, at, _ in job.stats)
            for job in jobs
        }

    def outcomes(self) -> dict[str, Outcome]:
        """Of the members that are as they were."""
        return {member: _unpacked(value) for member, value in self._values(self._stamps).items()}

    def note(self, member: str, outcome: Outcome) -> None:
        self._new[member] = outcome

    def warnings_if_stored(self, stored: str) -> list[Problem] | None:
        """If reading would give the source that `stored` stands for again, the warnings that came with it."""
        value = self._values({"": self._whole(stored)}).get("")
        return None if value is None else [Problem(*warning) for warning in orjson.loads(value)]

    def keep(self, members: Iterable[str], stored: str, warnings: list[Problem] | None) -> None:
        """Only these members. `warnings` are None if some file was refused, and so must be tried again."""
        stamps = {member: self._stamps[member] for member in members if self._stamps.get(member)}
        # A source of one file is unchanged as a whole, or not at all.
        fresh = {stamps[m]: outcome for m, outcome in self._new.items() if m in stamps and len(self._stamps) > 1}
        with self._forgotten_on_fault(), closing(self._connect()) as rows, rows:
            rows.executescript(_SETUP)
            stale = {key for (key,) in rows.execute("SELECT key FROM cache")}.difference(stamps.values())
            rows.executemany("DELETE FROM cache WHERE key = ?", zip(stale))
            values = [(key, _packed(outcome)) for key, outcome in fresh.items()]
            if warnings is not None and (whole := self._whole(stored)):
                values.append((whole, orjson.dumps([(warning.path, warning.cause) for warning in warnings])))
            rows.executemany(
                "REPLACE INTO cache VALUES (?, ?)", ((key, zlib.compress(value, 1)) for key, value in values)
            )

    def forget(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    def _whole(self, stored: str) -> str:
        return digest(stored, *self._stamps.values()) if all(self._stamps.values()) else ""

    def _values(self, keys: dict[str, str]) -> dict[str, bytes]:
        if self._file.exists():
            with self._forgotten_on_fault(), closing(self._connect()) as rows:
                found = {
                    at: rows.execute("SELECT value FROM cache WHERE key = ?", [key]).fetchone()
                    for at, key in keys.items()
                }
                return {at: zlib.decompress(row[0]) for at, row in found.items() if row}
        return {}

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(self._file)

    @contextmanager
    def _forgotten_on_fault(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, OSError, TypeError):
            self.forget()


def _packed(outcome: Outcome) -> bytes:
    occurrences = [(*key, count) for key, count in outcome.occurrences.items()]
    return orjson.dumps([to_ntriples(outcome.triples), outcome.warnings, occurrences, outcome.spellings])


def _unpacked(value: bytes) -> Outcome:
    triples, warnings, occurrences, spellings = orjson.loads(value)
    counts = {(kind, id): count for kind, id, count in occurrences}
    return Outcome(from_ntriples(triples), warnings, occurrences=counts, spellings=spellings)
