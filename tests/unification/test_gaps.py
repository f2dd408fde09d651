import csv
import io

import pytest
from rdflib import SKOS

from loregraph.errors import NotFoundError
from support import run_cli
from unification.vocabularies import library_of, write_vocabulary


@pytest.fixture
def with_vocabulary(example_copy, tmp_path):
    example_copy.add(write_vocabulary(tmp_path, "b", ["geology", "rocks < geology", "granite < rocks", "magma"]))
    return example_copy


def test_what_is_lacking_is_listed_with_its_place_and_items(with_vocabulary):
    gaps = {gap.concept.label.lower().removesuffix("s"): gap for gap in with_vocabulary.gaps("b").gaps}
    assert "magma" not in gaps
    gap = gaps["igneous rock"]
    assert (gap.parent.label, gap.items) == ("rocks", with_vocabulary.taxonomy().nodes[gap.concept.iri].items)
    assert "its head noun is “rocks”" in gap.reasons


def test_adding_the_turtle_fills_the_gaps(with_vocabulary, tmp_path):
    before, path = with_vocabulary.gaps("b"), tmp_path / "additions.ttl"
    path.write_text(run_cli("gaps", "b", "--format", "ttl", library=with_vocabulary.path).stdout, "utf-8")
    with_vocabulary.build(path)
    assert with_vocabulary.gaps("b").total == 0
    assert {scheme.id: scheme.size for scheme in with_vocabulary.schemes()}["b"] == 4 + before.total
    assert len(set(with_vocabulary.graph.subjects(SKOS.editorialNote))) == sum(bool(at.parent) for at in before.gaps)


def test_the_sheet_has_the_first_gaps_in_order(with_vocabulary):
    printed = run_cli("gaps", "b", "--format", "tsv", "--limit", 5, library=with_vocabulary.path).stdout
    listed = [row["concept IRI"] for row in csv.DictReader(io.StringIO(printed), delimiter="\t")]
    assert listed == [gap.concept.iri for gap in with_vocabulary.gaps("b").gaps[:5]]


def test_it_needs_a_learned_taxonomy(tmp_path):
    with pytest.raises(NotFoundError, match="loregraph build"):
        library_of(tmp_path, ["dogs"], ["cats"]).gaps("a")
