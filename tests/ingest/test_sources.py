import gzip
import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from ingest.loaded import Loaded, load_file, write, write_zip
from loregraph.ingest import files, read_source
from loregraph.store.terms import LG, SKOS, is_iri, value_of

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT.parent / "shared/data/formats"


def test_a_folder_loads_all_that_it_can(tmp_path):
    skipped = [".hidden.txt", ".git/a.txt", "__MACOSX/a.txt", "lib/library.sqlite", "lib/a.txt", "a.png", "b/c.mp4"]
    write(tmp_path, dict.fromkeys([*skipped, "z.txt", "b/a.md", "a.txt"], "Text.") | {"empty.txt": "", "x.zip": "no"})
    (tmp_path / "b/loop").symlink_to(tmp_path)
    (tmp_path / "broken.txt").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe.txt")
    loaded = Loaded(tmp_path)
    assert loaded.of_items("identifier") == ["a.txt", "b/a.md", "z.txt"]
    assert list(loaded.refused) == ["broken.txt", "empty.txt", "pipe.txt", "x.zip"]
    assert [problem.path for problem in loaded.reading.warnings] == ["b/loop", "."]
    assert "left out: a.png, b/c.mp4." in loaded.warnings


def test_progress(tmp_path):
    calls = []
    read_source(write(tmp_path, {"a.txt": "A.", "b.txt": ""}), "src", lambda *call: calls.append(call))
    assert calls == [("reading", 0, 2), ("reading", 1, 2), ("reading", 2, 2)]


def test_paths_that_give_nothing(tmp_path):
    assert "nothing to load" in Loaded(tmp_path).warnings
    assert "no such file" in Loaded(tmp_path / "gone.txt").refused["gone.txt"]
    assert ".jsonl" in load_file(tmp_path, "a.mp4", "%PDF").refused["a.mp4"]


@contextmanager
def unprivileged():
    """Root may read every file."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_permissions(tmp_path, monkeypatch):
    write(tmp_path, {"a.txt": "A.", "b.txt": "B.", "c/d.txt": "D."})
    assert len(Loaded(tmp_path).of_items("identifier")) == 3
    (tmp_path / "b.txt").chmod(0)
    (tmp_path / "c").chmod(0)
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    with unprivileged():
        loaded = Loaded(Path())
    (tmp_path / "c").chmod(0o700)
    assert loaded.of_items("identifier") == ["a.txt"]
    assert loaded.refused == dict.fromkeys(["b.txt", "c"], "It cannot be read: permission denied.")


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr("loregraph.ingest.containers.MAX_DATA_BYTES", files.MEGABYTE)
    write_zip(tmp_path / "a.zip", {"a.txt": b" " * (files.MEGABYTE + 1)})
    with (tmp_path / "b.txt").open("wb") as sparse:
        sparse.truncate(32 * files.MEGABYTE + 1)
    write(tmp_path, {"c.nt.gz": gzip.compress(b" " * 16 * files.MEGABYTE) * 33, "d/" * 65 + "a.txt": "A."})
    assert Loaded(tmp_path).refused == {
        "a.zip": "It holds more than the limit of 1 MB.",
        "b.txt": "It holds more than the limit of 32 MB.",
        "c.nt.gz": "It holds more than the limit of 512 MB.",
        "/".join("d" * 65): "It lies more than 64 folders deep.",
    }


def test_the_example_loads_without_complaint():
    loaded = Loaded(ROOT / "examples/repository")
    assert (loaded.refused, loaded.warnings) == ({}, "")
    assert loaded.typed(LG.Package)
    assert all(loaded.of_items("text"))


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample files of other producers are not in ../shared")
@pytest.mark.parametrize("format", ["ims-cp", "scorm12", "scorm2004", "markdown", "skos", "owl-swrl"])
def test_real_files(format):
    for facts in json.loads((SAMPLES / "expected.json").read_text("utf-8")):
        if facts["format"] != format:
            continue
        loaded = Loaded(SAMPLES / facts["path"])
        assert bool(loaded.refused) == (facts.get("syntax") == "OWL functional")
        text = " ".join(word for _, _, term in loaded.triples if not is_iri(term) for word in value_of(term).split())
        assert facts.get("title", "") in text
        assert (facts.get("first_item_title") or "") in text
        if not facts.get("phrase_in", "").endswith(".xml"):  # Quiz questions are not read.
            assert (facts.get("phrase") or "") in text
        if format == "skos":
            assert sum(predicate == SKOS.broader for _, predicate, _ in loaded.triples) == facts["hierarchy_edges"]
        if format == "owl-swrl":
            assert len(loaded.triples) == facts.get("triples", 0)
