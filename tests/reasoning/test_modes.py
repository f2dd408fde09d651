"""Queries with live reasoning, and with none."""

import socket

import pytest

from loregraph.errors import QueryLimitError, UsageError
from reasoning.written import LESSONS, PLANET, library_of
from support import run_cli
from web.running import running

ANY_LABEL = "ASK { ?item lg:isClassified ?label }"
INFERENCES = "https://w3id.org/loregraph/id/graph/enricher/classify"
PARAMETERS = {"label": "rock", "id": "natural-sciences/geology/volcanoes.html", "limit": 10_000}


def rows(answer):
    return sorted(sorted(row.items()) for row in answer.rows())


def test_the_named_queries_give_the_same_rows_live(example_library):
    for name, query in example_library.queries().items():
        given = {key: PARAMETERS[key] for key in query.parameters if key in PARAMETERS}
        stored, live = (rows(example_library.query(name, given, reasoning=mode)) for mode in ("stored", "live"))
        assert live == stored, name


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?item lg:isClassified ?label }",
        "SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p",
        "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s lg:isClassified ?o } } GROUP BY ?g",
        "SELECT ?s (COUNT(*) AS ?n) { ?s lg:vetoed ?o } GROUP BY ?s",
        f"SELECT * FROM <{INFERENCES}> {{ ?s ?p ?o }}",
        "SELECT * { ?item lg:isClassified/skos:broader+ ?top FILTER NOT EXISTS { ?top skos:broader [] } }",
    ],
)
def test_live_answers_equal_stored_ones(example_library, query):
    assert rows(example_library.query(query, reasoning="live")) == rows(example_library.query(query))


def test_none_sees_no_inference_in_any_graph(example_library):
    for pattern in ("?s lg:isClassified ?o", "GRAPH ?g { ?s lg:firedRule ?o }", "?s ?p ?o FILTER(?p = lg:firedRule)"):
        assert example_library.query(f"SELECT * {{ {pattern} }}", reasoning="none").rows() == []
    assert example_library.query("SELECT * { ?s lg:hasTerm ?o } LIMIT 1", reasoning="none").rows()


def test_the_command_and_the_endpoint_take_the_mode(example_library):
    asked = (run_cli("query", ANY_LABEL, "--reasoning", m, library=example_library.path) for m in ("live", "none", "x"))
    assert [(done.returncode, done.stdout) for done in asked] == [(0, "yes\n"), (0, "no\n"), (2, "")]
    with running(example_library.path) as server:
        live, none, unknown = (
            server.http.get("/sparql", params={"query": ANY_LABEL, "reasoning": mode}) for mode in ("live", "none", "x")
        )
    assert (live.json()["boolean"], none.json()["boolean"], unknown.status_code) == (True, False, 400)


def test_a_live_query_reaches_no_server(example_library):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(UsageError, match="SERVICE"):
            example_library.query(f"SELECT * {{ SERVICE <{address}> {{ ?s ?p ?o }} }}", reasoning="live")
        fetching = f"SELECT * FROM <{address}> FROM NAMED <{address}> {{ ?s ?p ?o }}"
        assert example_library.query(fetching, reasoning="live").rows() == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_live_query_is_stopped_at_the_time_limit(tmp_path):
    library = library_of(tmp_path, LESSONS, PLANET)
    (library.path / "loregraph.toml").write_text("[query]\ntimeout = 2\n")
    with pytest.raises(QueryLimitError, match="after 2 s"):
        library.query("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }", reasoning="live")
