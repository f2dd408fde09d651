"""Any history of changes leaves what a plain model of it predicts."""

import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from loregraph import Library
from loregraph.enrichers.registry import configured
from loregraph.enrichers.view import LibraryView
from loregraph.settings import SettingsFile
from loregraph.store import graphs
from loregraph.store.database import Database
from loregraph.store.snapshots import Snapshots
from store.small_library import EX, GRAPH

A = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
ITEM, CLASSIFIED = (f"<https://w3id.org/loregraph/ontology#{name}>" for name in ("Item", "isClassified"))
ABOUT, TEXT = "<https://schema.org/about>", "<https://schema.org/text>"
BROADER = "<http://www.w3.org/2004/02/skos/core#broader>"
X, Y, LOW, MID, TOP, LINK = (f"<{EX}{name}>" for name in ("x", "y", "low", "mid", "top", "link"))

# Few, so that files and edits often meet in one triple or one item.
STATED = [
    (X, A, ITEM),
    (Y, A, ITEM),
    (X, ABOUT, LOW),
    (Y, ABOUT, MID),
    (X, TEXT, '"The comet has an orbit, and the planet has an orbit."'),
    (Y, TEXT, '"The dough needs flour, butter and an oven."'),
    (LOW, BROADER, MID),
    (MID, BROADER, TOP),
    (X, LINK, Y),
]
INFERRED = [(X, CLASSIFIED, MID), (Y, CLASSIFIED, TOP)]
KNOWN = {*STATED, *((item, CLASSIFIED, label) for item in (X, Y) for label in (LOW, MID, TOP))}

names = st.sampled_from("ab")
files = st.lists(st.frozensets(st.sampled_from(STATED), min_size=2), min_size=1, max_size=2)
steps = st.one_of(
    st.tuples(st.just("add"), names, files, st.sampled_from([None, None, None, True, False])),
    st.tuples(st.just("add"), names, files, st.none()),
    st.tuples(st.just("remove"), names),
    st.tuples(st.just("insert"), st.sampled_from(STATED)),
    st.tuples(st.just("delete"), st.sampled_from(STATED + INFERRED), st.sampled_from(["DATA", "WHERE"])),
    st.tuples(st.just("undo")),
)


@dataclass(frozen=True)
class Model:
    sources: dict = field(default_factory=dict)
    private: frozenset = frozenset()
    edits: frozenset = frozenset()
    retracted: frozenset = frozenset()

    def named_graphs(self):
        public = {f"<{GRAPH}source/{name}>": self.sources[name] for name in self.sources.keys() - self.private}
        return public | ({f"<{GRAPH}edits/people>": self.edits} if self.edits else {})

    def default_graph(self):
        facts = set().union(*self.named_graphs().values()) - self.retracted
        found = {(s, CLASSIFIED, o) for s, p, o in facts if p == ABOUT and (s, A, ITEM) in facts}
        while found := found - self.retracted - facts:
            facts |= found
            found = {(s, CLASSIFIED, o) for s, _, label in found for low, p, o in facts if (low, p) == (label, BROADER)}
        return facts


def take_step(library, folder, model, action, *arguments):
    if action == "add":
        name, contents, private = arguments
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
        for number, triples in enumerate(contents):
            (folder / name / f"{number}.nt").write_text("".join(f"{s} {p} {o} .\n" for s, p, o in sorted(triples)))
        assert not library.add(folder / name, private=private).refused
        hidden = {None: model.private, True: model.private | {name}, False: model.private - {name}}[private]
        return replace(model, sources=model.sources | {name: frozenset().union(*contents)}, private=hidden)
    if action == "remove" and (name := arguments[0]) in model.sources:
        library.remove(name)
        sources = {other: triples for other, triples in model.sources.items() if other != name}
        return replace(model, sources=sources, private=model.private - {name})
    if action == "insert":
        library.update(f"INSERT DATA {{ {' '.join(triple := arguments[0])} }}")
        return replace(model, edits=model.edits | {triple}, retracted=model.retracted - {triple})
    if action == "delete":
        library.update(f"DELETE {arguments[1]} {{ {' '.join(triple := arguments[0])} }}")
        if triple in model.default_graph():
            return replace(model, edits=model.edits - {triple}, retracted=model.retracted | {triple})
    return model


def snapshot_graphs(state, cache_folder):
    found, snapshot = {}, Snapshots(cache_folder).open(state)
    for quad in snapshot.store:
        found.setdefault(str(quad.graph_name), set()).add(tuple(map(str, quad.triple)))
    return found


def applied_afresh(library, state):
    view, said = LibraryView(state), {}
    batch = view.everything()
    for name, enricher in configured(SettingsFile(library.path)).items():
        if (model := view.model(name)) is not None:
            said[name] = set(enricher.apply(model, batch))
            batch.facts += view.visible(sorted(said[name]))
    return said


def check(library, model):
    state = Database(library.path).head()
    seen = snapshot_graphs(state, library.path)
    default = seen.pop("DEFAULT")
    stated = {name: triples & KNOWN for name, triples in seen.items() if "/enricher/" not in name and triples & KNOWN}
    assert stated == model.named_graphs()
    assert default & KNOWN == model.default_graph()
    assert default == set().union(*seen.values()) - model.retracted
    assert seen == {graph: set(graphs.graph_triples(state, [graph])) for graph in graphs.public_graphs(state)}
    for name, triples in applied_afresh(library, state).items():
        assert set(graphs.graph_triples(state, [graphs.graph_iri("enricher", name)], graphs.ITEMS)) == triples


WHOLE_X = frozenset(STATED[0:6:2])


@settings(max_examples=30, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, min_size=3, max_size=8))
@example([("add", "a", [WHOLE_X], None), ("add", "b", [WHOLE_X], None), ("remove", "b")])
@example([("add", "a", [frozenset(STATED)], None), ("delete", INFERRED[0], "DATA"), ("add", "a", [WHOLE_X], True)])
def test_any_history_agrees_with_a_plain_model(built, history):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        library = Library(shutil.copytree(built.path, folder / "library"))
        standing = [Model()]
        for action, *arguments in history:
            commits = len(library.log())
            if action == "undo" and len(standing) > 1:
                library.undo()
                standing.pop()
            else:
                model = take_step(library, folder, standing[-1], action, *arguments)
                if len(library.log()) > commits:
                    standing.append(model)
                assert model == standing[-1]
            check(library, standing[-1])
        shutil.rmtree(library.path / "cache")
        check(library, standing[-1])
