import json
import random
import string
import tempfile
from dataclasses import astuple

import pytest
from pytest import approx

from evaluation.catalogue import EX, build_catalogue, records
from loregraph import Library
from loregraph.errors import UnreadableError, UsageError
from support import run_cli, write_jsonl

TEST = f"""\
Lava and magma in the crater\t<{EX}volcanoes> <http://elsewhere.example/1>
Pollen and nectar in the hive\t<{EX}bees> <{EX}glaciers>
Flour and yeast make dough\t<{EX}glaciers>
{records()[0]["text"].upper().replace(" ", "  ")}\t<{EX}volcanoes>
Ice and snow\t
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build_catalogue(tmp_path_factory.mktemp("catalogue"))


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "test.tsv").write_text(TEST, "utf-8")
    return tmp_path / "test.tsv"


def test_a_file_gets_the_scores_worked_by_hand(library, corpus):
    found = library.evaluate(corpus, k=1, threshold=0.4)
    assert (found.scheme.label, found.items, found.items_left_out) == ("Nature", 4, 1)
    assert (found.subjects_outside_scheme, found.seen_in_training) == (1, 1)
    assert astuple(found.at_k) == approx((3 / 4, 2.5 / 4, (2 + 2 / 3) / 4, 3 / 4))
    assert astuple(found.baseline) == approx((0.5, 0.5, 0.5, 0.5))
    assert astuple(found.micro) == approx((3 / 4, 3 / 5, 2 / 3))
    assert astuple(found.macro) == approx((0.5, 0.5, 0.5))
    assert astuple(found.coverage) == approx((1, 2 / 3, 1, 5 / 4))
    glaciers, bread = found.worst_labels
    assert (glaciers.label, glaciers.missed, glaciers.training_items) == ("glaciers", 2, 16)
    assert {mistake.id for mistake in glaciers.missed_examples} == {"2", "3"}
    assert [mistake.opening for mistake in bread.wrong_examples] == ["Flour and yeast make dough"]
    assert "uses “" in bread.wrong_examples[0].reason


def test_files_with_the_same_ids_are_kept_apart(library, corpus, tmp_path):
    other = write_jsonl(tmp_path / "more.jsonl", [{"id": "1", "text": "Yeast, dough", "subjects": [EX + "bread"]}])
    assert library.evaluate(corpus, other, k=1).at_k.precision == approx(4 / 5)


def test_a_name_stands_for_the_concept_that_has_it(library, tmp_path):
    named = write_jsonl(tmp_path / "named.jsonl", [{"text": "Pollen in the hive", "subjects": ["Bees"]}])
    assert library.evaluate(named, k=1).at_k.f1 == 1


def test_stated_answers_do_not_reach_the_classifier(library, tmp_path):
    (tmp_path / "test.ttl").write_text(
        f"""@prefix lg: <https://w3id.org/loregraph/ontology#> . @prefix s: <https://schema.org/> . @prefix : <{EX}> .
        :i a lg:Item ; s:text "Lava and magma" ; s:about :bees ; lg:suggested :bees ; lg:isClassified :bees ."""
    )
    assert library.evaluate(tmp_path / "test.ttl", k=1).at_k.f1 == 0


def test_the_command_reports_in_words_and_as_json(library, corpus, tmp_path):
    report = run_cli("evaluate", corpus, "-k", 1, "--threshold", 0.4, library=library.path).stdout
    assert "Loregraph 0.750 0.625 0.667 0.750" in " ".join(report.split())
    assert "wrongly given  3: Flour and yeast make dough" in report
    done = run_cli("evaluate", corpus, tmp_path / "absent.tsv", "--format", "json", library=library.path)
    assert (done.returncode, json.loads(done.stdout)["items"]) == (1, 4)


def test_what_cannot_be_evaluated_is_named(library, tmp_path):
    with pytest.raises(UsageError, match="No item has subjects"):
        library.evaluate(write_jsonl(tmp_path / "a.jsonl", [{"text": "Lava"}]))
    with pytest.raises(UsageError, match="urn:other:1"):
        library.evaluate(write_jsonl(tmp_path / "b.jsonl", [{"text": "Lava", "subjects": ["urn:other:1"]}]))
    with pytest.raises(UnreadableError, match="no such file"):
        library.evaluate(tmp_path / "absent.tsv")
    with pytest.raises(UsageError, match="the library has 80"):
        library.evaluate(folds=81)
    with pytest.raises(UsageError, match="at least 1"):
        library.evaluate(k=0)


def test_cross_validation_learns_and_leaves_nothing(library, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = library.log(), sorted(library.path.rglob("*"))
    found = library.evaluate(k=1, folds=3)
    assert (found.items, found.folds) == (80, 3)
    assert found.at_k.f1 > 0.95 and found.baseline.f1 == approx(0.4)
    assert (library.log(), sorted(library.path.rglob("*"))) == before
    assert not list(tmp_path.iterdir())


def test_copies_of_a_text_do_not_teach_its_fold(tmp_path):
    chance, rows = random.Random(0), []
    for _ in range(40):
        text = " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(6))
        subjects = [chance.choice(["north", "south", "east", "west"])]
        rows += [{"text": copy, "subjects": subjects} for copy in (text, text.upper(), text.replace(" ", "\n ")) * 2]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "noise.jsonl", rows), only=["rules"])
    assert library.evaluate(tmp_path / "noise.jsonl", k=1).at_k.f1 > 0.9
    assert library.evaluate(k=1, folds=3).at_k.f1 < 0.5


def test_a_subject_that_only_the_held_out_item_has_is_not_in_its_vocabulary(tmp_path):
    names = ["quasars", "lichens", "sonnets", "tariffs"]
    library = Library(tmp_path / "library")
    library.add(
        write_jsonl(tmp_path / "a.jsonl", [{"text": f"All about {name}", "subjects": [name]} for name in names])
    )
    assert library.evaluate(folds=2).at_k.recall == 0


def test_folds_follow_peoples_rules(tmp_path):
    library = build_catalogue(tmp_path)
    library.add_rule(f"lg:Item(?i) -> lg:isClassified(?i, <{EX}geology>)")
    worst = library.evaluate(folds=2).worst_labels[0]
    assert (worst.label, worst.wrong) == ("geology", 80)
