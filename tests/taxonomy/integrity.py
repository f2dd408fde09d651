"""What makes a scheme sound, as queries that must find nothing. The numbers are the SKOS Reference's."""

from graphlib import TopologicalSorter

FAULTS = {
    "S9, S37: also a scheme or a collection": "?a a ?b VALUES ?b { skos:ConceptScheme skos:Collection }",
    "S13: both preferred and alternative": "?a skos:prefLabel ?b ; skos:altLabel|skos:hiddenLabel ?b",
    "S14: two preferred labels in a language": "?a skos:prefLabel ?b, ?c FILTER(?b != ?c && LANG(?b) = LANG(?c))",
    "S27: related and above": "?a skos:related ?b . ?a skos:broader+ ?b",
    "S23: related one way": "?a skos:related ?b FILTER NOT EXISTS { ?b skos:related ?a }",
    "S25: broader without narrower": "?a skos:broader ?b FILTER NOT EXISTS { ?b skos:narrower ?a }",
    "S46: both an exact and a broad match": "?a skos:exactMatch ?b ; skos:broadMatch|skos:relatedMatch ?b",
    "no name": "FILTER NOT EXISTS { ?a skos:prefLabel ?b }",
    "an orphan": "FILTER NOT EXISTS { ?a skos:broader|skos:topConceptOf ?b }",
    "a top concept with a parent": "?a skos:topConceptOf ?c ; skos:broader ?b",
    "a link out": "?a skos:broader|skos:related ?b FILTER NOT EXISTS { ?b skos:inScheme scheme:learned }",
    "a redundant edge": "?a skos:broader ?b, ?c . ?c skos:broader+ ?b",
    "an edge without evidence": """?a skos:broader ?b FILTER NOT EXISTS {
        ?edge lg:child ?a ; lg:parent ?b ; lg:basis ?why ; lg:confidence ?c FILTER(?c >= 0 && ?c <= 1) }""",
}


def assert_sound(library, most_top=25, most_children=50):
    for fault, pattern in FAULTS.items():
        assert not library.query(f"SELECT * {{ ?a skos:inScheme scheme:learned . {pattern} }} LIMIT 3").rows(), fault
    assert not library.query("SELECT * { ?a a lg:Item FILTER NOT EXISTS { ?a lg:inTopic ?b } }").rows()
    tree = library.taxonomy()
    TopologicalSorter({iri: node.parents for iri, node in tree.nodes.items()}).prepare()
    assert 2 <= sum(tree.nodes[top].is_topic for top in tree.schemes[0].top) <= most_top
    assert len({node.label.casefold() for node in tree.nodes.values()}) == len(tree.nodes)
    assert max(len(node.children) for node in tree.nodes.values()) <= most_children


def parents_by_name(library):
    nodes = library.taxonomy().nodes
    return {node.label: {nodes[parent].label for parent in node.parents} for node in nodes.values()}
