"""The library's one durable file: versioned, compressed values in SQLite, changed a commit at a time.

An entry is live from the commit `since` up to, not including, `until`. So any commit can be read while later
ones are written, and undoing is only making an earlier commit's entries live again.
"""

import json
import sqlite3
import threading
import time
import uuid
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from loregraph.errors import StorageError, UsageError

FILE_NAME = "library.sqlite"
FORMAT_VERSION = 1
_A_DAY = 86_400

_SCHEMA = """
CREATE TABLE commits (
    id INTEGER PRIMARY KEY, token TEXT NOT NULL, time TEXT NOT NULL, summary TEXT NOT NULL, restores INTEGER);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE entries (
    kind TEXT NOT NULL, name TEXT NOT NULL, part TEXT NOT NULL, digest TEXT NOT NULL,
    since INTEGER NOT NULL, until INTEGER, PRIMARY KEY (kind, name, part, since)) WITHOUT ROWID;
CREATE INDEX entries_since ON entries (since);
CREATE INDEX entries_until ON entries (until) WHERE until IS NOT NULL
"""
_LIVE = "since <= :commit AND (until IS NULL OR until > :commit)"
_AT_KEY = "kind = :kind AND name = :name AND part = :part"


class Key(NamedTuple):
    kind: str
    name: str
    part: str = ""


@dataclass(frozen=True)
class Commit:
    id: int
    time: str
    summary: str
    restores: int | None
    """For an undo, the commit whose state it brought back."""


class State:
    """Everything in the library as of one commit. Safe to share between threads."""

    def __init__(self, connection: sqlite3.Connection, commit: int, token: str) -> None:
        self.commit = commit
        self.token = token
        """Tells this commit from one with the same number in a copy of the library."""
        self._connection = connection
        self._lock = threading.Lock()
        self._opener: State | None = None
        """The state whose connection this one borrows, and so must keep alive."""

    def _run(self, sql: str, **values: object) -> list[Any]:
        with self._lock, _storage_errors():
            return self._connection.execute(sql, {"commit": self.commit, **values}).fetchall()

    def entries(self, kind: str, name: str | None = None, prefix: str = "") -> dict[Key, str]:
        """The digests of the live entries of a kind, in key order."""
        named = "" if name is None else "AND name = :name"
        rows = self._run(
            f"SELECT name, part, digest FROM entries WHERE kind = :kind {named}"
            f" AND part >= :prefix AND part < :prefix || char(1114111) AND {_LIVE} ORDER BY name, part",
            kind=kind,
            name=name,
            prefix=prefix,
        )
        return {Key(kind, name, part): digest for name, part, digest in rows}

    def digest(self, key: Key) -> str | None:
        rows = self._run(f"SELECT digest FROM entries WHERE {_AT_KEY} AND {_LIVE}", **key._asdict())
        return rows[0][0] if rows else None

    def blob(self, digest: str | None) -> bytes:
        if digest is None:
            return b""
        rows = self._run("SELECT CAST(data AS BLOB) FROM blobs WHERE digest = :digest", digest=digest)
        with _storage_errors():
            return zlib.decompress(rows[0][0] if rows else b"")

    def size(self, digests: Iterable[str]) -> int:
        """Compressed, in bytes."""
        sql = "SELECT total(length(data)) FROM blobs WHERE digest IN (SELECT value FROM json_each(:digests))"
        return int(self._run(sql, digests=json.dumps(list(digests)))[0][0])

    def read(self, key: Key) -> bytes:
        """Empty if there is no such entry."""
        return self.blob(self.digest(key))

    def versions(self, key: Key) -> list[bytes]:
        """Every value that the entry has had, oldest first."""
        rows = self._run(f"SELECT digest FROM entries WHERE {_AT_KEY} ORDER BY since", **key._asdict())
        return [self.blob(row[0]) for row in rows]

    def past_names(self, kind: str) -> list[str]:
        """Of the entries of a kind that any commit has had."""
        return [row[0] for row in self._run("SELECT DISTINCT name FROM entries WHERE kind = :kind", kind=kind)]

    def at(self, commit: int) -> "State":
        rows = self._run("SELECT token FROM commits WHERE id = :id", id=commit)
        other = State(self._connection, commit, rows[0][0] if rows else "")
        other._lock, other._opener = self._lock, self
        return other

    def changes_since(self, commit: int) -> dict[Key, tuple[str | None, str | None]]:
        """The old and new digests of the entries that differ from an earlier commit's."""
        columns = "SELECT kind, name, part, digest FROM entries"
        ended = self._run(f"{columns} WHERE until > :old AND until <= :commit AND +since <= :old", old=commit)
        begun = self._run(f"{columns} WHERE since > :old AND {_LIVE}", old=commit)
        old, new = ({Key(*row[:3]): row[3] for row in rows} for rows in (ended, begun))
        return {key: (old.get(key), new.get(key)) for key in sorted(old | new) if old.get(key) != new.get(key)}

    def log(self) -> list[Commit]:
        """Newest first."""
        rows = self._run("SELECT id, time, summary, restores FROM commits WHERE id <= :commit ORDER BY id DESC")
        return [Commit(*row) for row in rows]


class Transaction(State):
    """The next commit. It reads its own writes; nobody else sees any until all are in."""

    summary = ""
    restores: int | None = None
    _purged = False

    def put(self, key: Key, value: bytes) -> None:
        """An empty value deletes the entry."""
        digest = blake2b(value, digest_size=16).hexdigest() if value else None
        if digest and not self._run("SELECT 1 FROM blobs WHERE digest = :digest", digest=digest):
            self._run("INSERT INTO blobs VALUES (:digest, :data)", digest=digest, data=zlib.compress(value, 1))
        self._point(key, digest)

    def _point(self, key: Key, digest: str | None) -> None:
        if self.digest(key) == digest:
            return
        at = key._asdict()
        self._run(f"DELETE FROM entries WHERE {_AT_KEY} AND since = :commit", **at)
        self._run(f"UPDATE entries SET until = :commit WHERE {_AT_KEY} AND until IS NULL", **at)
        if digest:
            self._run("INSERT INTO entries VALUES (:kind, :name, :part, :digest, :commit, NULL)", digest=digest, **at)

    def undo(self) -> Commit:
        """Take back the newest change that still stands, and return it."""
        commits = {commit.id: commit for commit in self.log()}

        def standing(number: int) -> int:
            restored = commits[number].restores if number else None
            return number if restored is None else restored

        undone = standing(self.commit - 1)
        if not undone:
            raise UsageError("There is nothing to undo.")
        self.restores = standing(undone - 1)
        for key, (old, _) in self.changes_since(self.restores).items():
            self._point(key, old)
        return commits[undone]

    def purge(self, name: str) -> None:
        """Erase the entries of this name from every commit."""
        self._purged = True
        self._run("DELETE FROM entries WHERE name = :name", name=name)
        self._run("DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM entries)")

    def _seal(self) -> None:
        if self.restores is None and not self._purged and not self.changes_since(self.commit - 1):
            self._run("ROLLBACK")
            return
        self._run(
            "INSERT INTO commits VALUES (:commit, :token, :time, :summary, :restores)",
            token=self.token,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            summary=self.summary,
            restores=self.restores,
        )
        self._run("COMMIT")


class Database:
    """One writer at a time, and any number of readers beside it, in any processes."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._verified: tuple[object, ...] | None = None

    def head(self) -> State:
        """The newest commit. A library that does not exist yet reads as empty."""
        with _storage_errors():
            if self.path.exists():
                connection = self._connect()
                if self._version(connection):
                    return _newest_state(connection)
                connection.close()
            empty = sqlite3.connect(":memory:", check_same_thread=False)
            empty.executescript(_SCHEMA)
            return _newest_state(empty)

    def is_head(self, state: State) -> bool:
        """A quick test, without a new connection. It may say no though nothing has changed."""
        try:
            found = self.path.stat()
        except OSError:
            return False
        # The state's connection would not notice that the file has been replaced.
        stamp = (state.token, found.st_ino, found.st_size, found.st_mtime_ns)
        if stamp != self._verified:
            self._verified = stamp if self.head().token == state.token else None
            return self._verified is not None
        return not state._run("SELECT 1 FROM commits WHERE id > :commit")

    @contextmanager
    def write(self, waiting: Callable[[], None] = lambda: None) -> Iterator[Transaction]:
        """Commits, durably, if the block ends without an error. `waiting` is called if another writer works."""
        with _storage_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = self._connect(patience=1)
        with closing(connection):
            with _storage_errors():
                self._begin(connection, waiting)
                transaction = Transaction(connection, _newest(connection)[0] + 1, uuid.uuid4().hex[:12])
            yield transaction
            transaction._seal()

    def erase_freed_pages(self) -> None:
        """After a purge, leave nothing of it in the file's free space or in the write-ahead log."""
        with _storage_errors(), closing(self._connect(patience=_A_DAY)) as connection:
            connection.execute("VACUUM")
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                time.sleep(0.05)

    def _connect(self, patience: float = 60) -> sqlite3.Connection:
        return sqlite3.connect(self.path, isolation_level=None, check_same_thread=False, timeout=patience)

    def _begin(self, connection: sqlite3.Connection, waiting: Callable[[], None]) -> None:
        # In short waits, because Ctrl-C cannot interrupt one.
        has_waited = False
        while not connection.in_transaction:
            try:
                self._version(connection)
                for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
                    connection.execute(f"PRAGMA {pragma}")
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
                if not has_waited:
                    waiting()
                has_waited = True
        if not self._version(connection):
            for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {FORMAT_VERSION}"):
                connection.execute(statement)

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StorageError(
                f"{self.path.parent} is in format {version}, and this Loregraph reads format {FORMAT_VERSION}."
                " Upgrade Loregraph to open it."
            )
        return version


def _newest_state(connection: sqlite3.Connection) -> State:
    state = State(connection, *_newest(connection))
    # A connection refers to itself, and until the last one closes, commits may be in the write-ahead log alone.
    weakref.finalize(state, connection.close)
    return state


def _newest(connection: sqlite3.Connection) -> tuple[int, str]:
    return connection.execute("SELECT id, token FROM commits ORDER BY id DESC LIMIT 1").fetchone() or (0, "")


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise StorageError(f"Cannot use the library's {FILE_NAME}: {error}.") from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise StorageError(f"The library's {FILE_NAME} is damaged: {error}. Restore it from a backup.") from error
