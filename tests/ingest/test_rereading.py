"""Reading on several cores, and leaving unchanged files unread."""

import os
from functools import partial

import pytest

from loregraph import Library, writer
from loregraph.ingest import jobs, read_source, source
from support import write_jsonl


def aged(folder):
    """A file that has only just been written is never taken to be unchanged."""
    for file in folder.rglob("*"):
        os.utime(file, (1e9, 1e9))
    return folder


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    for name in ("acids", "bases", "salts"):
        (folder / f"{name}.md").write_text(
            f"---\ntags: [{'Chemistry' if name < 'b' else 'chemistry'}]\n---\nOn {name}."
        )
    for name in ("a", "b"):
        write_jsonl(folder / f"{name}.jsonl", [{"id": "same", "title": name}, {"id": name}])
    return aged(folder)


@pytest.fixture
def read(monkeypatch):
    """The members that have been read from their files."""
    members, run_apart = [], jobs.run_apart

    def watched(waiting, *more):
        members.extend(job.member for job in waiting)
        return run_apart(waiting, *more)

    monkeypatch.setattr(source, "run_apart", watched)
    return members


def exported(library):
    return b"".join(library.export("nq", private=True))


def test_workers_read_what_one_process_does(folder, monkeypatch):
    (folder / "broken.jsonl").write_text("{")
    alone = read_source(folder, "lessons")
    monkeypatch.setattr(jobs, "_LEAST_TO_SHARE", 0)
    monkeypatch.setattr(jobs, "_BATCH", 1)
    assert read_source(folder, "lessons") == alone
    items = {s for member in alone.members for s, _, _ in member.triples if "/same" in s}
    assert items == {f"<https://w3id.org/loregraph/id/item/lessons/same{end}>" for end in ("", "/2")}


def test_a_file_that_crashes_its_reader_takes_no_other_with_it(monkeypatch):
    monkeypatch.setattr(jobs, "_LEAST_TO_SHARE", 0)

    def reader(name, minter, warn):
        return os._exit(1) if name == "bad" else [("<urn:x:a>", "<urn:x:b>", f'"{name}"')]

    outcomes = jobs.run_apart([jobs.Job(name, partial(reader, name), []) for name in ("good", "bad")], "s", None)
    assert [(len(outcome.triples), "crashed" in outcome.refusal) for outcome in outcomes] == [(1, False), (0, True)]


def test_only_changed_files_are_read_again(folder, tmp_path, read):
    library = Library(tmp_path / "library")
    first = library.add(folder)
    read.clear()
    again = library.add(folder)
    assert (read, again.sources[0].action, again.warnings) == ([], "unchanged", first.warnings)

    # The same size and time of modification: only the time of change tells.
    (folder / "salts.md").write_text((folder / "salts.md").read_text().replace("salts", "soaps"))
    os.utime(folder / "salts.md", (1e9, 1e9))
    (folder / "acids.md").unlink()
    library.add(folder)
    assert read == ["salts.md"]
    Library(tmp_path / "fresh").add(folder)
    assert exported(library) == exported(Library(tmp_path / "fresh"))


def test_a_large_load_leaves_the_index_to_the_first_query(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_ITEMS_INDEXED_ON_ADDING", 2)
    library = Library(tmp_path / "library")
    assert "query index" in library.add(folder).notes[0]
    assert not (library.path / "cache" / "snapshots").exists()
    assert library.query("SELECT (COUNT(*) AS ?n) { ?item a lg:Item }").rows() == [{"n": "5"}]


def test_what_was_undone_is_read_again(folder, tmp_path):
    library = Library(tmp_path / "library")
    library.add(folder)
    (folder / "gases.md").write_text("On gases.")
    os.utime(folder / "gases.md", (1e9, 1e9))
    library.add(folder)
    library.undo()
    assert library.add(folder).sources[0].action == "replaced"
    assert library.item("gases.md").text == "On gases."


def test_a_damaged_cache_loses_nothing(folder, tmp_path):
    library = Library(tmp_path / "library")
    library.add(folder)
    before = exported(library)
    (cache,) = (library.path / "cache" / "read").iterdir()
    cache.write_bytes(cache.read_bytes()[:5000] + b"garbage" * 2000)
    assert library.add(folder).sources[0].action == "unchanged"
    assert exported(library) == before


@pytest.mark.parametrize("hide", [lambda it, path: it.add(path, private=True), lambda it, path: it.remove(str(path))])
def test_only_public_sources_are_cached(folder, tmp_path, hide):
    library = Library(tmp_path / "library")
    library.add(folder)
    hide(library, folder)
    assert list((library.path / "cache" / "read").iterdir()) == []
