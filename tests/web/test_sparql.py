import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from rdflib import RDF, Graph, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, XML, SPARQLWrapper

from web.running import problem, running

ITEM = URIRef("https://w3id.org/loregraph/ontology#Item")
COUNT = f"SELECT (COUNT(*) AS ?n) {{ ?item a <{ITEM}> }}"
CONSTRUCT = f"CONSTRUCT WHERE {{ ?item a <{ITEM}> }}"
TABLE_JSON, TABLE_XML = "application/sparql-results+json", "application/sparql-results+xml"


def count_in(results):
    return int(results["results"]["bindings"][0]["n"]["value"])


@pytest.fixture(scope="module")
def items(example_library):
    return example_library.status().items


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")
@pytest.mark.parametrize(("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_asks_in_each_way(server, items, method, encoding):
    client = SPARQLWrapper(server.url + "/sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(COUNT)
    assert count_in(client.queryAndConvert()) == items
    client.setReturnFormat(XML)
    client.setQuery(CONSTRUCT)
    assert len(client.queryAndConvert()) == items


def test_rdflib_uses_it_as_a_store(server, items):
    graph = Graph(SPARQLStore(server.url + "/sparql"))
    assert len(list(graph.subjects(RDF.type, ITEM))) == items
    assert len(graph.query(CONSTRUCT).graph) == items


@pytest.mark.parametrize(
    ("query", "accept", "expected"),
    [
        (COUNT, None, TABLE_JSON),
        (COUNT, "*/*", TABLE_JSON),
        (COUNT, "application/json", TABLE_JSON),
        (COUNT, "application/xml", TABLE_XML),
        (COUNT, "application/json;q=0.2, TEXT/CSV; charset=utf-8; q=0.9", "text/csv"),
        (COUNT, "text/*, text/csv;q=0, text/xml;q=0", "text/tab-separated-values"),
        (COUNT, "text/*", "text/csv"),
        (COUNT, "*/*, text/csv", "text/csv"),
        (COUNT, "text/csv;q=nonsense, */*;q=0.1", TABLE_JSON),
        (CONSTRUCT, None, "text/turtle"),
        (CONSTRUCT, "application/json", "application/ld+json"),
        (CONSTRUCT, "application/xml", "application/rdf+xml"),
        (CONSTRUCT, "text/csv, application/n-triples;q=0.1", "application/n-triples"),
    ],
)
def test_the_format_is_negotiated(server, query, accept, expected):
    request = server.http.build_request("GET", "/sparql", params={"query": query}, headers={"Accept": accept or ""})
    if accept is None:
        del request.headers["Accept"]
    response = server.http.send(request)
    assert response.headers["content-type"].partition(";")[0] == expected
    assert response.headers["vary"] == "Accept"


@pytest.mark.parametrize(("query", "accept"), [(COUNT, "text/turtle"), (CONSTRUCT, "text/csv"), (COUNT, "image/png")])
def test_no_suitable_format_is_406(server, query, accept):
    assert "one of" in problem(server.http.get("/sparql", params={"query": query}, headers={"Accept": accept}), 406)


def test_the_dataset_can_be_chosen(server, example_library, items):
    (source,) = example_library.query("SELECT DISTINCT ?g { GRAPH ?g { ?item a lg:Item } }").rows()
    in_named = f"SELECT (COUNT(*) AS ?n) {{ GRAPH ?g {{ ?item a <{ITEM}> }} }}"
    for query, parameter in ((COUNT, "default-graph-uri"), (in_named, "named-graph-uri")):
        for graph, expected in ((source["g"], items), ("urn:no-such-graph", 0)):
            assert count_in(server.http.post("/sparql", data={"query": query, parameter: graph}).json()) == expected


@pytest.mark.parametrize(
    "parameters",
    [
        "",
        "query=",
        "query=SELECT+%7B",
        "query=hello",
        "query=ASK%7B%7D&query=ASK%7B%7D",
        "query=ASK%7B%7D%23%FF",
        "query=ASK%7B%7D&default-graph-uri=not+an+iri",
        "query=DELETE+WHERE+%7B%3Fs+%3Fp+%3Fo%7D",
    ],
)
def test_a_malformed_request_is_400(server, parameters):
    assert problem(server.http.get("/sparql?" + parameters), 400)


def test_other_bodies_are_415(server):
    assert "application/sparql-query" in problem(server.http.post("/sparql", json={"query": COUNT}), 415)


def test_updates_are_refused(server, items):
    direct = {"content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}
    for request in ({"data": {"update": "CLEAR ALL"}}, direct):
        assert "loregraph update" in problem(server.http.post("/sparql", **request), 403)
    assert count_in(server.http.get("/sparql", params={"query": COUNT}).json()) == items


def test_service_makes_no_connection(server):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        query = f"SELECT * {{ SERVICE <http://127.0.0.1:{mock.getsockname()[1]}/> {{ ?s ?p ?o }} }}"
        assert "SERVICE" in problem(server.http.post("/sparql", data={"query": query}), 400)
        assert not select.select([mock], [], [], 0)[0]


def test_slow_queries_are_stopped_and_hold_up_nothing_else(example_copy):
    (example_copy.path / "loregraph.toml").write_text("[query]\ntimeout = 3\nworkers = 1\n")
    runaway = {"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"}
    # More than the 40 threads that pages share.
    with running(example_copy.path) as server, ThreadPoolExecutor(48) as pool:
        server.page("/")
        asked = [pool.submit(server.http.post, "/sparql", data=runaway) for _ in range(48)]
        while sum(future.done() for future in asked) < 16:
            time.sleep(0.02)
        assert server.http.get("/health").status_code == 200
        server.page("/")
        assert sum(not future.done() for future in asked) == 32
        assert any("stopped after 3 s" in detail for detail in [problem(future.result(), 503) for future in asked])
        assert server.http.get("/sparql", params={"query": "ASK {}"}).json()["boolean"] is True
