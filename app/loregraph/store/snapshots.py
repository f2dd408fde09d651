"""Immutable Oxigraph stores of single commits, which answer SPARQL. They are caches: any can be made again."""

import re
import shutil
import threading
import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pyoxigraph import Store

from loregraph.errors import StorageError
from loregraph.store import loading
from loregraph.store.database import Database, State

_NAME = re.compile(r"(\d+)-[0-9a-f]+")
_INVENTORY = "inventory"


class Lease:
    """An open snapshot. Its files stay for as long as this object lives, or its process."""

    def __init__(self, path: Path, afterwards: Callable[[], None]) -> None:
        self.path = path
        self.store = Store.read_only(str(path))
        self._file = path.with_name(f"{path.name}.{uuid.uuid4().hex}.lease")
        lock = FileLock(self._file, thread_local=False)
        lock.acquire()
        weakref.finalize(self, _end_lease, lock, afterwards)

    @property
    def stands(self) -> bool:
        """False once someone has deleted or changed the cache."""
        return self._file.exists() and _is_intact(self.path)


def _end_lease(lock: FileLock, afterwards: Callable[[], None]) -> None:
    lock.release()
    with suppress(OSError, StorageError):
        Path(lock.lock_file).unlink(missing_ok=True)
        afterwards()


class Snapshot:
    """One commit's snapshot, made again if it is lost while in use."""

    def __init__(self, take_lease: Callable[[], Lease]) -> None:
        self._take_lease = take_lease
        self._lease = take_lease()
        self._lock = threading.Lock()

    @property
    def lease(self) -> Lease:
        with self._lock:
            if not self._lease.stands:
                self._lease = self._take_lease()
            return self._lease

    @property
    def path(self) -> Path:
        return self.lease.path

    @property
    def store(self) -> Store:
        return self.lease.store


class Snapshots:
    def __init__(self, library: Path) -> None:
        self._database = Database(library)
        self._folder = library / "cache" / "snapshots"

    def open(self, state: State) -> Snapshot:
        """Makes the commit's snapshot if nobody has yet."""
        return Snapshot(lambda: self._lease_or_make(state))

    def _lease_or_make(self, state: State) -> Lease:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not (lease := self._lease(_name(state))):
                with FileLock(self._folder / "making.lock"):
                    lease = self._lease(_name(state)) or self._make(state)
            self._sweep(timeout=-1)
        except (OSError, RuntimeError) as error:
            raise StorageError(f"Cannot prepare the query cache in {self._folder}: {error}.") from error
        return lease

    def _listing(self, timeout: float = -1) -> FileLock:
        """Held to take a lease or to delete, so that no snapshot goes between being found and being leased."""
        return FileLock(self._folder / "listing.lock", timeout=timeout)

    def _lease(self, name: str) -> Lease | None:
        path = self._folder / name
        with self._listing():
            if _is_intact(path):
                return Lease(path, self._sweep)
            shutil.rmtree(path, ignore_errors=True)
            for lease in self._folder.glob(f"{name}.*.lease"):
                with suppress(OSError):
                    lease.unlink()
            return None

    def _is_leased(self, name: str) -> bool:
        leased = False
        for path in self._folder.glob(f"{name}.*.lease"):
            try:
                FileLock(path, timeout=0).acquire().lock.release()
                path.unlink(missing_ok=True)
            except Timeout:
                leased = True
        return leased

    def _names(self) -> list[str]:
        """Newest first."""
        return sorted(
            filter(_NAME.fullmatch, (path.name for path in self._folder.iterdir())), key=_commit, reverse=True
        )

    def _sweep(self, timeout: float = 0) -> None:
        """Deletes old snapshots that nobody holds. A lease that ends must not wait: its thread may be listing."""
        if len(self._names()) < 2:
            return
        with self._listing(timeout):
            names, newest = self._names(), _name(self._database.head())
            # Until the newest commit has its snapshot, an earlier one may serve to make it.
            for name in names if newest in names else ():
                if name != newest and not self._is_leased(name):
                    shutil.rmtree(self._folder / name, ignore_errors=True)

    def _make(self, state: State) -> Lease:
        draft, path = self._folder / "draft", self._folder / _name(state)
        shutil.rmtree(draft, ignore_errors=True)
        if not self._patch_earlier(state, draft):
            shutil.rmtree(draft, ignore_errors=True)
            loading.load(Store(draft), state)
        (draft / _INVENTORY).write_bytes(_inventory(draft))
        with self._listing():
            return Lease(draft.rename(path), self._sweep)

    def _patch_earlier(self, state: State, draft: Path) -> bool:
        for name in self._names():
            earlier = state.at(_commit(name))
            if earlier.commit < state.commit and name == _name(earlier):
                difference = loading.difference(earlier, state)
                with suppress(OSError, RuntimeError):
                    if difference is not None and (base := self._lease(name)):
                        base.store.backup(draft)
                        loading.patch(Store(draft), difference, earlier, state)
                        return True
                break
        return False


def _name(state: State) -> str:
    return f"{state.commit}-{state.token}"


def _commit(name: str) -> int:
    return int(name.partition("-")[0])


def _inventory(folder: Path) -> bytes:
    """RocksDB opens a store that has lost the end of a file, and gives wrong answers from it."""
    files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.name != _INVENTORY}
    return "".join(f"{name} {file.st_size} {file.st_mtime_ns}\n" for name, file in files.items()).encode()


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / _INVENTORY).read_bytes() == _inventory(folder) != b""
    except OSError:
        return False
