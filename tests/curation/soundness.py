"""What SKOS and common sense ask of every scheme, checked on the graph with rdflib alone."""

from collections import Counter
from graphlib import TopologicalSorter

from rdflib import RDF, SKOS, Graph, Namespace

LG = Namespace("https://w3id.org/loregraph/ontology#")


def assert_sound(library):
    graph = Graph().parse(data=b"".join(library.export("skos")), format="turtle")
    labels = set(graph.subjects(SKOS.inScheme))
    above = {label: set(graph.objects(label, SKOS.broader)) for label in labels}
    assert labels == set(graph.subjects(RDF.type, SKOS.Concept))
    assert set().union(*above.values(), graph.objects(None, SKOS.narrower), graph.objects(None, SKOS.related)) <= labels
    assert all(parent in above[child] for parent, child in graph.subject_objects(SKOS.narrower))
    ancestors = {}
    for label in TopologicalSorter(above).static_order():
        implied = set().union(*(ancestors[parent] for parent in above[label]))
        assert implied.isdisjoint(above[label]), f"a redundant edge from {label}"
        ancestors[label] = implied | above[label]
    for one, other in graph.subject_objects(SKOS.related):
        assert one not in {other, *ancestors[other]} and other not in ancestors[one], "S27"
    places = Counter()
    for label in labels:
        names, scheme = list(graph.objects(label, SKOS.prefLabel)), graph.value(label, SKOS.inScheme)
        assert set(names).isdisjoint(graph.objects(label, SKOS.altLabel)), "S13"
        assert len({name.language for name in names}) == len(names) > 0, "S14"
        is_top = (label, SKOS.topConceptOf, scheme) in graph
        assert not (is_top and above[label])
        assert is_top or above[label] or not scheme.endswith("learned"), f"{label} is an orphan"
        places.update((at, name.casefold(), name.language) for at in above[label] or [scheme] for name in names)
    assert set(places.values()) <= {1}
    stored = set(library.graph[: LG.isClassified])
    assert {label for _, label in stored} | set(library.graph.objects(None, LG.inTopic)) <= labels
    assert all((item, parent) in stored for item, label in stored for parent in above[label])


def node(library, name):
    (found,) = (node for node in library.taxonomy().nodes.values() if node.label == name)
    return found


def names(library):
    return {node.label for node in library.taxonomy().nodes.values()}


def parents(library, name):
    return {library.taxonomy().nodes[parent].label for parent in node(library, name).parents}


def shape(library):
    """The tree, with the number of items under each label."""
    return {iri: (node.label, set(node.parents), node.items) for iri, node in library.taxonomy().nodes.items()}
