"""Curating the taxonomy that is learned from the example."""

import json

import pytest
from rdflib import SKOS, URIRef

from curation.soundness import LG, assert_sound, names, node, parents, shape
from loregraph import Library
from loregraph.errors import NotFoundError, UsageError
from support import EXAMPLES, run_cli, write_jsonl

MAGMA = "Magma cools below the crust. The magma forms igneous rock, and more magma feeds a volcano with lava."


@pytest.fixture
def lore(example_copy):
    return example_copy


def items(library, name, predicate=LG.isClassified):
    return set(library.graph.subjects(predicate, URIRef(node(library, name).iri)))


def synonyms(library, name):
    return set(map(str, library.graph.objects(URIRef(node(library, name).iri), SKOS.altLabel)))


def tags(library, text):
    return {
        tag.label: [step.label for step in tag.path] for tag in library.classify_text(text, limit=None, threshold=0)
    }


def now_and_rebuilt(library):
    yield
    assert_sound(library)
    library.build(afresh=True)
    yield
    assert_sound(library)


def test_a_renamed_concept_keeps_its_iri_and_is_still_found(lore):
    iri = node(lore, "magma").iri
    assert lore.curate.rename("magma", "molten rock").labels[0].iri == iri
    for _ in now_and_rebuilt(lore):
        assert node(lore, "molten rock").iri == iri
        assert "magma" in synonyms(lore, "molten rock")
        assert "molten rock" in tags(lore, MAGMA)
    assert not lore.curate.rename("molten rock", "molten rock").changed
    lore.curate.rename("molten rock", "Magma", language="de")
    lore.curate.rename("molten rock", "magma")
    assert "magma" in names(lore)
    assert "Magma" in [tag.label for tag in lore.classify_text(MAGMA, label_language="de", limit=None)]
    assert_sound(lore)


def test_a_moved_concept_takes_its_items_along(lore):
    before = shape(lore)
    done = lore.curate.move("enzyme", "comet", kind_of=True)
    assert done.items_gaining == len(items(lore, "enzyme")) > 0
    lore.undo()
    assert shape(lore) == before
    lore.curate.move("enzyme", "comet", kind_of=True)
    for _ in now_and_rebuilt(lore):
        assert parents(lore, "enzyme") == {"comet"}
        assert items(lore, "enzyme") <= items(lore, "Astronomy")
        assert lore.explain(str(min(items(lore, "enzyme"))), "comet").holds
        assert lore.graph.value(URIRef(node(lore, "enzyme").iri), LG.kindOf) == URIRef(node(lore, "comet").iri)


def test_a_moved_topic_takes_its_items_and_its_contexts_along(lore):
    geology = items(lore, "Geology", LG.inTopic)
    counts = {iri: count for iri, (name, _, count) in shape(lore).items() if name != "Astronomy"}
    lore.curate.move("Geology", "Astronomy")
    assert geology <= items(lore, "Astronomy", LG.inTopic)
    assert all(shape(lore)[iri][2] >= count for iri, count in counts.items() if "/topic/" in iri)
    assert not [rule for rule in lore.rules() if "inTopic(?item, topic:geology)" in rule.swrl]
    for _ in now_and_rebuilt(lore):
        assert tags(lore, MAGMA)["magma"][:2] == ["Astronomy", "Geology"]
    lore.curate.move("Geology", None)
    assert geology.isdisjoint(items(lore, "Astronomy", LG.inTopic))


def test_a_merged_concept_s_items_tags_and_rules_follow_it_until_it_is_split_off(lore):
    before, both = shape(lore), items(lore, "comet") | items(lore, "magma")
    tagged = min(items(lore, "Music"))
    lore.correct(str(tagged), add=["magma"])
    lore.add_rule('hasTerm(?i, "zeppelin") -> isClassified(?i, "magma")')
    lore.curate.merge("magma", "comet")
    for _ in now_and_rebuilt(lore):
        assert "magma" not in names(lore)
        assert "magma" in synonyms(lore, "comet")
        assert tagged in items(lore, "comet")
        assert items(lore, "comet") & both
        assert "comet" in tags(lore, "A zeppelin.")
    with pytest.raises(NotFoundError, match="merged into “comet”"):
        lore.curate.ban("magma")
    lore.curate.split("comet", "magma")
    assert set(node(lore, "magma").parents) == before[node(lore, "magma").iri][1]
    assert tagged in items(lore, "magma") - items(lore, "comet")
    assert "magma" in tags(lore, "A zeppelin.")
    assert_sound(lore)


def test_merged_topics_share_their_items(lore):
    both = items(lore, "Geology", LG.inTopic) | items(lore, "Astronomy", LG.inTopic)
    lore.curate.merge("Geology", "Astronomy")
    for _ in now_and_rebuilt(lore):
        assert items(lore, "Astronomy", LG.inTopic) == both
        assert tags(lore, MAGMA)["magma"][0] == "Astronomy"
        assert not [rule for rule in lore.rules() if "topic:geology" in rule.swrl]


def test_a_concept_merged_into_one_below_it_hands_over_its_place(lore):
    lore.curate.move("rock", "Music")
    lore.curate.move("igneous rock", "rock")
    lore.curate.merge("rock", "igneous rock")
    assert parents(lore, "igneous rock") == {"Music"}
    assert_sound(lore)


@pytest.mark.parametrize("given", [("Rocks", "Music theory"), ()])
def test_a_split_topic_s_parts_share_all_that_it_had(lore, given):
    geology, music = (items(lore, name, LG.inTopic) for name in ("Geology", "Music"))
    lore.curate.merge("Geology", "Music")
    parts = [part.iri for part in lore.curate.split("Music", *given).labels]
    for _ in now_and_rebuilt(lore):
        found = [set(lore.graph.subjects(LG.inTopic, URIRef(part))) for part in parts]
        assert found == [geology, music] or (not given and found == [music, geology])
        assert "Music" not in names(lore)
        assert tags(lore, MAGMA)["magma"][0] == lore.taxonomy().nodes[parts[found.index(geology)]].label


def test_a_topic_s_own_items_are_divided_and_so_are_new_texts(lore):
    nodes = lore.taxonomy().nodes
    for _ in range(3):
        for subtopic in [child for child in node(lore, "Astronomy").children if nodes[child].is_topic]:
            lore.curate.ban(subtopic)
    before = items(lore, "Astronomy", LG.inTopic)
    lore.curate.split("Astronomy", "Comet study", "Galaxy study", keep=True)
    for _ in now_and_rebuilt(lore):
        comets, galaxies = (items(lore, f"{name} study", LG.inTopic) for name in ("Comet", "Galaxy"))
        assert comets and galaxies and comets.isdisjoint(galaxies)
        assert comets | galaxies == before == items(lore, "Astronomy", LG.inTopic)
        assert parents(lore, "comet") == {"Comet study"}
        assert "Galaxy study" in tags(lore, "A spiral galaxy like the Milky Way holds dark matter.")


def test_an_added_label_is_found_by_names_that_are_no_terms(lore, tmp_path):
    lore.add(write_jsonl(tmp_path / "new.jsonl", [{"id": "new", "text": "Two moon zeppelins landed."}]))
    assert lore.curate.add("moon zeppelin", "Astronomy", synonyms=["lunar blimp"]).items_gaining == 1
    lore.curate.rename("comet", "hairy star")
    for _ in now_and_rebuilt(lore):
        assert lore.explain("new", "moon zeppelin").holds
        (tag,) = (tag for tag in lore.classify_text("Lunar blimps!", threshold=0) if tag.label == "moon zeppelin")
        assert [match.text for match in tag.evidence[0].matches] == ["Lunar blimps"]
    lore.curate.split("moon zeppelin", "lunar blimp")
    assert {"moon zeppelin", "lunar blimp"} & tags(lore, "Lunar blimps!").keys() == {"lunar blimp"}
    assert (parents(lore, "lunar blimp"), synonyms(lore, "moon zeppelin")) == ({"Astronomy"}, set())


def test_a_ban_lifts_the_labels_below_and_can_be_lifted(lore):
    lore.correct(str(min(items(lore, "Music"))), add=["rock"])
    lore.add_rule('hasTerm(?i, "zeppelin") -> isClassified(?i, "rock")')
    lore.curate.move("rock", "Music")
    before = shape(lore)
    assert len(lore.curate.ban("rock").notes) == 2
    assert "Music" in parents(lore, "igneous rock")
    assert "rock" not in {*names(lore), *tags(lore, "A zeppelin hit rock, rock and more rock. " + MAGMA)}
    assert_sound(lore)
    lore.curate.unban("rock")
    assert shape(lore) == before


def test_a_banned_branch_leaves_its_items_unplaced(lore):
    before, music = shape(lore), items(lore, "Music", LG.inTopic)
    lore.curate.ban("Music", branch=True)
    assert [decision.kind for decision in lore.curate.list()] == ["ban"]
    assert music.isdisjoint(lore.graph.subjects(LG.inTopic))
    assert_sound(lore)
    lore.curate.unban("music")
    assert shape(lore) == before


@pytest.mark.parametrize("deleted", ["term:rock ?p ?o", "term:rock skos:inScheme ?o"])
def test_a_concept_deleted_with_sparql_is_banned_at_once(lore, deleted):
    before = shape(lore)
    lore.update(f"DELETE WHERE {{ {deleted} }}")
    assert [decision.words for decision in lore.curate.list()] == ["“rock” is banned"]
    assert "rock" not in {*names(lore), *tags(lore, "Rock, rock and more rock. " + MAGMA)}
    assert_sound(lore)
    lore.curate.unban("rock")
    assert shape(lore) == before


def test_sparql_edits_are_decisions_that_curating_builds_on(lore):
    lore.update(
        "DELETE { term:enzyme skos:broader ?old } INSERT { term:enzyme skos:broader term:comet }"
        " WHERE { term:enzyme skos:broader ?old }; INSERT DATA { term:magma skos:prefLabel 'melt'@en }"
    )
    assert [decision.kind for decision in lore.curate.list()] == ["move", "rename"]
    assert_sound(lore)
    lore.curate.merge("comet", "melt")
    for _ in now_and_rebuilt(lore):
        assert parents(lore, "enzyme") == {"melt"}


def test_decisions_outlive_the_source_that_their_labels_came_from(tmp_path):
    lore, rows = Library(tmp_path / "library"), Library(tmp_path / "rows")
    rows.add(EXAMPLES / "repository")
    records = [json.loads(line) for line in rows.export("jsonl")]
    sources = [
        write_jsonl(
            tmp_path / f"{name}.jsonl",
            [{key: r[key] for key in ("id", "title", "text")} for r in records if ("geology" in r["id"]) == wanted],
        )
        for name, wanted in (("geology", True), ("rest", False))
    ]
    lore.build(*sources)
    lore.curate.rename("magma", "molten rock")
    lore.curate.move("comet", "igneous rock")
    lore.curate.ban("enzyme")
    lore.remove("geology.jsonl")
    assert parents(lore, "comet") == {"igneous rock"}
    assert "enzyme" not in names(lore)
    assert tags(lore, MAGMA)["molten rock"][0] == "Geology"
    assert_sound(lore)
    lore.build(sources[0])
    assert items(lore, "molten rock")
    assert_sound(lore)


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("move", ("rock", "igneous rock"), "which is below it"),
        ("move", ("rock", "rock"), "under itself"),
        ("move", ("Music", "rock"), "under the concept"),
        ("move", ("rock", None), "needs a parent"),
        ("rename", ("Music", "geology"), "two labels called"),
        ("rename", ("Music", " \t- "), "no letters"),
        ("rename", ("Music", "x" * 201), "at most 200"),
        ("rename", ("magmaa", "x"), "Did you mean “magma”"),
        ("merge", ("rock", "rock"), "into itself"),
        ("merge", ("Music", "rock"), "other way round"),
        ("add", ("Comets", "Music"), "already stands for the label “comet”"),
        ("split", ("comet", "tail"), "Name the synonyms"),
        ("split", ("Music", "Zeppelins", "Blimps"), "stands out"),
        ("split", ("Music", "Chords", "chords"), "different names"),
        ("unban", ("comet",), "No label called"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(example_library, command, arguments, cause):
    with pytest.raises((UsageError, NotFoundError), match=cause):
        getattr(example_library.curate, command)(*arguments)
    assert len(example_library.log()) == 1


def test_the_command_line(lore):
    def curate(*arguments):
        done = run_cli("curate", *arguments, library=lore.path)
        return done.returncode, done.stdout + done.stderr

    assert curate("add", "Sciences", "--topic")[1].startswith("Added “Sciences” at the top.\n")
    assert curate("move", "Biology", "--under", "Sciences")[1].startswith("Moved “Biology” under “Sciences”.\n")
    assert curate("move", "Biology") == (2, "Error: Say where it goes, with either --under LABEL or --top.\n")
    listed = [json.loads(line) for line in curate("list", "--format", "jsonl")[1].splitlines()]
    assert [(row["kind"], row["label"]["label"]) for row in listed] == [("move", "Biology"), ("add", "Sciences")]
    assert run_cli("build", library=lore.path).returncode == 0
    assert "Ran terms, taxonomy" in run_cli("build", "--afresh", library=lore.path).stdout
    assert parents(lore, "Biology") == {"Sciences"}
