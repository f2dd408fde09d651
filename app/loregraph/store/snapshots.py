"""Immutable Oxigraph stores of single commits, which answer SPARQL. They are caches: any can be made again.

A snapshot holds each public graph under its name, and the default graph spelled out, because Oxigraph's own
union would repeat a triple that two graphs share.
"""

import io
import shutil
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pyoxigraph import DefaultGraph, Quad, RdfFormat, Store, parse

from loregraph.errors import StorageError
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import Term

# A transaction writes about a third as fast as a bulk load, and each triple is in it twice.
_LARGEST_PATCH_SHARE = 0.15
_ALWAYS_PATCH_BYTES = 200_000


class Snapshot:
    """An open snapshot. Its files stay for as long as this object lives, or its process."""

    def __init__(self, path: Path, lease: FileLock) -> None:
        self.path = path
        self.store = Store.read_only(str(path))
        weakref.finalize(self, lease.release)


class Snapshots:
    def __init__(self, library: Path) -> None:
        self._folder = library / "cache" / "snapshots"

    def open(self, state: State) -> Snapshot:
        """Makes the commit's snapshot if nobody has yet."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            name = f"{state.commit}-{state.token}"
            if snapshot := self._lease(name):
                return snapshot
            with FileLock(self._folder / "making.lock"):
                while not (snapshot := self._lease(name)):
                    self._make(state, name)
                self._sweep(newest=name)
                return snapshot
        except OSError as error:
            raise StorageError(f"Cannot prepare the query cache in {self._folder}: {error}.") from error

    @contextmanager
    def _listing(self) -> Iterator[None]:
        """Held to take a lease or to delete, so that no snapshot goes between being found and being leased."""
        with FileLock(self._folder / "listing.lock"):
            yield

    def _lease(self, name: str) -> Snapshot | None:
        path = self._folder / name
        with self._listing():
            if not path.is_dir():
                return None
            self._is_leased(name)  # clears away the lease files of finished readers
            lease = FileLock(self._folder / f"{name}.{uuid.uuid4().hex}.lease", thread_local=False)
            lease.acquire()
            try:
                return Snapshot(path, lease)
            except (OSError, RuntimeError):
                lease.release()
                shutil.rmtree(path)  # damaged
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
        return sorted((path.name for path in self._folder.glob("[0-9]*") if path.is_dir()), key=_commit, reverse=True)

    def _sweep(self, newest: str) -> None:
        with self._listing():
            for name in self._names():
                if name != newest and not self._is_leased(name):
                    shutil.rmtree(self._folder / name)

    def _make(self, state: State, name: str) -> None:
        draft = self._folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        if not self._patch_earlier(state, draft):
            _load(state, Store(draft))
        Store.read_only(str(draft))  # an error here, and not an endless remaking, if it cannot be read
        draft.rename(self._folder / name)

    def _patch_earlier(self, state: State, draft: Path) -> bool:
        for name in self._names():
            earlier = state.at(_commit(name))
            if earlier.commit < state.commit and name == f"{earlier.commit}-{earlier.token}":
                difference = _difference(earlier, state)
                if difference is None or not (base := self._lease(name)):
                    return False
                base.store.backup(draft)
                _patch(Store(draft), difference, earlier, state)
                return True
        return False


def _commit(name: str) -> int:
    return int(name.partition("-")[0])


def _quads(ntriples: bytes, graph: Term) -> bytes:
    return ntriples.replace(b" .\n", f" {graph} .\n".encode())


def _load(state: State, store: Store) -> None:
    def chunks() -> Iterator[io.BytesIO]:
        chunk = io.BytesIO()
        for key, digest in graphs.segments(state, graphs.public_graphs(state)).items():
            ntriples = state.blob(digest)
            chunk.writelines((ntriples, _quads(ntriples, key.name)))
            if chunk.tell() > 150_000_000:
                yield chunk
                chunk = io.BytesIO()
        yield chunk

    for chunk in chunks():
        store.bulk_load(chunk.getvalue(), RdfFormat.N_QUADS, lenient=True)
    for quad in _retracted(state):
        store.remove(quad)
    store.flush()
    store.optimize()


def _retracted(state: State) -> set[Quad]:
    return set(parse(state.read(graphs.RETRACTIONS), RdfFormat.N_TRIPLES))


def _difference(old: State, new: State) -> tuple[bytes, bytes] | None:
    """The N-Quads to remove and to add, or None where loading afresh is quicker."""
    before, after = (graphs.segments(state, graphs.public_graphs(state)) for state in (old, new))
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    gone: set[bytes] = set()
    come: set[bytes] = set()
    budget = _ALWAYS_PATCH_BYTES + _LARGEST_PATCH_SHARE * new.size(after.values())
    if new.size(after[key] for key in changed if key not in before) > budget:
        return None
    for key in changed:
        was, now = (set(_quads(new.blob(side.get(key)), key.name).split(b"\n")) for side in (before, after))
        gone |= was - now
        come |= now - was
        # Compressed, a triple takes about ten bytes.
        if 10 * (len(gone) + len(come)) > budget:
            return None
    # A graph may hold a triple in several segments, such as a subject that two of its files use.
    for key in after:
        if not key.part.startswith(graphs.ITEMS) and gone:
            gone -= set(_quads(new.blob(after[key]), key.name).split(b"\n"))
    return b"\n".join(gone - come), b"\n".join(come)


def _patch(store: Store, difference: tuple[bytes, bytes], old: State, new: State) -> None:
    gone, come = (list(parse(quads, RdfFormat.N_QUADS, lenient=True)) for quads in difference)
    for quad in gone:
        store.remove(quad)
    retracted = _retracted(new)
    store.extend([*come, *(Quad(*quad.triple) for quad in come)])
    for quad in {Quad(*quad.triple) for quad in gone} | (_retracted(old) - retracted):
        holders = store.quads_for_pattern(quad.subject, quad.predicate, quad.object)
        if any(not isinstance(holder.graph_name, DefaultGraph) for holder in holders):
            store.add(quad)
        else:
            store.remove(quad)
    for quad in retracted:
        store.remove(quad)
    for graph in {quad.graph_name for quad in gone}:
        if next(store.quads_for_pattern(None, None, None, graph), None) is None:
            store.remove_graph(graph)
    store.flush()
