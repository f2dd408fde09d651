"""Runs the readers of a source's files, on all cores when there is enough to read."""

import os
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import UnknownTableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.files import MEGABYTE, cause_of
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn
from loregraph.store.terms import Term, Triple

_BYTES_WORTH_OF_A_FILE = 10_000
_LEAST_TO_SHARE = 4 * MEGABYTE
"""Less is read sooner than workers start."""
_BATCH = MEGABYTE // 2
_IDLE_SECONDS = 5


@dataclass
class Job:
    member: str
    read: Callable[[Minter, Warn], list[Triple]]
    files: list[Path]
    """All that it reads."""

    @cached_property
    def stats(self) -> list[tuple[str, int, int, int]]:
        return stats_of(self.files)

    @property
    def weight(self) -> int:
        return sum(size + _BYTES_WORTH_OF_A_FILE for _, size, _, _ in self.stats)


@dataclass
class Outcome:
    triples: list[Triple] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refusal: str = ""
    is_foreign: bool = False
    """Whether it was refused for being sound, but no kind of record."""
    occurrences: dict[tuple[str, str], int] = field(default_factory=dict)
    spellings: dict[Term, str] = field(default_factory=dict)


def stats_of(files: list[Path]) -> list[tuple[str, int, int, int]]:
    """The name, size, and times of modification and of change of each file that is there."""
    # Unlike Path's, this test does not fail in a folder that may not be entered.
    found = ((file, file.stat()) for file in files if os.path.exists(file))  # noqa: PTH110
    return [(str(file), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for file, stat in found]


def run_job(job: Job, minter: Minter) -> Outcome:
    warnings: list[str] = []
    try:
        triples = job.read(minter, warnings.append)
    except (UnreadableError, OSError, RecursionError) as error:
        return Outcome(refusal=printable(cause_of(error)), is_foreign=isinstance(error, UnknownTableError))
    return Outcome(list(dict.fromkeys(triples)), list(map(printable, dict.fromkeys(warnings))))


def run_apart(jobs: list[Job], source: str, loaders: Path | None) -> Generator[Outcome, None, None]:
    """Each as if it were the source's only file, in order."""
    weights = [job.weight for job in jobs]
    if sum(weights) - max(weights, default=0) < _LEAST_TO_SHARE:
        for job in jobs:
            yield from _run_batch([job], source, loaders)
        return
    batches: list[list[Job]] = [[]]
    filled = 0
    for job, weight in zip(jobs, weights, strict=True):
        if filled >= _BATCH:
            batches.append([])
            filled = 0
        batches[-1].append(job)
        filled += weight
    yield from _run_in_workers(batches, source, loaders)


def _run_batch(jobs: list[Job], source: str, loaders: Path | None) -> list[Outcome]:
    outcomes = []
    for job in jobs:
        outcome = run_job(job, minter := Minter(source, loaders))
        if not outcome.refusal:
            outcome.occurrences, outcome.spellings = minter.claims()
        outcomes.append(outcome)
    return outcomes


def _run_in_workers(batches: list[list[Job]], source: str, loaders: Path | None) -> Iterator[Outcome]:
    # Unlike the standard library's pools, loky's neither fork a threaded server nor run the caller's script again.
    from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

    pool, done = ProcessPoolExecutor(min(cpu_count(), len(batches)), timeout=_IDLE_SECONDS), 0
    try:
        for future in [pool.submit(_run_batch, batch, source, loaders) for batch in batches]:
            yield from future.result()
            done += 1
    except BrokenProcessPool:
        if len(batches) == len(batches[0]) == 1:
            yield Outcome(refusal="Its reader crashed, or ran out of memory.")
            return
        # Alone, a file that brings down its reader takes no other with it.
        for job in batches[done]:
            yield from _run_in_workers([[job]], source, loaders)
        if rest := batches[done + 1 :]:
            yield from _run_in_workers(rest, source, loaders)
    finally:
        pool.shutdown(kill_workers=done < len(batches))
