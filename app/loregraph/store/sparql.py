"""Runs users' SPARQL in warm worker processes, because Oxigraph cannot cancel a query or bound its memory."""

import json
import os
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from loregraph.errors import LoregraphError, NotAcceptableError, QueryLimitError, UsageError
from loregraph.settings import QuerySettings
from loregraph.store.snapshots import Lease, Snapshot

LONGEST_QUERY = 1_000_000
_PLAIN_WORKER = "loregraph.store.worker"


@dataclass(frozen=True)
class Answer:
    media_type: str
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode()

    def rows(self) -> list[dict[str, str]]:
        """The values of a SELECT's solutions, from an answer in JSON."""
        solutions = json.loads(self.content)["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in solutions]


class _Worker(NamedTuple):
    process: subprocess.Popen[bytes]
    lease: Lease
    module: str


class Workers:
    """The processes that answer for one snapshot. They end when this object does."""

    def __init__(self, snapshot: Snapshot, settings: QuerySettings) -> None:
        self._snapshot = snapshot
        self._settings = settings
        self._slots = threading.Semaphore(settings.workers)
        self._idle: list[_Worker] = []
        self._taking = threading.Lock()
        self._started: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()
        weakref.finalize(self, _stop_all, self._idle)

    def kill(self) -> None:
        """Busy workers too; their queries fail."""
        for process in list(self._started):
            process.kill()

    def query(
        self,
        text: str,
        accept: Sequence[str],
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        **more: object,
    ) -> Answer:
        """`accept` lists media types, best first; the first that suits the form of the query is used.

        `more` goes to the worker too. Its `module`, if given, is run in place of the plain worker.
        """
        return self._ask({"text": text, "accept": accept, "default": default_graphs, "named": named_graphs, **more})

    def try_update(self, text: str, scratch: Path) -> tuple[str, str]:
        """The N-Triples that an update would delete and insert. It may make the folder `scratch` to work in."""
        deleted, inserted = json.loads(self._ask({"text": text, "scratch": str(scratch)}).content)
        return deleted, inserted

    def _ask(self, request: dict[str, Any]) -> Answer:
        if len(request["text"]) > LONGEST_QUERY:
            raise UsageError(f"The query is longer than {LONGEST_QUERY:,} characters.")
        if not self._slots.acquire(timeout=self._settings.timeout):
            raise QueryLimitError("Too many queries are running. Try again shortly.")
        try:
            header, content = self._exchange(request)
        finally:
            self._slots.release()
        if "refused" in header:
            raise UsageError(header["refused"])
        if "unacceptable" in header:
            raise NotAcceptableError(header["unacceptable"])
        if "stopped" in header:
            raise QueryLimitError(header["stopped"])
        return Answer(header["media_type"], content)

    def _exchange(self, request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
        worker = self._take(request.get("module", _PLAIN_WORKER))
        process = worker.process
        to_worker, from_worker = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(self._settings.timeout, expire)
        timer.daemon = True
        timer.start()
        try:
            to_worker.write(json.dumps(request).encode() + b"\n")
            to_worker.flush()
            header = json.loads(from_worker.readline())
            content = from_worker.read(header["size"])
            if len(content) < header["size"]:
                raise EOFError
        except BaseException as error:
            _stop_all([worker])
            if not isinstance(error, OSError | ValueError | EOFError):
                raise
            raise self._why_stopped(expired.is_set(), process.returncode) from None
        finally:
            timer.cancel()
        timer.join()
        if expired.is_set():
            _stop_all([worker])
        else:
            self._idle.append(worker)
        return header, content

    def _why_stopped(self, expired: bool, exit_code: int) -> LoregraphError:
        if exit_code == -signal.SIGSEGV:
            return UsageError("The query is too deeply nested, or chains too many parts.")
        settings = self._settings
        if expired:
            return QueryLimitError(f"The query was stopped after {settings.timeout:g} s (the setting query.timeout).")
        return QueryLimitError(
            f"The query was stopped: it needs more than {settings.memory_mb} MB (the setting query.memory_mb),"
            " or is too complex."
        )

    def _take(self, module: str) -> _Worker:
        lease = self._snapshot.lease
        with self._taking:
            for worker in [worker for worker in reversed(self._idle) if worker.module == module]:
                self._idle.remove(worker)
                if worker.process.poll() is None and worker.lease is lease:
                    return worker
                _stop_all([worker])
        limits = (self._settings.timeout, self._settings.memory_mb)
        # -P: a file in the user's folder must not stand in for a module.
        command = [sys.executable, "-P", "-m", module, *map(str, (lease.path, *limits))]
        # Each of numpy's threads would take its share of the memory that a query may use.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
        self._started.add(process)
        return _Worker(process, lease, module)


def _stop_all(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.process.kill()
        worker.process.communicate()
