"""Keeps what a harvest has fetched, and how far it has come, until the library has it."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from loregraph.errors import StorageError

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS records (identifier TEXT UNIQUE, datestamp TEXT, xml BLOB);
CREATE TABLE IF NOT EXISTS place (plan TEXT, place TEXT);
COMMIT;
"""
# A record that has moved from one set to another is deleted in the first and live in the second.
_KEEP_THE_NEWEST = """
INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (identifier) DO UPDATE
SET datestamp = excluded.datestamp, xml = excluded.xml
WHERE (excluded.datestamp, excluded.xml IS NOT NULL) >= (datestamp, xml IS NOT NULL)
"""


class Fetched(NamedTuple):
    identifier: str
    datestamp: str
    xml: bytes | None
    """None if it is deleted."""


@dataclass
class Listing:
    """One ListRecords request, with all its pages."""

    set: str
    start: str
    end: str
    token: str = ""


@dataclass
class Place:
    started: str
    """By the repository's clock. What changes later is left to the next harvest."""
    waiting: list[Listing]
    faults: list[str] = field(default_factory=list)
    """Why listings were given up."""
    nameless: int = 0
    """The records that had no identifier."""


class Spool:
    def __init__(self, connection: sqlite3.Connection, plan: str) -> None:
        self._connection, self._plan = connection, plan
        if self.place() is None:
            connection.executescript("BEGIN; DELETE FROM place; DELETE FROM records; COMMIT")

    def place(self) -> Place | None:
        for (stored,) in self._connection.execute("SELECT place FROM place WHERE plan = ?", [self._plan]).fetchall():
            place = json.loads(stored)
            return Place(**place | {"waiting": [Listing(**listing) for listing in place["waiting"]]})
        return None

    def save(self, records: Iterable[Fetched], place: Place) -> None:
        """A page and the place after it are kept together or not at all."""
        with self._connection as connection:
            packed = ((name, stamp, xml and zlib.compress(xml, 1)) for name, stamp, xml in records)
            connection.executemany(_KEEP_THE_NEWEST, packed)
            connection.execute("DELETE FROM place")
            connection.execute("INSERT INTO place VALUES (?, ?)", [self._plan, json.dumps(asdict(place))])

    def __len__(self) -> int:
        return int(self._connection.execute("SELECT coalesce(max(rowid), 0) FROM records").fetchone()[0])

    def __iter__(self) -> Iterator[Fetched]:
        for name, stamp, packed in self._connection.execute("SELECT * FROM records ORDER BY rowid"):
            yield Fetched(name, stamp, packed and zlib.decompress(packed))


@contextmanager
def opened_spool(file: Path, plan: str) -> Iterator[Spool]:
    """Empty unless it was left by the same plan. It is deleted when the block ends well."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            connection.executescript(_SCHEMA)
            yield Spool(connection, plan)
        file.unlink(missing_ok=True)
    except (sqlite3.Error, zlib.error, OSError) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise StorageError("Another harvest of this repository is running.") from None
        raise StorageError(f"Cannot use {file}: {error}. If it is damaged, delete it and harvest again.") from error
