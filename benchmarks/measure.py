"""Timing that the benchmarks share."""

import gzip
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import httpx

LOREGRAPH = Path(sys.executable).with_name("loregraph")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s, {self.megabytes:.0f} MB"


# A process starts with its parent's peak memory, so a small go-between starts it and reports on it.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print("\\n", used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024, end="")
"""


def run(*command: object, **options: Any) -> Cost:
    """Of a process, with those that it waited for."""
    printed = subprocess.check_output([sys.executable, "-c", _GO_BETWEEN, *map(str, command)], text=True, **options)
    output, _, figures = printed.rpartition("\n")
    return Cost(*map(float, figures.split()), output)


def median_ms(call: Callable[[Any], object], inputs: Iterable[Any]) -> str:
    times = []
    for value in inputs:
        start = time.perf_counter()
        call(value)
        times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times):.1f} ms"


def post_ms(server: httpx.Client, path: str, media_type: str, bodies: Iterable[str]) -> str:
    """By the standard library's client, since httpx would add half a millisecond of its own."""
    with closing(HTTPConnection(server.base_url.host, server.base_url.port)) as connection:

        def post(body: str) -> None:
            connection.request("POST", path, body.encode(), {"Content-Type": media_type})
            with connection.getresponse() as response:
                if not response.read() or response.status != 200:
                    sys.exit(f"{path} answered {response.status}")

        return median_ms(post, bodies)


@contextmanager
def served(library: Path) -> Iterator[httpx.Client]:
    command = [LOREGRAPH, "serve", "--port", "0", "--library", library]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.terminate()


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]], *more_keys: str) -> Path:
    """Without the other fields, which may hold answers."""
    keys = ("id", "title", "text", *more_keys)
    path.write_text("".join(json.dumps({key: row[key] for key in keys if row.get(key)}) + "\n" for row in rows))
    return path


def show(name: str, value: object) -> None:
    print(f"{name:<48}{value}", flush=True)
