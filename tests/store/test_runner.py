"""The runner's bookkeeping, seen through a third party's enricher."""

import importlib
import sys

import pytest

from loregraph.enrichers.registry import enricher_types
from loregraph.errors import UsageError
from store.small_library import GRAPH, ask, dump, item_iri, labels_of, source, states, values
from support import run_cli

PLUGIN = """
from dataclasses import dataclass, field

from loregraph.enrichers.base import Enricher, Fitted
from loregraph.settings import Settings
from loregraph.store.terms import LG

applied_to = []


@dataclass
class Seen:
    count: int
    ids: list[str] = field(compare=False)


class Census(Enricher):
    name = "census"
    requires = ("rules",)
    settings_type = Settings
    model_type = Seen
    label = "<urn:counted>"

    def fit(self, view, previous):
        ids = [item.id for item in view.everything().items]
        return Fitted(Seen(len(ids) // 100, sorted({*ids, *(previous.ids if previous else ())})))

    def apply(self, model, batch):
        applied_to.extend(item.id for item in batch.items)
        return [(item.iri, LG.suggested, self.label) for item in batch.items]
"""


@pytest.fixture
def plugin_folder(tmp_path):
    folder = tmp_path / "site"
    (info := folder / "census-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: census\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[loregraph.enrichers]\ncensus = census:Census\n")
    (folder / "census.py").write_text(PLUGIN)
    return folder


@pytest.fixture
def plugin(plugin_folder, monkeypatch):
    monkeypatch.syspath_prepend(plugin_folder)
    enricher_types.cache_clear()
    yield importlib.import_module("census")
    del sys.modules["census"]
    enricher_types.cache_clear()


def test_it_runs_on_request_and_the_rules_read_what_it_says(built, plugin):
    assert states(built)["census"] == "not run"
    assert built.build(only=["census"]).fitted == ["census"]
    assert "urn:counted" in labels_of(built, item_iri("lessons.jsonl", "sky-0"))
    assert set(states(built).values()) == {"current"}


def test_add_applies_it_to_the_new_items_alone(built, plugin, tmp_path):
    built.build(only=["census"])
    plugin.applied_to.clear()
    assert built.add(source(tmp_path / "new.jsonl", "new")).fitted == []
    assert plugin.applied_to == ["new"]


def test_a_model_that_differs_only_in_uncompared_fields_is_not_applied_again(library, plugin, tmp_path):
    plugin.Census.requires = ()
    library.build(source(tmp_path / "a.jsonl", "a"), only=["census"])
    assert "census" in library.build(source(tmp_path / "b.jsonl", "b"), only=["census"]).fitted
    assert plugin.applied_to == ["a", "b"]


def test_it_is_not_handed_a_model_that_learned_from_a_removed_source(built, plugin, tmp_path):
    built.build(only=["census"])
    before = dump(built)
    built.build(source(tmp_path / "new.jsonl", "new"))
    built.remove("new.jsonl")
    built.build(only=["terms", "taxonomy"], afresh=True)  # which do continue
    assert dump(built) == before


def test_a_model_of_an_earlier_version_is_fitted_again_before_use(built, plugin, tmp_path):
    built.build(only=["census"])
    plugin.Census.version = 2
    assert states(built)["census"] == "out of date"
    assert built.add(source(tmp_path / "new.jsonl", "new")).fitted == ["census"]


def test_a_malformed_triple_is_not_committed(built, plugin):
    plugin.Census.label = "not a term"
    with pytest.raises(UsageError, match="census returned a malformed triple"):
        built.build(only=["census"])
    assert len(built.log()) == 1


def test_results_of_an_uninstalled_enricher_go_with_their_source(built, plugin_folder, tmp_path):
    installed = {"PYTHONPATH": str(plugin_folder)}
    assert run_cli("build", "--only", "census", library=built.path, env=installed).returncode == 0
    assert run_cli("add", source(tmp_path / "new.jsonl", "new"), library=built.path, env=installed).returncode == 0
    suggested = "SELECT ?item { ?item lg:suggested <urn:counted> }"
    assert len(values(built, suggested)) == 17
    built.remove("new.jsonl")
    assert len(values(built, suggested)) == 16
    built.remove("lessons.jsonl")
    assert not ask(built, f"GRAPH <{GRAPH}enricher/census> {{ ?s ?p ?o }}")


def test_one_that_cannot_be_imported_is_named(built, plugin_folder):
    (plugin_folder / "census.py").write_text("import something_missing")
    done = run_cli("build", library=built.path, env={"PYTHONPATH": str(plugin_folder)})
    assert done.stderr.startswith("Error: The enricher census (census:Census) cannot be loaded")
