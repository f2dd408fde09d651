import pytest

from curation.kitchen import DOUGH, SLANG, classified, having
from loregraph.errors import UsageError


def test_an_added_label_is_a_subject_and_outranks_a_veto(library):
    library.add_rule(SLANG)
    library.correct("money", add=["Baking"])
    assert {("money", "baking"), ("money", "food")} <= classified(library)
    assert [tag.evidence[0].kind for tag in library.item("money").labels] == ["given"]


def test_a_removed_label_stays_off_until_it_is_added_again(library):
    assert "did not have" in library.correct("money", remove=["Baking"]).notes[0]
    library.add_rule(DOUGH)
    assert having(library, "baking") == having(library, "food") == {"loaf", "pizza"}
    library.build()
    assert "money" not in having(library, "baking")
    library.correct("money", add=["Baking"])
    assert "money" in having(library, "baking")
    assert library.status().retractions == 0


def test_a_subject_that_the_source_gave_can_be_swapped_and_the_swap_undone(library):
    before = classified(library)
    library.correct("loaf", add=["Soups"], remove=["Bread"])
    assert classified(library) == {("loaf", "soups"), ("loaf", "food")}
    library.undo()
    assert classified(library) == before


def test_a_narrower_label_that_remains_is_named(library):
    assert library.correct("loaf", remove=["Food"]).notes == [
        "“Food” stays off, though the item keeps narrower labels: “Baking”, “Bread”."
    ]
    assert classified(library) == {("loaf", "bread"), ("loaf", "baking")}


@pytest.mark.parametrize(
    ("item", "options", "message"),
    [
        ("loaf", {}, "Name a label"),
        ("loaf", {"add": ["Food"], "remove": ["Essen"]}, "both added and removed"),
        ("loaf", {"add": ["Soups", "Bred"]}, "Did you mean “Bread”"),
        ("cake", {"add": ["Food"]}, "no item “cake”"),
    ],
)
def test_a_mistaken_correction_changes_nothing(library, item, options, message):
    with pytest.raises(UsageError, match=message):
        library.correct(item, **options)
    assert len(library.log()) == 1
