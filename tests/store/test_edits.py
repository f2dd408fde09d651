import shutil

import pytest

from loregraph import Library
from loregraph.errors import UsageError
from store.small_library import EX, GRAPH, SUBJECT, ask, dump, item_iri, labels_of, lessons, source, turtle, values
from support import write_jsonl

PREFIX = f"PREFIX : <{EX}> "


@pytest.fixture
def chain(library, tmp_path):
    body = ":x a lg:Item ; schema:name 'X' ; schema:about :low . :low skos:broader :mid . :mid skos:broader :top ."
    library.add(turtle(tmp_path / "chain.ttl", body + " :x :size '01'^^xsd:integer ."))
    return library


def labels(library):
    return {label.removeprefix(EX) for label in labels_of(library, f"<{EX}x>")}


@pytest.mark.parametrize("triple", [":x lg:isClassified :mid", ":low skos:broader :mid"])
def test_a_retraction_takes_its_consequences_with_it(chain, triple):
    assert labels(chain) == {"low", "mid", "top"}
    assert chain.update(f"{PREFIX} DELETE DATA {{ {triple} }}").deleted == 1
    assert labels(chain) == {"low"}
    chain.update(f"{PREFIX} INSERT DATA {{ {triple} }}")
    assert labels(chain) == {"low", "mid", "top"}


def test_edits_and_retractions_survive_replacing_and_rebuilding(built, tmp_path):
    item = item_iri("lessons.jsonl", "sky-0")
    built.update(f"DELETE DATA {{ {item} lg:isClassified subject:sky }}; INSERT DATA {{ {item} schema:about 'Ice' }}")
    name = "term:comet rdfs:label"
    built.update(f"DELETE {{ {name} ?old }} INSERT {{ {name} 'Komet' }} WHERE {{ {name} ?old }}")
    changed = write_jsonl(tmp_path / "more.jsonl", lessons("sky", 12) + lessons("kitchen", 12))
    assert "terms" in built.build(changed, name="lessons.jsonl").fitted
    assert SUBJECT + "ice" in labels_of(built, item)
    assert SUBJECT + "sky" not in labels_of(built, item)
    assert values(built, "SELECT ?name { term:comet rdfs:label ?name }") == ["Komet"]


def test_inserting_what_is_inferred_confirms_it(chain):
    chain.update(f"{PREFIX} INSERT DATA {{ :x lg:isClassified :mid }}")
    chain.update(f"{PREFIX} DELETE DATA {{ :x schema:about :low }}")
    assert labels(chain) == {"mid", "top"}


def test_a_value_is_deleted_and_inserted_in_any_spelling(chain):
    size = f"SELECT ?size {{ ?x <{EX}size> ?size }}"
    chain.update(f"{PREFIX} DELETE DATA {{ :x :size 1 }}")
    assert values(chain, size) == []
    chain.update(f"{PREFIX} INSERT DATA {{ :x :size 1 }}")
    assert values(chain, size) == ["1"]


@pytest.mark.parametrize(
    ("update", "expected"),
    [
        ("INSERT DATA { :x :note 'a' }; DELETE DATA { :x :note 'a', 'old' }", []),
        ("delete data { :x :note 'old', 'a' } ; insert data { :x :note 'a' }", ["a"]),
        ("INSERT DATA { :x :note '} DELETE DATA {' } # DELETE DATA {", ["old", "} DELETE DATA {"]),
        ("INSERT DATA { :x :note 'a' }; DELETE WHERE { :x :note ?any }", []),
        ("INSERT { ?x :note ?name } WHERE { ?x a lg:Item ; schema:name ?name }", ["X", "old"]),
    ],
)
def test_operations_apply_in_order(chain, update, expected):
    chain.update(f"{PREFIX} INSERT DATA {{ :x :note 'old' }}")
    chain.update(PREFIX + update)
    assert values(chain, f"{PREFIX} SELECT ?note {{ :x :note ?note }}") == expected
    assert not (chain.path / "cache" / "update").exists()


@pytest.mark.parametrize(
    "update",
    [
        "CLEAR ALL",
        f"DROP GRAPH <{GRAPH}source/chain.ttl>",
        "INSERT DATA { GRAPH <urn:g> { <urn:a> <urn:b> <urn:c> } }",
        "INSERT DATA { <urn:a> <urn:b> <<( <urn:a> <urn:b> <urn:c> )>> }",
        "INSERT DATA { <urn:a> }",
        "SELECT * { ?s ?p ?o }",
    ],
)
def test_an_update_that_cannot_be_stored_changes_nothing(chain, update):
    with pytest.raises(UsageError):
        chain.update(update)
    assert len(chain.log()) == 1


def test_blank_nodes_in_an_update_get_the_same_names_every_time(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "a"))
    twin = Library(shutil.copytree(library.path, tmp_path / "twin"))
    for each in (library, twin):
        each.update("INSERT DATA { <urn:a> <urn:list> (1 2 3 [ <urn:b> 'c' ]) }")
    assert ask(library, "<urn:a> <urn:list> (1 2 3 [ <urn:b> 'c' ])")
    assert dump(library) == dump(twin)
