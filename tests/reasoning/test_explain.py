import json

import pytest

from reasoning.written import LESSONS, PLANET, VETO, library_of, rule, update
from support import run_cli

METAL = rule("is-metal", "lg:hasTerm(?i, term:mercury) ^ lg:hasTerm(?i, term:alloy) -> lg:isClassified(?i, ex:metal)")
SHORT = "schema:name(?i, ?t) ^ swrlb:stringLength(?n, ?t) ^ swrlb:lessThan(?n, 30) -> lg:isClassified(?i, ex:short)"
OFF = rule("off", "lg:hasTerm(?i, term:sun) -> lg:isClassified(?i, ex:star)", enabled=False)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    more = "ex:astronomy skos:broader ex:planet . ex:star a skos:Concept ."  # a cycle
    return library_of(
        tmp_path_factory.mktemp("explain"), LESSONS + more, PLANET, VETO, METAL, OFF, rule("short", SHORT)
    )


def outline(steps, depth=0):
    return [line for s in steps for line in (f"{' ' * depth}{s.basis}: {s.statement}", *outline(s.steps, depth + 1))]


def test_a_proof_goes_down_to_the_words(library):
    explanation = library.explain("sky", "astronomy")
    assert explanation.holds
    assert outline(explanation.steps) == [
        "rule: the item is classified as astronomy",
        " rule: the item is classified as planet",
        "  asserted: the item has the term “mercury”",
        " asserted: planet is under astronomy",
    ]
    (term,), link = explanation.steps[0].steps[0].steps, explanation.steps[0].steps[1]
    assert [(match.field, match.start, match.text) for match in term.matches] == [("title", 0, "Mercury")]
    assert link.reason == "stated by the source “knowledge.ttl”"


def test_built_ins_are_shown_with_their_values(library):
    assert outline(library.explain("sky", "short").steps)[-1] == " computed: swrlb:lessThan(22, 30)"
    assert outline(library.explain("lab", "short").steps)[-1] == " missing: swrlb:lessThan(36, 30)"


@pytest.mark.parametrize("label", ["metal", "chemistry"])
def test_the_nearest_rule_shows_what_is_missing(library, label):
    explanation = library.explain("lab", label)
    assert not explanation.holds
    assert outline(explanation.steps) == [
        "rule: metal by the written rule “is-metal”",
        " asserted: the item has the term “mercury”",
        " missing: the item lacks the term “alloy”",
    ]


@pytest.mark.parametrize("label", ["planet", "astronomy"])
def test_a_veto_is_proved(library, label):
    assert outline(library.explain("lab", label).steps)[:3] == [
        "vetoed: the item is not classified as planet",
        " rule: the item has a veto on planet",
        "  asserted: the item has the term “clinical thermometer”",
    ]


def test_a_disabled_rule_is_named(library):
    explanation = library.explain("sky", "star")
    assert explanation.summary.endswith("a rule that would give it is disabled.")
    assert explanation.steps[0].rule == "http://example.org/off"


def test_a_retraction_is_named(tmp_path):
    library = library_of(tmp_path, LESSONS, PLANET)
    update(library, "DELETE DATA { ex:lab lg:isClassified ex:planet }")
    assert [step.basis for step in library.explain("lab", "planet").steps] == ["retracted", "rule"]


def test_every_stored_label_of_a_lesson_has_a_proof(example_library):
    item = "natural-sciences/geology/volcanoes.html"
    rows = example_library.query(f'SELECT ?label {{ [] schema:identifier "{item}" ; lg:isClassified ?label }}').rows()
    assert len(rows) > 3
    for row in rows:
        assert example_library.explain(item, row["label"]).steps[0].basis == "rule"


def test_the_command_draws_a_tree_or_gives_json(library):
    drawn = run_cli("explain", "sky", "planet", library=library.path).stdout.splitlines()
    assert drawn[:2] == ["“Mercury orbits the Sun” is classified as planet.", "└─ ✓ the item is classified as planet"]
    answer = json.loads(run_cli("explain", "lab", "planet", "--format", "json", library=library.path).stdout)
    assert (answer["holds"], answer["steps"][0]["basis"]) == (False, "vetoed")
    assert run_cli("explain", "nothing", "planet", library=library.path).returncode == 2
