import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from loregraph import Library
from loregraph.errors import StorageError, UsageError
from loregraph.progress import WAITING
from store.small_library import dump, ids, quads, snapshots, source
from support import LOREGRAPH, run_cli

KILLED_WRITER = """
import os, signal, sys
from loregraph import Library
from loregraph.store import loading

library, path, moment = sys.argv[1:]
def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)
if moment == "patching":
    loading.patch = die
Library(library, lambda stage, done, total: stage == moment and die()).add(path)
"""


def change_database(library, statement):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize("failing_stage", ["reading", "terms", "rules", "classify"])
def test_an_error_in_a_write_leaves_the_old_state(built, tmp_path, failing_stage):
    def fail(stage, done, total):
        if stage == failing_stage:
            raise KeyboardInterrupt

    before = dump(built), built.log()
    with pytest.raises(KeyboardInterrupt):
        Library(built.path, fail).build(source(tmp_path / "new.jsonl", "new"))
    assert (dump(built), built.log()) == before
    built.add(tmp_path / "new.jsonl")
    assert "new" in ids(built)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize(("moment", "survives"), [("classify", False), ("indexing", True), ("patching", True)])
def test_a_killed_writer_leaves_the_old_or_the_new_state(built, tmp_path, moment, survives):
    new = source(tmp_path / "new.jsonl", "new", subjects=["sky"])
    expected = Library(shutil.copytree(built.path, tmp_path / "expected"))
    if survives:
        expected.add(new)
    writer = subprocess.run([sys.executable, "-c", KILLED_WRITER, built.path, new, moment], check=False)
    assert writer.returncode == -signal.SIGKILL
    assert quads(built) == quads(expected)
    assert built.add(new).sources[0].action == ("unchanged" if survives else "added")
    assert "new" in ids(built)
    assert len(snapshots(built)) == 1


def test_processes_that_create_one_library_together_lose_nothing(library, tmp_path):
    commands = [[LOREGRAPH, "add", source(tmp_path / f"{n}.jsonl", n), "--library", library.path] for n in "abc"]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert ids(library) == ["a", "b", "c"]
    assert [commit.id for commit in library.log()] == [3, 2, 1]


def test_during_a_write_readers_see_the_old_state_and_writers_wait(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "a"))
    writing, waiting = threading.Event(), threading.Event()
    may_finish = threading.Event()

    def pause(stage, done, total):
        if stage == "classify":
            writing.set()
            may_finish.wait(60)

    second = Library(library.path, lambda stage, done, total: stage == WAITING and waiting.set())
    with ThreadPoolExecutor() as pool:
        try:
            writes = [pool.submit(Library(library.path, pause).add, source(tmp_path / "b.jsonl", "b"))]
            assert writing.wait(60)
            writes.append(pool.submit(second.add, source(tmp_path / "c.jsonl", "c")))
            assert ids(library) == ["a"]
            counted = run_cli(
                "query", "SELECT (COUNT(*) AS ?n) {?i a lg:Item}", "--format", "csv", library=library.path
            )
            assert counted.stdout.split() == ["n", "1"]
            assert waiting.wait(60)
        finally:
            may_finish.set()
    assert [write.result().sources[0].action for write in writes] == ["added", "added"]
    assert ids(library) == ["a", "b", "c"]


def test_an_export_that_has_begun_is_of_one_commit(built):
    whole, pieces = dump(built), built.export("nq")
    first = next(pieces)
    built.remove("lessons.jsonl")
    assert first + b"".join(pieces) == whole


def test_undo_goes_back_change_by_change(library, tmp_path):
    for name in "abc":
        library.add(source(tmp_path / f"{name}.jsonl", name))
    assert library.undo().summary == "add c.jsonl"
    assert library.undo().summary == "add b.jsonl"
    library.add(source(tmp_path / "d.jsonl", "d"))
    assert ids(library) == ["a", "d"]
    assert library.undo().summary == "add d.jsonl"
    assert ids(library) == ["a"]
    assert run_cli("undo", library=library.path).stdout == "Undid commit 1: add a.jsonl\n"
    assert quads(library) == set()
    with pytest.raises(UsageError, match="nothing to undo"):
        library.undo()
    assert [commit.restores for commit in library.log()] == [0, 1, None, 1, 2, None, None, None]


def test_undo_brings_back_the_models(built):
    before = dump(built)
    built.remove("lessons.jsonl")
    built.undo()
    assert dump(built) == before


def test_writes_that_change_nothing_make_no_commit(built, tmp_path):
    built.add(new := source(tmp_path / "new.jsonl", "new"))
    built.update("INSERT DATA { <urn:a> <urn:b> <urn:c> }")
    built.build()
    log = built.log()
    assert built.add(new).sources[0].action == "unchanged"
    assert built.build(new).fitted == []
    assert built.add(tmp_path / "missing.jsonl").refused
    built.update("INSERT DATA { <urn:a> <urn:b> <urn:c> }")
    built.update("DELETE DATA { <urn:never> <urn:b> <urn:c> }")
    built.update("DELETE WHERE { <urn:never> ?p ?o }")
    assert built.log() == log


def test_a_newer_format_is_refused_and_left_alone(built, tmp_path):
    change_database(built, "PRAGMA user_version = 2")
    before = (built.path / "library.sqlite").read_bytes()
    for call in (built.status, lambda: built.add(source(tmp_path / "a.jsonl", "a"))):
        with pytest.raises(StorageError, match=r"format 2.*Upgrade"):
            call()
    assert (built.path / "library.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"not a database" * 99, lambda data: data[: len(data) // 2], lambda d: d[:4096].ljust(len(d), b"?")],
    ids=["replaced", "cut short", "overwritten"],
)
def test_a_damaged_database_is_named(built, tmp_path, damage):
    file = built.path / "library.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StorageError, match="damaged"):
        built.add(source(tmp_path / "a.jsonl", "a"))
    done = run_cli("status", library=built.path)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: The library's library.sqlite is damaged")


@pytest.mark.parametrize("statement", ["DELETE FROM blobs", "UPDATE blobs SET data = substr(data, 1, 9)"])
def test_damaged_content_is_named(built, statement):
    change_database(built, statement)
    with pytest.raises(StorageError, match="damaged"):
        dump(built)
