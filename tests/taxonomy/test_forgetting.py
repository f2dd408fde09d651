"""What outlasts a source that is removed or made private, and what must not."""

import shutil

import pytest

from loregraph import Library
from support import EXAMPLES, write_jsonl
from taxonomy.integrity import assert_sound, parents_by_name

VOCABULARY = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:ours> a skos:ConceptScheme ; skos:prefLabel "ours" .
<urn:x:money> a skos:Concept ; skos:inScheme <urn:x:ours> ; skos:prefLabel "money"@en ."""


@pytest.fixture
def folders(tmp_path):
    return shutil.copytree(EXAMPLES / "repository", tmp_path / "repository")


@pytest.fixture
def library(folders, tmp_path):
    library = Library(tmp_path / "library")
    library.build(*sorted(folders.iterdir()))
    return library


def public_text(library):
    return b"".join(library.export("nq")).decode()


def test_removing_an_item_leaves_the_labels_in_place(library, tmp_path):
    library.build(write_jsonl(tmp_path / "one.jsonl", [{"title": "Magma", "text": "Magma cools into granite rock."}]))
    library.curate.rename("Plate tectonics", "Moving plates")
    before = library.taxonomy().nodes
    library.remove("one.jsonl")
    after = library.taxonomy().nodes
    assert sum(iri in after and after[iri].parents == node.parents for iri, node in before.items()) >= 0.97 * len(
        before
    )
    assert [node.items >= 3 for node in after.values() if node.label == "Moving plates"] == [True]


def test_a_removed_source_leaves_none_of_its_words(library):
    assert "syncopation" in public_text(library)
    (note,) = library.remove("music").notes
    assert " gone" in note
    assert not [word for word in ("syncopation", "triad", "Chord") if word in public_text(library) + note]
    assert_sound(library)


def test_neither_a_split_nor_a_merge_keeps_a_private_source_s_texts(library, folders, tmp_path):
    (tmp_path / "ours.ttl").write_text(VOCABULARY)
    library.build(tmp_path / "ours.ttl")
    sentence = library.query("SELECT ?text { term:accent skos:definition ?text }").rows()[0]["text"]
    library.curate.split("Music", parts=2)
    library.merge_schemes("learned", "ours")
    seeds = "SELECT ?terms { ?part lg:seedTerms ?terms FILTER CONTAINS(?terms, 'triad') }"
    assert library.query(seeds).rows()
    library.add(folders / "music", private=True)
    assert sentence not in public_text(library)
    assert not library.query(seeds).rows()


def test_a_folder_that_gives_up_a_private_part_is_learned_again(folders, tmp_path):
    library = Library(tmp_path / "whole")
    library.build(folders)
    library.add(folders / "music", private=True)
    library.add(folders)
    assert "syncopation" not in public_text(library)


def test_a_label_that_a_rule_concludes_outlasts_learning_anew(folders, tmp_path):
    library = Library(tmp_path / "library")
    library.build(folders / "economics")
    topic = next(node for node in library.taxonomy().nodes.values() if "/topic/" in node.iri)
    library.add_rule(f'hasTerm(?i, "scarcity") -> isClassified(?i, <{topic.iri}>)')
    library.build(folders / "music", folders / "natural-sciences", afresh=True)
    assert topic.label in parents_by_name(library)
    tags = library.classify_text("Scarcity forces choices.")
    assert (topic.label, "Learned taxonomy") in [(tag.label, tag.scheme) for tag in tags]
