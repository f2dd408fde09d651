import sqlite3
import zlib
from contextlib import closing

import pytest

from loregraph import Library
from loregraph.errors import UsageError
from loregraph.store.database import Database
from store.small_library import (
    BURROW_WORDS,
    all_that_is_public,
    dump,
    ids,
    item_iri,
    lessons,
    quads,
    snapshots,
    source,
    states,
)
from support import run_cli, write_jsonl

SECRETS = [*BURROW_WORDS, "diary.jsonl"]


@pytest.fixture
def diary(tmp_path):
    return write_jsonl(tmp_path / "diary.jsonl", lessons("burrow"))


def secrets_in(data):
    return [word for word in SECRETS if word.encode() in data]


def file_contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_private_source_changes_nothing_public(built, diary):
    before = dump(built), quads(built)
    assert run_cli("add", diary, "--private", library=built.path).returncode == 0
    assert built.build(diary).fitted == []
    assert (dump(built), quads(built)) == before
    assert set(states(built).values()) == {"current"}
    assert secrets_in(all_that_is_public(built) + repr(built.log()).encode()) == []
    assert secrets_in(dump(built, private=True)) == SECRETS


def test_a_source_made_private_leaves_models_exports_and_retractions(built, diary):
    built.build(diary)
    built.update(f"DELETE WHERE {{ {item_iri('diary.jsonl', 'burrow-0')} lg:isClassified ?label ; schema:text ?t }}")
    built.update("DELETE WHERE { term:wombat rdfs:label ?name }")
    built.add(diary, private=True)
    assert secrets_in(all_that_is_public(built)) == []
    built.add(diary, private=False)
    assert built.item("burrow-0").labels == []
    assert built.item("burrow-1").labels != []


@pytest.mark.parametrize("removed_first", [False, True])
def test_a_source_made_private_leaves_the_snapshots_on_disk(library, tmp_path, removed_first):
    # Nothing in it repeats, so no compression hides it.
    secret = "q8Zk3vXw7Jp1Ry5Tn9Bm2Hc6"
    library.add(source(tmp_path / "open.jsonl", "open"))
    library.add(diary := source(tmp_path / "diary.jsonl", "a", title=secret))
    assert secret.encode() in file_contents(library.path / "cache")
    if removed_first:
        library.remove("diary.jsonl")
    library.add(diary, private=True)
    assert len(snapshots(library)) == 1
    assert secret.encode() not in file_contents(library.path / "cache")


def test_a_source_whose_file_is_gone_can_be_made_private(library, diary):
    library.add(diary)
    diary.unlink()
    assert library.add(diary, private=True).refused
    assert ids(library) == []


def test_edits_that_mention_private_items_are_pointed_out(library, diary):
    library.add(diary)
    library.update(f"INSERT DATA {{ {item_iri('diary.jsonl', 'burrow-0')} rdfs:comment 'Checked' }}")
    assert "edits are always public" in " ".join(library.add(diary, private=True).notes)


@pytest.mark.parametrize("removed_first", [False, True])
def test_purge_leaves_no_trace_in_any_file(built, diary, removed_first):
    def stored():
        with closing(sqlite3.connect(built.path / "library.sqlite")) as connection:
            return {data for (data,) in connection.execute("SELECT data FROM blobs")}

    public, before = stored(), dump(built)
    reader = Database(built.path).head()  # keeps the write-ahead log from being deleted
    built.add(diary, private=True)
    built.add(write_jsonl(diary, lessons("burrow", 20)))
    private = stored() - public
    assert secrets_in(b"".join(map(zlib.decompress, private))) == SECRETS
    if removed_first:
        built.remove("diary.jsonl")
    assert run_cli("remove", "diary.jsonl", "--purge", library=built.path).returncode == 0
    assert stored() == public
    files = file_contents(built.path)
    assert secrets_in(files) == []
    assert not [data for data in private if data[len(data) // 2 :][:32] in files]
    built.undo()
    assert dump(Library(built.path), private=True) == before
    assert reader.log()


def test_a_source_that_has_been_public_cannot_be_purged(library, diary):
    library.add(diary)
    library.add(diary, private=True)
    with pytest.raises(UsageError, match="has been public"):
        library.remove("diary.jsonl", purge=True)
    assert [source.name for source in library.status().sources] == ["diary.jsonl"]
