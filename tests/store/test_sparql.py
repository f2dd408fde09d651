import gc
import select
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from loregraph import Library
from loregraph.errors import NotAcceptableError, QueryLimitError, UsageError
from store.small_library import ask, ids, snapshots, source, values

RUNAWAY = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and its memory limit")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sparql")
    (library := Library(folder / "library")).add(source(folder / "a.jsonl", "a"))
    (library.path / "loregraph.toml").write_text("[query]\ntimeout = 10")
    return library


def limited(library, tmp_path, settings):
    library.add(source(tmp_path / "a.jsonl", "a"))
    (library.path / "loregraph.toml").write_text(f"[query]\n{settings}")
    return library


def workers_of(library):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found += [process.name] * (str(library.path).encode() in (process / "cmdline").read_bytes())
    return found


@pytest.fixture
def mock_address():
    """Of a socket that nobody may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        assert not select.select([server], [], [], 0)[0]


def test_a_slow_query_is_stopped_and_the_next_is_answered(library, tmp_path):
    limited(library, tmp_path, "timeout = 2")
    with pytest.raises(QueryLimitError, match="after 2 s"):
        library.query(f"SELECT (COUNT(*) AS ?n) {{ {RUNAWAY} }}")
    assert ids(library) == ["a"]


@linux_only
def test_a_greedy_query_or_update_is_stopped(library, tmp_path):
    limited(library, tmp_path, "memory_mb = 256\ntimeout = 120")
    with pytest.raises(QueryLimitError, match="256 MB"):
        library.query(f"SELECT * {{ {RUNAWAY} }} ORDER BY ?a")
    with pytest.raises(QueryLimitError, match="256 MB"):
        library.update(f"INSERT {{ ?a ?b ?l }} WHERE {{ SELECT * {{ {RUNAWAY} }} ORDER BY ?a }}")
    assert ids(library) == ["a"]
    assert len(library.log()) == 1


HOSTILE = {
    "parentheses": "ASK { FILTER(" + "(" * 6000 + "1" + ")" * 6000 + ") }",
    "groups": "ASK " + "{" * 6000 + "}" * 6000,
    "blank nodes": "ASK { ?s ?p " + "[ ?p " * 6000 + "1" + "]" * 6000 + " }",
    "parentheses in what looks like an IRI": "ASK { FILTER(1<abs" + "(" * 50_000 + "1" + ")" * 50_000 + "&&2>1) }",
    "triple terms": "ASK { ?s ?p " + "<< ?s ?p " * 50_000 + "1" + " >>" * 50_000 + " }",
    "sums": "ASK { FILTER(1" + "+1" * 200_000 + ") }",
    "too long": "ASK {}" + " " * 1_000_000,
    "half a character": "ASK { ?s ?p '\ud800' }",
}


@pytest.mark.parametrize("shape", HOSTILE)
def test_a_query_that_would_crash_the_parser_is_refused(shared, shape):
    with pytest.raises(UsageError):
        shared.query(HOSTILE[shape])
    assert ids(shared) == ["a"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { SERVICESILENT<URL>{ ?s ?p ?o } }",
        "SELECT * { sErViCe silent <URL> { ?s ?p ?o } }",
        "SELECT * { ?s ?p ?o.SERVICE#comment\n<URL>{ ?s ?p ?o } }",
        "SELECT * { \\u0053ERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { SERV\\U00000049CE <URL> { ?s ?p ?o } }",
        "SELECT * { BIND(<URL> AS ?at) SERVICE ?at { ?s ?p ?o } }",
        "ASK { FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
    ],
)
def test_service_is_off(shared, mock_address, query):
    with pytest.raises(UsageError, match="switched off"):
        shared.query(query.replace("URL", mock_address))


@pytest.mark.parametrize(
    "update",
    [
        "LOAD <URL>",
        "loadsilent<URL>",
        "INSERT DATA { <urn:a> <urn:b> 1 };LOAD<URL>INTO GRAPH<urn:g>",
        "\\u004cOAD <URL>",
        "INSERT { ?s ?p ?o } WHERE { SERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_load_is_off(shared, mock_address, update):
    with pytest.raises(UsageError, match="switched off"):
        shared.update(update.replace("URL", mock_address))


def test_keywords_that_look_like_prefixes_and_datasets_fetch_nothing(shared, mock_address):
    prefixes = f"PREFIX : <{mock_address}> PREFIX service: <{mock_address}> PREFIX load: <{mock_address}> "
    with pytest.raises(UsageError):
        shared.query(prefixes + "SELECT * { service:x { ?s ?p ?o } }")
    with pytest.raises(UsageError):
        shared.update(prefixes + "load:x")
    assert shared.query(f"SELECT * FROM <{mock_address}> {{ ?s ?p ?o }}").rows() == []


def test_the_words_are_free_elsewhere(library, tmp_path):
    library.add(source(tmp_path / "a.jsonl", "a"))
    prologue = "PREFIX service: <urn:service/> PREFIX Load: <urn:LOAD/> # load the service\n"
    library.update(prologue + "INSERT DATA { service:load Load:download 'SERVICE <urn:x> { load }' }")
    query = prologue + "SELECT ?service ?load { ?service Load:download ?load FILTER(CONTAINS(?load, 'SERVICE')) }"
    assert values(library, query) == ["SERVICE <urn:x> { load }", "urn:service/load"]
    assert ask(library, "FILTER(STRLEN('" + "(" * 500 + "') = 500)")


@pytest.mark.parametrize("query", ["SELECT ?x { ?x ?p }", "SELECT ?service { ?service <urn:load> 'load' ?extra }"])
def test_a_syntax_error_is_called_one(shared, query):
    with pytest.raises(UsageError, match=r"^The query is not valid SPARQL: error at 1:\d+"):
        shared.query(query)


def test_the_first_media_type_that_suits_the_query_is_used(shared):
    offered = ["image/png", "text/turtle", "text/csv"]
    assert shared.query("SELECT * {}", format=offered).media_type == "text/csv"
    assert shared.query("DESCRIBE <urn:a>", format=offered).media_type == "text/turtle"
    with pytest.raises(NotAcceptableError):
        shared.query("SELECT * {}", format=offered[:2])


@linux_only
def test_workers_are_reused_and_end_with_their_commit(library, tmp_path):
    limited(library, tmp_path, "workers = 2")
    gc.disable()
    try:
        with ThreadPoolExecutor(6) as pool:
            answers = list(pool.map(lambda n: values(library, f"SELECT ({n} AS ?n) {{}}"), range(30)))
        assert answers == [[str(n)] for n in range(30)]
        old = workers_of(library)
        assert 1 <= len(old) <= 2
        library.update("INSERT DATA { <urn:a> <urn:b> 1 }")
        assert ask(library, "<urn:a> <urn:b> 1")
        assert len(new := workers_of(library)) == 1
        assert new[0] not in old
        assert len(snapshots(library)) == 1
    finally:
        gc.enable()
