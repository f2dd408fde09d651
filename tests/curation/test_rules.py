import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.kitchen import DOUGH, EX, ITEMS, LG, SLANG, classified, having, kitchen
from loregraph.errors import UsageError
from support import run_cli, write_jsonl


def summary(changes):
    return [(c.label.label, [item.id for item in c.items], c.is_ancestor) for c in changes]


def own_rules(library):
    return [rule for rule in library.rules() if rule.kind in ("written", "veto")]


def test_a_phrase_is_found_in_its_inflections_and_only_whole(library, tmp_path):
    change = library.add_rule('hasTerm(?i, "black hole") -> isClassified(?i, "astronomy")')
    assert summary(change.gained) == [("Astronomy", ["holes"], False), ("Science", ["holes"], True)]
    assert change.rule.words == "If an item has the term “black hole”, it is classified as Astronomy."
    assert change.rule.swrl == "lg:hasTerm(?i, word:black-hole) -> lg:isClassified(?i, <http://example.org/astronomy>)"
    library.add(write_jsonl(tmp_path / "new.jsonl", [{"id": "later", "text": "A black hole formed."}]))
    assert having(library, "astronomy") == {"holes", "later"}


def test_a_preview_is_what_adding_does_and_stores_nothing(library):
    before, log = b"".join(library.export("nq")), library.log()
    preview = library.test_rule(DOUGH)
    assert summary(preview.gained) == [("Baking", ["money", "pizza"], False), ("Food", ["money", "pizza"], True)]
    assert (b"".join(library.export("nq")), library.log()) == (before, log)
    assert library.add_rule(DOUGH).gained == preview.gained
    assert library.test_rule(DOUGH).gained == []


def test_a_veto_takes_a_label_and_what_followed_from_it(library):
    library.add_rule(DOUGH)
    change = library.add_rule(SLANG)
    assert summary(change.lost) == [("Baking", ["money"], False), ("Food", ["money"], True)]
    assert [rule.kind for rule in library.rules("Baking")].count("veto") == 1
    assert summary(library.disable_rule(change.rule.name).gained) == summary(change.lost)


def test_the_same_rule_in_other_words_is_one_rule(library):
    library.add_rule('Item(?i) ^ hasTerm(?i, "dough") -> isClassified(?i, "Baking")', "doughy", "Bakers use it.")
    again = library.add_rule(f"lg:hasTerm(?x, word:dough) ^ lg:Item(?x) -> lg:isClassified(?x, <{EX.baking}>)")
    assert not again.changed
    library.add_rule("'has term'(?y, doughs) ^ :Item(?y) -> isClassified(?y, baking)", "renamed")
    assert [(rule.name, rule.comment) for rule in own_rules(library)] == [("renamed", "Bakers use it.")]
    with pytest.raises(UsageError, match="Another rule is called “renamed”"):
        library.add_rule(SLANG, "renamed")


def test_built_ins_and_a_class_of_ones_own(library):
    short = library.add_rule(
        f'name(?i, ?t) ^ swrlb:stringLength(?n, ?t) ^ lessThan(?n, "6"^^xsd:int) -> <{EX.Terse}>(?i)'
    )
    assert "?n is the length of ?t and ?n is less than “6”" in short.rule.words
    library.add_rule('Terse(?i) -> isClassified(?i, "Soups")')
    assert having(library, "soups") == {"pizza", "money"}  # "Pizza" and "Slang"


@pytest.mark.parametrize(
    ("swrl", "message"),
    [
        ('hasTerm(?i, "x") -> isClassified(?i, "Astronmy")', "no label “Astronmy”. Did you mean “Astronomy”"),
        ('hasTerm(?i, "x") -> isClassified(?i, <http://example.org/none>)', "no label"),
        ('hasTerms(?i, "x") -> isClassified(?i, "Food")', "no property “hasTerms”. Did you mean “hasTerm”"),
        ('hasTerm(?i, "x") -> lg:isClasified(?i, "Food")', "Did you mean “isClassified”"),
        ('Itm(?i) -> isClassified(?i, "Food")', "no class “Itm”. Did you mean “Item”"),
        ('hasTerm(?i, term:quasar) -> isClassified(?i, "Food")', 'quote it: "quasar"'),
        ('hasTerm(?i, " ") -> isClassified(?i, "Food")', "has no words"),
        ('hasTerm(?i, "x") -> isClassified(?j, "Food")', r"\?j is in its head"),
        ('hasTerm("x", ?i) -> isClassified(?i, "Food")', "where a subject must"),
        ('inTopic(?i, "Food") -> isClassified(?i, "Soups")', "not a topic"),
        ('name(?i, Pizza) -> isClassified(?i, "Soups")', "takes a value"),
        ('name(?i, ?t) ^ swrlb:sounds(?t) -> isClassified(?i, "Food")', "swrlb:sounds is not supported"),
    ],
)
def test_a_rule_that_could_never_hold_is_refused(library, swrl, message):
    with pytest.raises(UsageError, match=message):
        library.add_rule(swrl)
    assert len(library.log()) == 1


def test_rules_are_logged_undone_and_kept_by_a_build(library):
    library.add_rule(DOUGH, "doughy")
    library.disable_rule("doughy")
    assert [commit.summary for commit in library.log()[:2]] == ["rules disable doughy", "rules add doughy"]
    assert having(library, "baking") == {"loaf"}
    library.undo()
    library.build()
    assert having(library, "baking") >= {"loaf", "pizza", "money"}
    assert library.status().retractions == 0


def test_a_disabled_learned_rule_stays_so_after_a_rebuild(example_copy, tmp_path):
    rule = max((rule for rule in example_copy.rules() if rule.kind == "name"), key=lambda rule: rule.support)
    fired = f"ASK {{ ?item lg:firedRule <{rule.iri}> }}"
    assert example_copy.graph.query(fired, initNs={"lg": LG})
    example_copy.disable_rule(rule.name)
    assert "rules" in example_copy.build(write_jsonl(tmp_path / "more.jsonl", ITEMS[1:2])).fitted
    assert not example_copy.show_rule(rule.iri).enabled
    assert not example_copy.graph.query(fired, initNs={"lg": LG})
    example_copy.enable_rule(rule.name)
    assert example_copy.graph.query(fired, initNs={"lg": LG})


def test_a_weighted_rule_is_listed_shown_and_disabled(library):
    library.update(f"""INSERT DATA {{
        rule:soups-weighted a lg:WeightedRule ; lg:concludes <{EX.soups}> ; lg:support 7 ;
            lg:weights "0.812 broth\\n0.4 leek (in the title)" .
        <{library.item("sock").iri}> lg:suggested <{EX.soups}> }}""")
    (rule,) = library.rules("Soups")
    assert (rule.kind, rule.support, rule.weights) == ("weighted", 7, [("broth", 0.812), ("leek (in the title)", 0.4)])
    assert summary(library.disable_rule("soups-weighted").lost)[0] == ("Soups", ["sock"], False)
    assert not library.show_rule("soups-weighted").enabled


WORDS = {"dough": {"loaf", "pizza", "money"}, "black": {"holes", "sock"}, "slang": {"money"}, "comet": set()}


@settings(max_examples=4)
@given(st.lists(st.tuples(st.sampled_from(sorted(WORDS)), st.booleans()), min_size=2, max_size=4))
def test_previews_foretell_any_series_of_rules_and_vetoes(tmp_path_factory, steps):
    library = kitchen(tmp_path_factory.mktemp("series"))
    reached = {False: set(), True: set()}
    for word, is_veto in steps:
        swrl = f'hasTerm(?i, "{word}") -> {"vetoed" if is_veto else "isClassified"}(?i, "Astronomy")'
        before, preview = classified(library), library.test_rule(swrl)
        library.add_rule(swrl)
        gained, lost = (
            {(item.id, change.label.label.lower()) for change in side for item in change.items}
            for side in (preview.gained, preview.lost)
        )
        assert (gained, lost) == (classified(library) - before, before - classified(library))
        reached[is_veto] |= WORDS[word]
        assert having(library, "science") == reached[False] - reached[True]


def test_the_commands(library):
    def output(*words):
        done = run_cli(*words, library=library.path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "2 items would gain Baking.\n  money  Slang\n  pizza  Pizza\n" in output("rules", "test", DOUGH)
    assert "2 items gained Food, as a broader label." in output("rules", "add", DOUGH, "--name", "doughy")
    assert "2 items lost Baking." in output("rules", "disable", "doughy")
    assert output("rules", "list", "--kind", "written") == (
        "doughy: If an item has the term “dough”, it is classified as Baking. [written, disabled]\n"
    )
    assert json.loads(output("rules", "list", "Baking", "--format", "jsonl"))["enabled"] is False
    assert "lg:hasTerm(?i, word:dough)" in output("rules", "show", "doughy")
    assert output("correct", "pizza", "--add", "Bread", "--add", "Soups") == "Added 2 labels, and removed 0.\n"
    refused = run_cli("rules", "enable", "dougy", library=library.path)
    assert (refused.returncode, "Did you mean “doughy”?" in refused.stderr) == (2, True)
