"""Curating a user's own vocabulary."""

import pytest
from rdflib import SKOS

from curation.kitchen import DOUGH, EX, classified, having
from curation.soundness import assert_sound, names, parents, shape
from loregraph import Library
from loregraph.errors import UsageError
from support import write_jsonl


def values(library, label, predicate):
    return set(map(str, library.graph.objects(label, predicate)))


def test_a_name_is_replaced_in_its_own_language(library):
    library.curate.rename("Food", "Meals")
    assert (values(library, EX.food, SKOS.prefLabel), values(library, EX.food, SKOS.altLabel)) == (
        {"Meals", "Essen"},
        {"Food"},
    )
    library.curate.rename("Meals", "Food")
    library.curate.rename("Food", "Speisen", language="German")
    assert values(library, EX.food, SKOS.prefLabel) == {"Food", "Speisen"}
    assert_sound(library)


def test_a_move_takes_away_the_links_that_it_makes_wrong(library, tmp_path):
    library.update(f"INSERT DATA {{ <{EX.bread}> skos:related <{EX.astronomy}> ; skos:broader <{EX.science}> }}")
    library.curate.move("Baking", "Astronomy")
    library.add(tmp_path / "vocabulary.ttl")
    assert (parents(library, "Baking"), parents(library, "Bread")) == ({"Astronomy"}, {"Baking"})
    assert (having(library, "science"), having(library, "food")) == ({"loaf"}, set())
    assert_sound(library)


def test_tags_and_rules_follow_a_merge_for_later_items_too(library, tmp_path):
    library.add_rule(DOUGH)
    before = shape(library)
    library.curate.merge("Baking", "Soups")
    assert (parents(library, "Bread"), having(library, "soups")) == ({"Soups"}, {"loaf", "pizza", "money"})
    library.curate.split("Soups", "Baking")
    assert shape(library) == before
    library.curate.merge("Bread", "Astronomy")
    library.add(write_jsonl(tmp_path / "more.jsonl", [{"id": "bun", "text": "A bun.", "subjects": [EX.bread]}]))
    assert having(library, "astronomy") == {"loaf", "bun"}
    assert library.explain("bun", "Astronomy").holds
    assert_sound(library)
    library.remove("more.jsonl")
    assert b"/bun>" not in b"".join(library.export("nq"))


def test_a_ban_can_be_lifted_in_a_restored_library(library, tmp_path):
    library.add_rule(DOUGH)
    before = shape(library), classified(library)
    library.curate.ban("Baking", branch=True)
    assert (names(library), classified(library)) == ({"Food", "Soups", "Science", "Astronomy"}, set())
    library.export_to(tmp_path / "backup.nq", "nq")
    restored = Library(tmp_path / "restored")
    restored.add(tmp_path / "backup.nq")
    assert classified(restored) == set()
    restored.curate.unban("Baking")
    assert (shape(restored), classified(restored), restored.curate.list()) == (*before, [])


def test_a_tag_that_a_person_deleted_does_not_follow(library):
    library.update(f"DELETE WHERE {{ ?item schema:about <{EX.bread}> }}")
    library.curate.merge("Bread", "Soups")
    library.curate.split("Soups", "Bread")
    assert classified(library) == set()


def test_weighted_rules_follow_without_being_learned_again(library):
    library.build(only=["rules", "classify"])

    def suggested():
        return [tag.label for tag in library.classify_text("Astronomy: black holes bend light.", scheme="vocabulary")]

    assert "Astronomy" in suggested()
    library.curate.merge("Astronomy", "Soups")
    assert "Soups" in suggested()
    assert "Astronomy" not in suggested()
    library.curate.ban("Soups")
    assert {"Soups", "Astronomy"}.isdisjoint(suggested())
    assert_sound(library)
    library.curate.unban("Soups")
    assert "Soups" in suggested()
    assert {e.name: e.state for e in library.status().enrichers}["rules"] == "out of date"


def test_an_added_label_is_learned_by_the_next_build(library):
    assert "next build" in library.curate.add("Darning", "Science", synonyms=["sock"]).notes[0]
    library.build(only=["rules", "classify"])
    assert having(library, "darning") == {"sock"}
    assert [decision.words for decision in library.curate.list()] == ["“Darning” is added under “Science”"]
    assert_sound(library)


def test_subjects_given_by_name_can_be_merged(tmp_path):
    rows = [{"id": name, "text": "Text.", "subjects": [name]} for name in ("Maths", "Mathematics")]
    library = Library(tmp_path / "library")
    library.add(write_jsonl(tmp_path / "rows.jsonl", rows))
    library.curate.merge("Maths", "Mathematics")
    library.add(write_jsonl(tmp_path / "more.jsonl", [rows[0] | {"id": "later"}]))
    assert (names(library), having(library, "mathematics")) == ({"Mathematics"}, {"Maths", "Mathematics", "later"})


def test_siblings_cannot_come_to_share_a_name(library):
    library.curate.rename("Bread", "Soups")
    with pytest.raises(UsageError, match="Under “Food” there would be two labels called “Soups”"):
        library.curate.ban("Baking")


def test_labels_of_two_schemes_are_not_mixed(library, tmp_path):
    library.add(write_jsonl(tmp_path / "named.jsonl", [{"id": "x", "text": "Text.", "subjects": ["Knitting"]}]))
    with pytest.raises(UsageError, match="“Knitting” is in “Subjects”"):
        library.curate.merge("Knitting", "Food")
