import gzip
import io
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.loaded import Loaded, write, write_zip
from ingest.test_packages import COURSE, one_lesson
from loregraph.ingest.files import MEGABYTE


def write_tar(path, files, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


packers = pytest.mark.parametrize("pack", [write_zip, write_tar])


@packers
@pytest.mark.parametrize("name", ["c.zip", "c.TAR.GZ", "c.mbz", "download"])
def test_an_archive_is_known_by_its_content(tmp_path, pack, name):
    assert Loaded(pack(tmp_path / name, COURSE)).of_items("text")[0] == "They ionise."


@packers
def test_an_export_folder_in_an_archive(tmp_path, pack):
    course = write_zip(tmp_path / "course", COURSE).read_bytes()
    deeper = write_zip(tmp_path / "deeper", {"course.zip": course}).read_bytes()
    files = {"a/n.txt": "Notes.", "c.zip": course, "d.zip": deeper, "e.zip": "?", "f/imsmanifest.xml": "<", "t.csv": ""}
    loaded = Loaded(pack(tmp_path / "all.zip", files))
    assert loaded.of_items("identifier")[::4] == ["all.zip/c.zip/pages/strong.html", "all.zip/a/n.txt"]
    for warning in ["d.zip: course.zip: It is an archive in", "e.zip: It is not a zip", "f/: imsmanifest.xml", "t.csv"]:
        assert warning in loaded.warnings


@packers
def test_names_that_climb_out_are_dropped(tmp_path, pack):
    files = {"../a.txt": "Out.", "b/../../b.txt": "Out.", "/c.txt": "In.", "__MACOSX/c.txt": "Fork."}
    assert Loaded(pack(tmp_path / "c.zip", files)).of_items("identifier") == ["c.zip/c.txt"]
    assert [path.name for path in tmp_path.iterdir()] == ["c.zip"]


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_in_a_tar_is_not_followed(tmp_path, kind):
    write(tmp_path, {"outside.txt": "Private."})
    with tarfile.open(write_tar(tmp_path / "c.tar", {"imsmanifest.xml": one_lesson("a.txt")}, "w"), "a") as archive:
        link = tarfile.TarInfo("pages/a.txt")
        link.type, link.linkname = kind, str(tmp_path / "outside.txt")
        archive.addfile(link)
    loaded = Loaded(tmp_path / "c.tar")
    assert loaded.of_items("text") == [None]
    assert "pages/a.txt: It is a link" in loaded.warnings


@packers
def test_limits(tmp_path, monkeypatch, pack):
    monkeypatch.setattr("loregraph.ingest.containers.MAX_DATA_BYTES", MEGABYTE)
    monkeypatch.setattr("loregraph.ingest.containers.MAX_MEMBERS", 3)
    assert "limit of 1 MB" in Loaded(pack(tmp_path / "a.zip", {"a.bin": bytes(2 * MEGABYTE)})).refused["a.zip"]
    assert "limit of 3 files" in Loaded(pack(tmp_path / "b.zip", dict.fromkeys("abcd", ""))).refused["b.zip"]
    inner = pack(tmp_path / "inner", {"a.txt": "Text.".ljust(MEGABYTE * 2 // 3)}).read_bytes()
    monkeypatch.setattr("loregraph.ingest.containers.MAX_MEMBERS", 10)
    loaded = Loaded(write_zip(tmp_path / "c.zip", {"a.zip": inner, "b.zip": inner}))
    assert loaded.warnings == "b.zip: It holds more than the limit of 1 MB."


def test_a_tar_header_of_any_length_is_not_read(tmp_path):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**32
    assert "damaged" in Loaded(write(tmp_path, {"c.tgz": gzip.compress(header.tobuf())})).refused["c.tgz"]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(0, 255)), min_size=1, max_size=8), st.booleans())
def test_a_damaged_tar_is_loaded_or_refused(damage, is_cut):
    with tempfile.TemporaryDirectory() as folder:
        path = write_tar(Path(folder, "c.tgz"), COURSE, "w")
        data = bytearray(path.read_bytes())
        for offset, byte in damage:
            data[offset] = byte
        path.write_bytes(gzip.compress(data)[: -20 if is_cut else None])
        reading = Loaded(path).reading
    assert len(reading.members) + len(reading.refused) == 1
