"""A library that the first release stored, with a taxonomy, a vocabulary, a rule and edits."""

import gzip
import json
from pathlib import Path

import pytest
from rdflib import SKOS, Graph, Literal

from curation.soundness import assert_sound, parents
from loregraph import Library, LoregraphError

SKY = "A comet in the telescope, near a planet and its orbit."
FOOD = "Baking: put the dough with its yeast and flour in the oven."


@pytest.fixture
def library(tmp_path):
    (tmp_path / "library.sqlite").write_bytes(
        gzip.decompress(Path(__file__).with_name("library.sqlite.gz").read_bytes())
    )
    return Library(tmp_path)


def paths(library, text):
    return [[step.label for step in tag.path] for tag in library.classify_text(text)]


def test_it_opens_whole_before_any_change(library):
    assert library.select("overview")[0]["items"] == "16"
    assert ["Astronomy", "Comet"] in paths(library, SKY)
    assert ["Cooking", "Baking"] in paths(library, FOOD)
    assert ["Cooking"] in paths(library, "The kitchen.")
    assert "name rule" in library.explain("sky-0", "Comet").steps[0].reason
    assert library.explain("sky-0", "Cooking").holds
    assert not library.explain("sky-1", "Baking").holds
    assert {"name", "weighted", "written"} <= {rule.kind for rule in library.rules()}
    records = [json.loads(line) for line in library.export("jsonl")]
    assert len(records) == 16
    assert all(record["topics"] for record in records)
    for format, syntax in (("skos", "turtle"), ("ttl", "turtle"), ("owl", "xml")):
        graph = Graph().parse(data=b"".join(library.export(format)), format=syntax)
        assert Literal("hairy star", "en") in set(graph.objects(None, SKOS.altLabel))
    assert len(library.log()) == 4


def test_it_can_be_curated_and_built(library):
    with pytest.raises(LoregraphError, match="earlier version"):
        library.curate.rename("Comet", "Comets")
    assert "it has learned anew" in library.build().notes[0]
    library.curate.rename("Comet", "Comets")
    library.curate.move("Baking", None)
    library.curate.add("Sourdough", "Baking")
    for _ in ("as edited", "as built"):
        assert (parents(library, "Baking"), parents(library, "Sourdough")) == (set(), {"Baking"})
        assert library.explain("sky-0", "Comets").holds
        assert ["Cooking"] in paths(library, "The kitchen.")
        assert_sound(library)
        library.build()
    assert {enricher.state for enricher in library.status().enrichers} <= {"current", "not run"}
