import base64
import gzip
import json
import re
import stat
from hashlib import sha256

import pytest
from pyoxigraph import Literal, RdfFormat, parse
from rdflib import BNode, Graph, URIRef
from rdflib.collection import Collection

from loregraph import Library
from loregraph.errors import StorageError
from loregraph.export.files import write_whole
from store.small_library import EX, SUBJECT, dump, ids, item_iri, labels_of, lessons, quads, source, states, turtle
from support import run_cli


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.nq"


def resealed(data, change):
    """With its restore data changed, and a checksum that agrees."""
    lines = []
    for line in data.splitlines(keepends=True)[:-1]:
        if line.endswith(b"/graph/restore> .\n"):
            s, p, o, graph = next(parse(line, RdfFormat.N_QUADS))
            described = json.loads(o.value)
            change(described)
            line = f"{s} {p} {Literal(json.dumps(described))} {graph} .\n".encode()
        lines.append(line)
    checksum = Literal(json.dumps({"sha256": sha256(b"".join(lines)).hexdigest()}))
    return b"".join(lines) + f"{s} {p} {checksum} {graph} .\n".encode()


def test_an_export_restores_the_whole_library(example_copy, library, file):
    example_copy.update("INSERT DATA { <urn:a> <urn:b> [ <urn:c> 'é\\n\"\\u2028' ] }")
    example_copy.update("DELETE WHERE { ?item schema:identifier 'music/meter.txt' ; lg:isClassified ?label }")
    example_copy.build()
    assert run_cli("export", "--format", "nq", "--output", file, library=example_copy.path).returncode == 0
    report = library.add(file)
    assert (report.refused, report.fitted) == ([], [])
    is_same = quads(library) == quads(example_copy) and dump(library) == file.read_bytes()
    assert is_same
    assert set(states(library).values()) == {"current"}
    text = "A glacier erodes the rock of its valley."
    assert library.classify_text(text) == example_copy.classify_text(text) != []


def test_a_restored_source_is_known_again_file_by_file(library, tmp_path, file):
    original, broken = Library(tmp_path / "original"), source(tmp_path / "folder" / "a.jsonl", "a")
    source(tmp_path / "folder" / "b.jsonl", "b", "c")
    original.add(tmp_path / "folder")
    original.export_to(file, "nq")
    assert str(tmp_path).encode() not in file.read_bytes()
    library.add(file)
    broken.write_text("{ broken")
    assert [change.action for change in library.add(tmp_path / "folder").sources] == ["unchanged"]
    assert ids(library) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("name", "encode"), [("a.nq.gz", gzip.compress), ("a.nq", lambda data: data.replace(b"\n", b"\r\n"))]
)
def test_compression_and_line_ends_do_not_matter(built, library, tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(dump(built)))
    library.add(tmp_path / name)
    assert quads(library) == quads(built)


def test_private_sources_stay_private(built, library, tmp_path, file):
    built.add(source(tmp_path / "diary.jsonl", "secret"), private=True)
    built.export_to(file, "nq", private=True)
    library.add(file)
    assert "secret" not in ids(library)
    assert dump(library, private=True) == file.read_bytes()
    hidden = Library(tmp_path / "hidden")
    hidden.add(file, private=True)
    assert b"comet" not in dump(hidden)


def test_an_export_joins_another_library_under_that_ones_rules(built, library, tmp_path, file):
    library.build(source(tmp_path / "new.jsonl", "new", text=lessons("sky")[0]["text"]))
    library.update("INSERT DATA { <urn:theirs> <urn:b> 1 }")
    library.export_to(file, "nq")
    built.update("INSERT DATA { <urn:ours> <urn:b> 1 }")
    before = quads(built)
    built.add(file)
    assert before <= quads(built)
    assert any(subject == "<urn:theirs>" for subject, *_ in quads(built))
    assert SUBJECT + "sky" in labels_of(built, item_iri("new.jsonl", "new"))


def test_an_export_does_not_overwrite_a_different_source_of_the_same_name(built, library, tmp_path, file):
    built.export_to(file, "nq")
    assert not built.add(file).refused
    library.add(source(tmp_path / "lessons.jsonl", "mine"))
    assert "different one of that name" in library.add(file).refused[0].cause
    assert ids(library) == ["mine"]


def test_an_export_that_is_cut_or_changed_is_refused(built, library, file):
    data = dump(built)
    lines = data.splitlines(keepends=True)
    between_graphs = [at for at, line in enumerate(lines) if at and line.endswith(b"/graph/restore> .\n")]
    assert len(between_graphs) > 5
    for damaged in (
        *(b"".join(lines[:at]) for at in (*between_graphs, 3, len(lines) // 2)),
        data[: len(data) // 2],
        data[:-9],
        b"".join(lines[1:]),
        b"".join(lines[:9] + lines[10:]),
        data.replace(b"comet", b"comic"),
        data + b"<urn:a> <urn:b> <urn:c> <urn:g> .\n",
    ):
        file.write_bytes(damaged)
        assert "cut short or changed" in library.add(file).refused[0].cause
        assert not library.exists
    assert run_cli("add", file, library=library.path).returncode == 1


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("format", lambda version: 2, "later Loregraph"),
        ("model", lambda model: base64.b64encode(base64.b64decode(model)[:-30]).decode(), "model for .* is damaged"),
        ("model", lambda model: "?", "damaged"),
        ("record", lambda record: record | {"kind": "other"}, "damaged"),
        ("record", lambda record: record | {"used": ["not an IRI"]}, "damaged"),
        ("segments", lambda lengths: {part: length + 1 for part, length in lengths.items()}, "damaged"),
    ],
)
def test_bad_restore_data_is_refused_even_with_a_good_checksum(built, library, file, key, change, cause):
    file.write_bytes(resealed(dump(built), lambda data: key in data and data.update({key: change(data[key])})))
    assert re.search(cause, library.add(file).refused[0].cause)
    assert not library.exists


def test_other_n_quads_are_an_ordinary_source(library, file):
    file.write_text("<urn:a> <https://w3id.org/loregraph/ontology#restoreData> <urn:c> <urn:g> .\n")
    assert [change.action for change in library.add(file).sources] == ["added"]


def test_blank_nodes_come_back_as_blank_nodes(library, tmp_path, file):
    library.add(turtle(tmp_path / "a.ttl", ":a :list (1 2) ."), turtle(tmp_path / "b.ttl", ":b :list (3) ."))
    library.export_to(file, "nq")
    assert b"genid" not in file.read_bytes()
    restored = Library(tmp_path / "restored")
    restored.add(file)
    graph = Graph().parse(data=b"".join(restored.export("ttl")), format="turtle")
    heads = [graph.value(URIRef(EX + name), URIRef(EX + "list")) for name in "ab"]
    assert all(isinstance(head, BNode) for head in heads)
    assert [[value.toPython() for value in Collection(graph, head)] for head in heads] == [[1, 2], [3]]


def test_a_file_is_replaced_whole_or_not_at_all_and_keeps_its_mode(tmp_path, file):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    file.write_bytes(b"old")
    file.chmod(0o600)
    with pytest.raises(StorageError, match="No space left"):
        write_whole(file, failing())
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {file.name: b"old"}
    write_whole(file, [b"new"])
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)
