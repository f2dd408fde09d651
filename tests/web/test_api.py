import json

import pytest

from loregraph.results import to_json
from loregraph.web.guards import LARGEST_BODY
from web.running import problem

TEXT = "A central bank raises the interest rate to slow inflation, and unemployment may rise."
JSON = {"Content-Type": "application/json"}


def labels(server, **given):
    return server.http.post("/api/classify", json=given).json()["labels"]


def test_it_gives_what_the_library_gives(server, example_library):
    found = labels(server, text=TEXT, title="Money", language="en")
    assert found == json.loads(to_json(example_library.classify_text(TEXT, "Money")))
    assert found[0]["path"][0]["label"] == "Economics"
    assert all(label["evidence"] for label in found)


def test_offsets_are_code_points_of_the_text_as_sent(server):
    text = "  \U0001f4b6  Cafe\u0301\r\n\r\n\r\n" + TEXT
    matches = [m for label in labels(server, text=text) for evidence in label["evidence"] for m in evidence["matches"]]
    assert "inflation" in {text[match["start"] : match["end"]] for match in matches}
    assert all(text[match["start"] : match["end"]] == match["text"] for match in matches)


def test_limit_threshold_and_scheme_narrow_the_answer(server):
    every = labels(server, text=TEXT)
    assert labels(server, text=TEXT, limit=2, scheme="learned") == every[:2]
    assert labels(server, text=TEXT, threshold=(every[0]["score"] + every[1]["score"]) / 2) == every[:1]


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ("{", 422, "JSON"),
        ("[]", 422, "body"),
        ('{"text": 5}', 422, "text"),
        ('{"txt": "price"}', 422, "txt"),
        ('{"text": "price", "limit": 0}', 422, "limit"),
        ('{"text": "price", "threshold": NaN}', 422, "threshold"),
        ('{"text": " "}', 400, "nothing to classify"),
        ('{"text": "price", "scheme": "no \\ud800"}', 404, "no scheme"),
        pytest.param("[" * 100_000, 400, "body", id="nested"),
    ],
)
def test_a_bad_request_is_told_its_fault(server, body, status, named):
    assert named in problem(server.http.post("/api/classify", content=body, headers=JSON), status)


def test_unknown_paths_methods_and_media_types_are_problems(server):
    assert problem(server.http.get("/api/nothing"), 404)
    assert problem(server.http.get("/static/nothing.css"), 404)
    assert "application/json" in problem(server.http.post("/api/classify", data={"text": TEXT}), 415)
    assert problem(refused := server.http.get("/api/classify"), 405)
    assert refused.headers["allow"] == "POST"


@pytest.mark.parametrize(("path", "kind"), [("/api/classify", "json"), ("/sparql", "sparql-query")])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_413(server, path, kind, chunked):
    body = b" " * (LARGEST_BODY + 1)
    headers = {"Content-Type": f"application/{kind}"}
    assert "4 MiB" in problem(server.http.post(path, content=iter([body]) if chunked else body, headers=headers), 413)


def test_the_api_is_described_without_a_cdn(server):
    assert set(server.http.get("/openapi.json").json()["paths"]) == {"/health", "/api/classify", "/sparql"}
    assert server.http.get("/docs").status_code == 404
