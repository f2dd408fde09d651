import json

import pytest
from rdflib import SKOS, Namespace, URIRef

from loregraph import Library
from loregraph.errors import UsageError
from support import EXAMPLES, write_jsonl

LG = Namespace("https://w3id.org/loregraph/ontology#")
UNSEEN = EXAMPLES / "unseen.jsonl"


def test_unseen_texts_go_to_their_subjects(example_library):
    before = example_library.status().commit
    tops = [item.labels[0].path[0].label for item in example_library.classify(UNSEEN).items]
    assert tops == ["Astronomy", "Biology", "Economics", "Geology", "Music"]
    assert example_library.status().commit == before


def test_evidence_points_into_the_text_as_it_was_sent(example_library):
    text = "  😀 Cafe\u0301\r\n\r\n\x07 Igneous   rocks form when magma cools. Magma is molten."
    tags = example_library.classify_text(text, title="Minerals")
    matches = [match for tag in tags for evidence in tag.evidence for match in evidence.matches]
    assert {"Igneous   rocks", "Magma", "Minerals"} <= {match.text for match in matches}
    assert all({"text": text, "title": "Minerals"}[m.field][m.start : m.end] == m.text for m in matches)
    assert all(tag.evidence for tag in tags)
    assert [tag.score for tag in tags] == sorted((tag.score for tag in tags), reverse=True)


def test_a_text_with_no_known_term_gets_no_label(example_library):
    assert example_library.classify_text("Lorem ipsum dolor sit amet.") == []


def test_limit_threshold_and_scheme(example_library):
    text = json.loads(UNSEEN.read_text("utf-8").splitlines()[0])["text"]
    everything = example_library.classify_text(text, limit=None)
    assert example_library.classify_text(text, limit=2, scheme="Learned taxonomy") == everything[:2]
    assert example_library.classify_text(text, threshold=0.5) == [tag for tag in everything if tag.score >= 0.5]
    with pytest.raises(UsageError, match="There are: learned"):
        example_library.classify_text(text, scheme="other")


def test_stored_labels_are_the_explained_ones_and_their_ancestors(example_library):
    graph = example_library.graph
    for row in map(json.loads, example_library.export("jsonl")):
        explained = [URIRef(tag.iri) for tag in example_library.item(row["id"]).labels]
        assert {str(above) for tag in explained for above in graph.transitive_objects(tag, SKOS.broader)} == {
            *row["labels"]
        }


def test_an_added_item_gets_the_labels_that_classify_gave(example_copy):
    predicted = example_copy.classify(UNSEEN, limit=None).items
    example_copy.add(UNSEEN)
    assert [example_copy.item(item.id).labels for item in predicted] == [item.labels for item in predicted]


def test_a_shared_id_is_answered_with_the_choice(tmp_path):
    library = Library(tmp_path / "library")
    library.add(*(write_jsonl(tmp_path / f"{name}.jsonl", [{"id": "1", "title": name}]) for name in "ab"))
    with pytest.raises(UsageError, match=r"item/a\.jsonl/1, .*item/b\.jsonl/1"):
        library.item("1")
    assert library.item("https://w3id.org/loregraph/id/item/b.jsonl/1").title == "b"


def test_a_stated_classification_is_shown_with_the_item(example_copy):
    example_copy.update('INSERT { ?i lg:isClassified term:magma } WHERE { ?i schema:identifier "music/meter.txt" }')
    tags = {tag.label: tag for tag in example_copy.item("music/meter.txt").labels}
    assert [evidence.kind for evidence in tags["magma"].evidence] == ["given"]


def test_moving_a_concept_moves_both_directions_of_its_edge(example_copy):
    example_copy.update(
        "DELETE DATA { term:comet skos:broader term:planet } ; INSERT DATA { term:comet skos:broader term:star }"
    )
    above = example_copy.query("SELECT ?name { ?above skos:narrower term:comet ; skos:prefLabel ?name }").rows()
    assert above == [{"name": "Stars"}]


def test_people_s_rules_classify_before_any_build(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_jsonl(tmp_path / "a.jsonl", [{"text": "Yeast.", "subjects": ["Baking"]}]))
    library.add_rule('hasTerm(?i, "sour dough") -> isClassified(?i, "Baking")')
    (tag,) = library.classify_text("Two sour doughs.")
    assert (tag.label, tag.evidence[0].matches[0].text) == ("Baking", "sour doughs")
