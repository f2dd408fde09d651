import json
from collections import Counter

import pytest
from rdflib import RDFS, SKOS, Literal, Namespace

from loregraph import Library
from support import EXAMPLES, run_cli, write_jsonl
from taxonomy.integrity import assert_sound, parents_by_name

LG = Namespace("https://w3id.org/loregraph/ontology#")
TERM = Namespace("https://w3id.org/loregraph/id/term/")


@pytest.fixture(scope="module")
def example_rows(example_library):
    return [
        {key: row[key] for key in ("id", "title", "text")} for row in map(json.loads, example_library.export("jsonl"))
    ]


def built(folder, rows, settings=""):
    library = Library(folder / "library")
    library.path.mkdir()
    (library.path / "loregraph.toml").write_text(f"[taxonomy]\n{settings}")
    library.build(write_jsonl(folder / "items.jsonl", rows))
    return library


def test_the_top_topics_are_the_example_s_five_subjects(example_library):
    nodes = example_library.taxonomy().nodes
    rows = map(json.loads, example_library.export("jsonl"))
    placed = Counter((row["id"].split("/")[-2], nodes[row["topics"][0]].label) for row in rows)
    assert placed == {(s, s.capitalize()): 12 for s in ("astronomy", "biology", "economics", "geology", "music")}


@pytest.mark.parametrize(
    ("child", "parent", "basis"),
    [
        ("igneous-rock", "rock", "head noun"),
        ("spiral-galaxy", "galaxy", "head noun"),
        ("enzyme", "protein", "WordNet"),
        ("sandstone", "sedimentary-rock", "WordNet"),
    ],
)
def test_an_is_a_edge_records_its_evidence(example_library, child, parent, basis):
    assert (TERM[child], LG.kindOf, TERM[parent]) in example_library.graph
    assert (TERM[child], SKOS.broader, TERM[parent]) in example_library.graph
    rows = example_library.select("edges")
    (edge,) = (row for row in rows if (row["child"], row["parent"]) == (str(TERM[child]), str(TERM[parent])))
    assert basis in edge["evidence"]
    assert 0.6 <= float(edge["confidence"]) <= 1


def test_a_black_hole_is_no_hole_and_a_half_step_no_step(example_library):
    parents = parents_by_name(example_library)
    assert parents["black hole"] <= {"Stars", "Astronomy"}
    assert "step" not in parents["half step"]


@pytest.mark.parametrize(
    ("word", "hypernym"), [("star", "celestial body"), ("note", "musical notation"), ("mantle", "layer")]
)
def test_the_collection_chooses_the_sense(example_library, word, hypernym):
    assert hypernym in map(str, example_library.graph.objects(TERM[word], LG.sense / LG.hypernym / RDFS.label))


def test_a_definition_is_a_sentence_of_the_item_that_it_names(example_library):
    rows = example_library.query(
        "SELECT * { ?c skos:definition ?sentence ; skos:prefLabel ?name ; lg:definedIn/schema:text ?text }"
    ).rows()
    assert len(rows) > 25
    assert all(row["sentence"] in " ".join(row["text"].split()) for row in rows)
    assert all(row["sentence"][0].isupper() and row["sentence"].endswith(".") for row in rows)


def test_a_title_s_capitals_are_not_taken_for_a_name_s(example_library):
    assert {"Milky Way", "Big Bang", "energy flow"} <= {
        name.replace("Energy f", "energy f") for name in parents_by_name(example_library)
    }


def test_an_acronym_and_its_long_form_are_one_concept(example_library):
    graph = example_library.graph
    (concept,) = graph.subjects(SKOS.altLabel, Literal("GDP", lang="en"))
    assert str(graph.value(concept, SKOS.prefLabel)) == "gross domestic product"
    for name in ("GDP", "Gross domestic product"):
        tags = example_library.classify_text(f"{name} falls in a recession, and unemployment and inflation follow.")
        assert str(concept) in [tag.iri for tag in tags]


def test_the_scheme_is_sound(example_library):
    assert_sound(example_library)
    assert (None, SKOS.related, None) in example_library.graph


def test_depth_and_size_can_be_set(tmp_path, example_rows):
    library = built(tmp_path, example_rows, "depth = 1\nmost_top_topics = 3\nmost_concepts = 40\nmost_children = 10")
    assert_sound(library, most_top=3, most_children=10)
    nodes = library.taxonomy().nodes.values()
    assert all(not node.parents for node in nodes if node.is_topic)
    assert 10 < sum(not node.is_topic for node in nodes) <= 40


def test_an_item_without_terms_is_placed_and_told_why(tmp_path, example_rows):
    library = built(tmp_path, [*example_rows, {"id": "bare", "text": "Yes, and so on."}])
    assert_sound(library)
    (tag,) = library.item("bare").labels
    assert (tag.label, [found.reason for found in tag.evidence]) == ("Miscellaneous", ["uses no term of another topic"])
    assert library.classify_text("No, not at all.") == []


@pytest.mark.parametrize("held_back", [slice(0, None, 11), slice(-5, None)], ids=["scattered", "of one subject"])
def test_a_tenth_more_items_leave_the_labels_in_place(tmp_path, example_rows, held_back):
    later = example_rows[held_back]
    library = built(tmp_path, [row for row in example_rows if row not in later])
    before = library.taxonomy().nodes
    done = run_cli("build", write_jsonl(tmp_path / "later.jsonl", later), library=library.path)
    after = library.taxonomy().nodes
    kept = [iri for iri, node in before.items() if iri in after and set(after[iri].parents) == set(node.parents)]
    assert len(kept) >= 0.9 * len(before)
    assert f"Of {len(before)} learned labels, {len(kept)} kept their IRI and parents" in done.stderr
    assert f"{len(after.keys() - before.keys())} new: " in done.stderr
    assert_sound(library)


def test_learning_again_from_the_same_texts_changes_nothing(example_copy):
    before = parents_by_name(example_copy)
    example_copy.update('INSERT DATA { <urn:x:note> rdfs:label "so that the build has to run" }')
    report = example_copy.build()
    assert "taxonomy" in report.fitted
    assert (parents_by_name(example_copy), report.notes) == (before, [])


def test_a_new_subject_gets_a_new_top_topic(tmp_path):
    library = Library(tmp_path / "library")
    library.build(*(folder for folder in (EXAMPLES / "repository").iterdir() if folder.name != "music"))
    assert "Music" not in parents_by_name(library)
    before = library.taxonomy().nodes
    library.build(EXAMPLES / "repository" / "music")
    after = library.taxonomy().nodes
    assert [node.items for node in after.values() if node.label == "Music" and not node.parents] == [12]
    assert sum(iri in after and after[iri].parents == node.parents for iri, node in before.items()) >= 0.9 * len(before)


def test_topics_get_readable_rules_that_classify_nothing(example_library):
    induced = [rule for rule in example_library.rules("Geology") if rule.kind == "induced"]
    assert induced
    assert all("-> lg:approximates(?item, topic:geology)" in rule.swrl for rule in induced)
