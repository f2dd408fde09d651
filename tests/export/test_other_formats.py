import json

import pytest
from rdflib import RDF, SKOS, BNode, Graph, URIRef

from loregraph.errors import UsageError

SWRL_BODY = URIRef("http://www.w3.org/2003/11/swrl#body")
KEYS = ["id", "iri", "title", "text", "language", "subjects", "labels", "topics"]
KEYS += ["keyphrases", "summary", "similar", "duplicates", "overlaps"]


def parsed(library, format):
    return Graph().parse(data=b"".join(library.export(format)), format="turtle")


def test_json_lines_has_every_key_and_one_path_of_topics(example_library):
    rows = [json.loads(line) for line in example_library.export("jsonl")]
    nodes = example_library.taxonomy().nodes
    assert len(rows) == 60
    for row in rows:
        assert list(row) == KEYS
        assert set(row["topics"]) <= set(row["labels"])
        assert [nodes[topic].parents for topic in row["topics"]] == [[], *([above] for above in row["topics"][:-1])]


def test_turtle_is_the_default_graph_with_blank_nodes_restored(example_library):
    graph = parsed(example_library, "ttl")
    assert len(graph) == len(example_library.graph)
    assert {type(body) for body in graph.objects(None, SWRL_BODY)} == {BNode}


def test_skos_holds_the_schemes_and_nothing_else(example_library):
    graph = parsed(example_library, "skos")
    assert set(graph.objects(None, RDF.type)) == {SKOS.Concept, SKOS.ConceptScheme}
    assert set(graph[: SKOS.broader]) == set(example_library.graph[: SKOS.broader])
    assert all(graph.value(concept, SKOS.prefLabel) for concept in graph.subjects())


@pytest.mark.parametrize(
    ("format", "options"), [("pdf", {}), ("ttl", {"private": True}), ("nq", {"inferences": False})]
)
def test_a_wrong_request_leaves_the_old_file(example_library, tmp_path, format, options):
    (tmp_path / "out").write_text("old")
    with pytest.raises(UsageError):
        example_library.export_to(tmp_path / "out", format, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
