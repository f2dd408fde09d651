import json

import pytest

from loregraph import Library
from support import run_cli, write_jsonl

TREES = "Oak\ntree\n\ncork oak\nOAK\n=fern\n"
VOCABULARY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://example.org/> .
:cargo a skos:Concept ; skos:prefLabel "cargo"@en .
:bulk a skos:Concept ; skos:prefLabel "bulk"@en ; skos:broader :cargo .
:cork a skos:Concept ; skos:prefLabel "Quercus suber"@en ; skos:altLabel "cork oaks"@en ; skos:broader :bulk .
"""


def organise(*options, library, terms=TREES):
    return run_cli("taxonomy", "--terms", "-", "--no-semantic", *options, library=library, input=terms)


def test_the_three_formats_with_no_library(tmp_path):
    none = tmp_path / "none"
    tree = organise("--root", "plants", library=none)
    assert tree.stdout == "plants\n  =fern\n  tree\n    Oak\n      cork oak\n"
    assert tree.stderr == "Repeated terms, which were left out: 1.\n"
    assert organise("--root", "plants", "--depth", 2, library=none).stdout == "plants\n  =fern\n  tree\n"
    table = organise("--root", "plants", "--format", "tsv", library=none)
    assert table.stdout == "'=fern\tplants\ncork oak\tOak\nOak\ttree\ntree\tplants\n"
    found = json.loads(organise("--format", "json", library=none).stdout)
    assert found["top"] == ["=fern", "tree"]
    assert {"head noun", "WordNet"} <= set(found["edges"][0]["bases"])
    assert not none.exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [(["--root", "x"], 2, "without --terms"), (["--terms", "missing.txt"], 1, "missing.txt: It cannot be read")],
)
def test_mistakes_are_named(tmp_path, arguments, status, message):
    done = run_cli("taxonomy", *arguments, library=tmp_path / "none")
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_a_vocabulary_in_the_library_has_the_last_word(tmp_path):
    (tmp_path / "cargo.ttl").write_text(VOCABULARY)
    Library(tmp_path / "library").add(tmp_path / "cargo.ttl")
    helped = organise("--format", "tsv", library=tmp_path / "library", terms=TREES + "Cargo")
    assert "cork oak\tCargo\n" in helped.stdout
    assert "which knows 2 of the terms" in helped.stderr
    alone = organise("--format", "tsv", "--alone", library=tmp_path / "library", terms=TREES + "Cargo")
    assert "cork oak\tOak\n" in alone.stdout
    assert "library" not in alone.stderr


def test_a_librarys_texts_relate_terms_that_wordnet_lacks(tmp_path):
    families = {"zorbite": ["quarnel", "blixon", "vemmet"], "plasket": ["drumlet", "foskin", "halvet"]}
    rows = [
        {"id": f"{kind}{copy}", "title": f"The {kind}", "text": f"The {kind} is in the {family}. A {family} is rare."}
        for family, kinds in (families | {f"other{letter}": [f"kind{letter}"] for letter in "abcdefghijkl"}).items()
        for kind in kinds
        for copy in range(5)
    ]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "items.jsonl", rows), only=["terms"])
    terms = ["zorbite", "plasket", "quarnel", "foskin"]
    found = library.organise_terms(terms, semantic=False, language="en")
    assert [(edge.child, edge.parent, edge.bases[0]) for edge in found.edges] == [
        ("foskin", "plasket", "subsumption"),
        ("quarnel", "zorbite", "subsumption"),
    ]
    assert library.organise_terms(terms, alone=True, semantic=False, language="en").edges == []
