"""Pellet's conclusions on third parties' ontologies, beside ours."""

from random import Random

import rdflib

from loregraph import Library
from loregraph.store.terms import LG, OWL, RDF, XSD, from_ntriples, to_ntriples
from reasoning import pellet
from support import SHARED_DATA, require

FOLDER = SHARED_DATA / "formats" / "owl-swrl"
DL_SAFE = "http://owldl.com/ontologies/dl-safe.owl#"
# Ours to keep, and not among the property values that owlready2 lists.
UNCOMPARED = (LG.firedRule, OWL.differentFrom)


def read(name):
    require(FOLDER.exists(), "needs the shared data")
    return rdflib.Graph().parse(FOLDER / name, format="xml")


def held(library, reasoning):
    return set(from_ntriples(library.query("CONSTRUCT WHERE { ?s ?p ?o }", format="nt", reasoning=reasoning).text))


def compare(graph, folder):
    """What only we infer, what only Pellet does, how many we infer, and our notes."""
    require(java := pellet.find_java(), pellet.NO_JAVA)
    (folder / "ontology.nt").write_text(text := graph.serialize(format="nt"), "utf-8")
    library = Library(folder / "library")
    notes = library.add(folder / "ontology.nt").notes
    ours, theirs = held(library, "stored"), pellet.entailed(text, java)
    inferred = {triple for triple in ours - held(library, "none") if triple[1] not in UNCOMPARED}
    return inferred - theirs, theirs - ours, len(inferred), notes


def test_a_sum(tmp_path):
    assert compare(read("pellet-add-premise.rdf"), tmp_path) == (set(), set(), 1, [])
    ((thing, property_, value),) = (t for t in read("pellet-add-conclusion.rdf") if isinstance(t[2], rdflib.Literal))
    assert (thing.n3(), property_.n3(), f'"{value}"^^{XSD.integer}') in held(Library(tmp_path / "library"), "live")


def test_the_university_ontology(tmp_path):
    only_ours, only_theirs, inferred, _ = compare(read("pellet-rules.owl"), tmp_path)
    assert (only_ours, only_theirs) == (set(), set())
    assert inferred > 100


def test_the_relations_ontology_with_generated_individuals(tmp_path):
    graph, random = read("ro-core.owl"), Random(0)
    # Without these, any facts are consistent, and no two individuals are the same.
    graph.remove((None, rdflib.OWL.disjointWith, None))
    for complement in list(graph.subjects(rdflib.OWL.complementOf)):
        graph.set((complement, rdflib.OWL.complementOf, rdflib.OWL.Nothing))
    for kind in ("Functional", "InverseFunctional", "Irreflexive"):
        graph.remove((None, None, rdflib.OWL[f"{kind}Property"]))
    properties = sorted(node.n3() for node in graph.subjects(rdflib.RDF.type, rdflib.OWL.ObjectProperty))
    things = [f"<http://example.org/thing{at}>" for at in range(25)]
    facts = [(random.choice(things), random.choice(properties), random.choice(things)) for _ in range(30)]
    graph.parse(data=to_ntriples(facts + [(thing, RDF.type, OWL.NamedIndividual) for thing in things]), format="nt")
    only_ours, only_theirs, inferred, _ = compare(graph, tmp_path)
    assert (only_ours, only_theirs) == (set(), set())
    assert inferred > 100


def test_pellet_goes_further_only_by_the_constructs_that_the_note_names(tmp_path_factory):
    graph = read("pellet-dl-safe.owl")
    only_ours, only_theirs, _, (note,) = compare(graph, tmp_path_factory.mktemp("whole"))
    assert not only_ours
    # Everyone has a father, named or not; and Oedipus is a good child or a bad one.
    assert {(f"<{DL_SAFE}Cain>", RDF.type, f"<{DL_SAFE}Grandchild>")} < only_theirs
    assert "owl:someValuesFrom restriction as a conclusion (2); owl:unionOf as a conclusion (1)" in note

    for subject, predicate, value in list(graph):
        if predicate in (rdflib.RDF.type, rdflib.RDFS.subClassOf) and isinstance(value, rdflib.BNode):
            graph.remove((subject, predicate, value))
    only_ours, only_theirs, inferred, notes = compare(graph, tmp_path_factory.mktemp("without"))
    assert (only_ours, only_theirs, notes) == (set(), set(), [])
    assert inferred >= 4
