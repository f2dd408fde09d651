"""Whatever people decide, in whatever order, schemes stay sound."""

import json
from contextlib import suppress
from graphlib import TopologicalSorter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.kitchen import DOUGH
from curation.soundness import assert_sound, shape
from loregraph.ancestry import ancestors
from loregraph.errors import UsageError
from loregraph.taxonomy.curated import apply_decisions
from loregraph.taxonomy.decisions import Decisions, Remembered
from loregraph.taxonomy.scheme import Edge, Label, Scheme

IDS = "abcdefghij"
ANY = st.sampled_from(IDS)
NAMES = st.sampled_from(["A", "b", "c", "new"])
DECISIONS = st.builds(
    Decisions,
    names=st.dictionaries(ANY, NAMES, max_size=3),
    parents=st.dictionaries(ANY, st.lists(ANY, max_size=2, unique=True), max_size=4),
    unlinked=st.sets(st.tuples(ANY, ANY), max_size=4),
    merged=st.dictionaries(ANY, ANY, max_size=3),
    separated=st.sets(st.tuples(ANY, NAMES), max_size=2),
    banned=st.sets(ANY, max_size=3),
    moved=st.sets(ANY, max_size=3),
    parts=st.dictionaries(ANY, st.lists(ANY, min_size=1, max_size=2), max_size=2),
    remembered=st.dictionaries(ANY, st.builds(Remembered, NAMES, st.booleans(), parents=st.lists(ANY, max_size=2))),
)


def proposal():
    """Topics a > b > c and d, with concepts below. There is no i or j."""
    labels = [
        Label(id, id, id <= "d", [] if id <= "d" else [at], context="a" if id == "f" else None)
        for at, id in enumerate(IDS[:8])
    ]
    edges = [Edge(child, parent, ["topic"], 0.5) for child, parent in ("ba", "cb", "ec", "fe", "gd", "hg", "hb")]
    return Scheme(labels, edges, [("f", "g"), ("c", "d")], ["c", "d"])


@settings(max_examples=500)
@given(DECISIONS)
def test_even_contradictory_decisions_give_a_sound_scheme(decisions):
    proposed = proposal()
    scheme = apply_decisions(proposed, decisions, lambda name: None, lambda label, parts: parts[0]).scheme
    above = {label.id: [edge.parent for edge in scheme.edges if edge.child == label.id] for label in scheme.labels}
    assert proposed == proposal()
    assert set(TopologicalSorter(above).static_order()) == above.keys()
    assert above.keys().isdisjoint({*decisions.banned, *decisions.merged})
    assert above.keys() >= decisions.mentioned() & {*IDS[:8], *decisions.remembered}
    assert decisions.unlinked.isdisjoint((edge.child, edge.parent) for edge in scheme.edges)
    assert not [id for id, own in above.items() for parent in own if ancestors(parent, above).intersection(own)]
    assert not [pair for pair in scheme.related if pair[0] in {pair[1], *ancestors(pair[1], above)}]
    assert not [pair for pair in scheme.related if pair[1] in ancestors(pair[0], above)]
    places = [(parent, label.name.casefold()) for label in scheme.labels for parent in above[label.id] or [None]]
    assert len(places) == len(set(places))
    assert not [label for label in scheme.labels if label.name in label.synonyms]


def test_with_no_decisions_the_proposal_stands():
    scheme = apply_decisions(proposal(), Decisions(), lambda name: None, lambda label, parts: parts[0]).scheme
    assert (scheme.labels, scheme.edges, scheme.related) == (proposal().labels, proposal().edges, proposal().related)


@pytest.mark.parametrize(
    "decisions",
    [Decisions(parents={"f": ["d"]}, moved={"f"}), Decisions(parents={"a": ["d"]}), Decisions(merged={"a": "d"})],
)
def test_a_context_follows_to_another_top_topic(decisions):
    scheme = apply_decisions(proposal(), decisions, lambda name: None, lambda label, parts: parts[0]).scheme
    assert [label.context for label in scheme.labels if label.context] == ["d"]


def edit_at_random(library, random, steps):
    """Each edit must do what it says, or be refused. Labels that were edited are likely to be chosen again."""
    recent, curate = [], library.curate
    for step in range(steps):
        nodes, commits = library.taxonomy().nodes, len(library.log())
        if not nodes:
            return
        pool = sorted(iri for iri, node in nodes.items() if node.children or len(nodes) < 30 or iri in recent)
        one, other = random.choices(pool + 5 * [iri for iri in recent if iri in nodes], k=2)
        undoable = [decision for decision in curate.list() if decision.kind in ("ban", "merge")]
        kind = random.choice(["rename", "move", "move", "merge", "merge", "split", "add", "ban", "reverse"])
        with suppress(UsageError):
            if kind == "rename":
                curate.rename(one, name := random.choice([f"Name {step}", nodes[other].label]))
                assert library.taxonomy().nodes[one].label == name
            elif kind == "move":
                curate.move(one, other := random.choice([other, other, None]))
                assert library.taxonomy().nodes[one].parents == ([other] if other else [])
            elif kind in ("merge", "ban"):
                curate.merge(one, other) if kind == "merge" else curate.ban(one, branch=random.random() < 0.2)
                assert one not in library.taxonomy().nodes
            elif kind == "split":
                recent += [part.iri for part in curate.split(one, keep=random.random() < 0.5).labels]
            elif kind == "add":
                recent += [curate.add(f"thing{step}", one, topic=random.random() < 0.3).labels[0].iri]
            elif undoable and (decision := random.choice(undoable)).kind == "ban":
                curate.unban(decision.label.iri)
            elif undoable and decision.others[0].iri in nodes:
                curate.split(decision.others[0].iri, decision.label.label)
        recent += filter(None, (one, other))
        assert len(library.log()) - commits <= 1
        assert_sound(library)


def assert_stored_as_read(library):
    """Edits take shortcuts, and `item` classifies from the text."""
    above = {iri: node.parents for iri, node in library.taxonomy().nodes.items()}
    for record in map(json.loads, library.export("jsonl")):
        found = {tag.iri for tag in library.item(record["iri"]).labels}
        assert found.union(*(ancestors(label, above) for label in found)) == set(record["labels"])


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_of_the_learned_taxonomy_survive_a_rebuild(example_copy, seed):
    edit_at_random(example_copy, Random(seed), 14)
    assert_stored_as_read(example_copy)
    edited = shape(example_copy)
    decided = {decision.label.iri for decision in example_copy.curate.list() if decision.kind in ("move", "add")}
    words = [decision.words for decision in example_copy.curate.list()]
    assert words
    example_copy.build(afresh=True)
    assert_sound(example_copy)
    assert all(shape(example_copy)[iri][:2] == edited[iri][:2] for iri in decided)
    assert [decision.words for decision in example_copy.curate.list()] == words


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_of_a_vocabulary_survive_adding_it_again(library, tmp_path, seed):
    library.add_rule(DOUGH)
    library.update("INSERT DATA { <http://example.org/bread> skos:related <http://example.org/astronomy> }")
    edit_at_random(library, Random(seed), 12)
    edited = shape(library)
    library.remove("vocabulary.ttl")
    library.add(tmp_path / "vocabulary.ttl")
    assert shape(library) == edited
