import shutil

import pytest
from rdflib import RDF, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from loregraph import Library
from loregraph.errors import UsageError
from store.small_library import EX, ask, ids, quads, snapshots, source, turtle
from support import run_cli

DAMAGE = {
    "emptied": lambda file: file.write_bytes(b""),
    "halved": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "overwritten": lambda file: file.write_bytes(b"?" * file.stat().st_size),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize(("pattern", "damage"), [*(("*.sst", name) for name in DAMAGE), ("MANIFEST*", "halved")])
def test_a_damaged_cache_loses_nothing(built, pattern, damage):
    before = quads(built)
    files = list(snapshots(built)[0].glob(pattern))
    assert files
    for file in files:
        DAMAGE[damage](file)
    assert quads(Library(built.path)) == before
    assert quads(built) == before


def test_a_damaged_snapshot_is_not_patched(built, tmp_path):
    for file in snapshots(built)[0].glob("*.sst"):
        DAMAGE["overwritten"](file)
    built.add(source(tmp_path / "new.jsonl", "new"))
    assert len(ids(built)) == 17


def test_the_cache_can_be_deleted_under_a_reader(built):
    before, graph = quads(built), built.graph
    size = len(graph)
    shutil.rmtree(built.path / "cache")
    assert quads(built) == before
    assert len(graph) == size
    shutil.rmtree(built.path / "cache")
    built.update("DELETE WHERE { ?item schema:identifier 'sky-0' }")
    assert len(ids(built)) == 15


def test_a_change_is_kept_when_no_cache_can_be_made(library, tmp_path):
    library.path.mkdir()
    (library.path / "cache").write_text("in the way")
    assert "is stored" in library.add(source(tmp_path / "a.jsonl", "a")).notes[-1]
    (library.path / "cache").unlink()
    assert ids(library) == ["a"]


def test_an_old_snapshot_stays_exactly_as_long_as_a_reader_holds_it(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "a"))
    reader = Library(library.path)
    assert ids(reader) == ["a"]
    for name in "bc":
        library.add(source(tmp_path / f"{name}.jsonl", name))
    assert [path.name[0] for path in snapshots(library)] == ["1", "3"]
    assert ids(reader) == ["a", "b", "c"]
    assert [path.name[0] for path in snapshots(library)] == ["3"]
    del reader
    assert run_cli("query", "ASK {}", library=library.path).returncode == 0
    assert not list(library.path.rglob("*.lease"))


def test_an_older_database_does_not_meet_a_newer_ones_snapshot(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "a"))
    backup = shutil.copy(library.path / "library.sqlite", tmp_path)
    library.add(source(tmp_path / "b.jsonl", "b"))
    shutil.copy(backup, library.path)
    library.add(source(tmp_path / "c.jsonl", "c"))
    assert ids(library) == ["a", "c"]
    assert len(snapshots(library)) == 1


@pytest.mark.parametrize(
    ("staying", "going", "pattern"),
    [
        (":x a lg:Item ; schema:name 'X' .", ":x schema:name 'X' .", f"<{EX}x> schema:name 'X'"),
        (":x :size 1 .", ":x :size '01'^^xsd:integer .", f"<{EX}x> <{EX}size> 1"),
    ],
)
def test_a_triple_stays_while_another_file_of_its_source_states_it(library, tmp_path, staying, going, pattern):
    turtle(tmp_path / "folder" / "staying.ttl", staying)
    file = turtle(tmp_path / "folder" / "going.ttl", going)
    library.add(file.parent)
    file.unlink()
    library.add(file.parent)
    assert ask(library, f"{pattern} GRAPH ?g {{ {pattern} }}")


def test_the_graph_works_with_rdflib(library, tmp_path):
    ex = Namespace(EX)
    file = turtle(tmp_path / "a.ttl", ':a :next :b ; :size 3 ; :name "Ä\\n"@de, "plain" . :b :next :c ; a :Thing .')
    library.add(file, turtle(tmp_path / "b.ttl", ":a :next :b ."))
    graph = library.graph
    assert set(Graph().parse(file)) <= set(graph)
    assert list(graph.objects(ex.a, ex.next)) == [ex.b]
    assert (ex.a, ex.size, Literal(3)) in graph
    assert list(graph.subjects(ex.name, Literal("Ä\n", lang="de"))) == [ex.a]
    assert list(graph.triples((Literal("plain"), None, None))) == []
    assert graph.value(ex.b, RDF.type) == ex.Thing
    assert {row.to for row in graph.query(f"SELECT ?to {{ <{EX}a> <{EX}next>+ ?to }}")} == {ex.b, ex.c}
    assert len(graph) == len(list(graph)) == sum(quad[3] == "" for quad in quads(library))
    for format in ("turtle", "xml", "json-ld"):
        assert isomorphic(Graph().parse(data=graph.serialize(format=format), format=format), graph)
    with pytest.raises(UsageError, match="read-only"):
        graph.add((ex.a, ex.next, URIRef("urn:x")))
    library.remove("a.ttl")
    assert (ex.b, ex.next, ex.c) in graph
    assert (ex.b, ex.next, ex.c) not in library.graph
