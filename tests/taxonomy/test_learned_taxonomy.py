import json
from collections import Counter
from graphlib import TopologicalSorter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDFS, SKOS, Namespace
from scipy.sparse import csr_array

from loregraph import Library
from loregraph.taxonomy.fragments import Basis, subsumers
from loregraph.taxonomy.hierarchy import Hierarchy
from support import write_jsonl

LG = Namespace("https://w3id.org/loregraph/ontology#")
TERM = Namespace("https://w3id.org/loregraph/id/term/")


def test_the_top_topics_are_the_example_s_five_subjects(example_library):
    nodes = example_library.taxonomy().nodes
    rows = map(json.loads, example_library.export("jsonl"))
    placed = Counter((row["id"].split("/")[-2], nodes[row["topics"][0]].label) for row in rows)
    assert placed == {(s, s.capitalize()): 12 for s in ("astronomy", "biology", "economics", "geology", "music")}


@pytest.mark.parametrize(
    ("child", "parent"),
    [("igneous-rock", "rock"), ("spiral-galaxy", "galaxy"), ("enzyme", "protein"), ("sandstone", "sedimentary-rock")],
)
def test_is_a_links_come_from_head_nouns_and_wordnet(example_library, child, parent):
    assert (TERM[child], LG.kindOf, TERM[parent]) in example_library.graph
    assert (TERM[child], SKOS.broader, TERM[parent]) in example_library.graph


@pytest.mark.parametrize(
    ("word", "hypernym"), [("star", "celestial body"), ("note", "musical notation"), ("mantle", "layer")]
)
def test_the_collection_chooses_the_sense(example_library, word, hypernym):
    assert hypernym in map(str, example_library.graph.objects(TERM[word], LG.sense / LG.hypernym / RDFS.label))


def test_the_scheme_is_sound(example_library):
    tree = example_library.taxonomy()
    TopologicalSorter({iri: node.parents for iri, node in tree.nodes.items()}).prepare()
    assert {iri for iri, node in tree.nodes.items() if not node.parents} == set(tree.schemes[0].top)
    assert all(tree.nodes[top].is_topic for top in tree.schemes[0].top)
    assert len({node.label.casefold() for node in tree.nodes.values()}) == len(tree.nodes)


def test_subsumption_follows_its_definition():
    # Term 1 occurs only with term 0, which is twice as common. Terms 0 and 2 always go together.
    occurrences = np.array([[1, 1, 1, 0]] * 5 + [[1, 0, 1, 0]] * 5 + [[0, 0, 0, 1]] * 5)
    assert subsumers(csr_array(occurrences), 0.8) == [[], [0, 2], [], []]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=30))
def test_a_hierarchy_has_no_cycles_or_redundant_edges(links):
    hierarchy, reduced = Hierarchy(), Hierarchy()
    for child, parent in links:
        hierarchy.link(child, parent, Basis.TOPIC)
    TopologicalSorter(hierarchy.parents).prepare()
    for edge in hierarchy.edges():
        reduced.link(*edge)
    for node, parents in reduced.parents.items():
        assert reduced.ancestors(node) == hierarchy.ancestors(node)
        assert not any(a in reduced.ancestors(b) for a in parents for b in parents)


def test_german_needs_no_wordnet(tmp_path):
    subjects = {
        "b": "Die Zelle hat einen Zellkern, und in den Zellen liegt das Erbgut. Auch {} gehört zu der Zelle.",
        "m": "Ein Akkord hat einen Grundton, und aus den Akkorden wird die Melodie. Auch {} gehört zu dem Akkord.",
    }
    extras = ["Wasser", "Licht", "Zeit", "Raum", "Kraft", "Form"]
    rows = [{"id": f"{s}{n}", "text": text.format(e)} for s, text in subjects.items() for n, e in enumerate(extras)]
    rows += [
        {"id": f"x{n}", "text": f"Der Vulkan und die Lava sind nicht kalt, wie auch der {n}. Vulkan."} for n in range(9)
    ]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "de.jsonl", rows))
    (best, *_) = library.classify_text("Die Zellen teilen sich, und mit der Zelle auch der Zellkern.")
    assert "Zell" in best.label
    assert (None, LG.sense, None) not in library.graph


def test_topics_get_readable_rules_that_classify_nothing(example_library):
    induced = [rule for rule in example_library.rules("Geology") if rule.kind == "induced"]
    assert induced
    assert all("-> lg:approximates(?item, topic:geology)" in rule.swrl for rule in induced)
