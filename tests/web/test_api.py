import gzip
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


def test_a_batch_keeps_its_order_and_ids(server):
    items = [{"id": "a", "text": TEXT}, {"id": "a", "title": "Volcanoes erupt lava"}, {"text": TEXT}]
    found = server.http.post("/api/classify", json={"items": items, "limit": 2}).json()["items"]
    assert [item["id"] for item in found] == ["a", "a", "3"]
    assert found[0]["labels"] == found[2]["labels"] == labels(server, text=TEXT, limit=2) != found[1]["labels"]
    assert server.http.post("/api/classify", json={"items": []}).json() == {"items": []}


def test_branches_are_left_out_and_labels_are_translated(catalogue_server):
    assert labels(catalogue_server, text="Lava and magma", label_language="fi")[0]["label"] == "tulivuoret"
    kept = labels(catalogue_server, text="Lava, magma, pollen and a hive", without=["geology"], threshold=0)
    assert {"bees"} <= {label["label"] for label in kept} <= {"bees", "bread"}


def upload(server, name, content, **fields):
    return server.http.post("/api/classify", files={"file": (name, content)}, data=fields)


def test_an_uploaded_document_gives_labels_and_records_give_items(server, tmp_path):
    expected = labels(server, text=TEXT, limit=2)
    assert upload(server, str(tmp_path / "volcano.TXT"), TEXT, limit="2", scheme="").json() == {"labels": expected}
    assert not list(tmp_path.iterdir())
    records = gzip.compress(json.dumps({"id": "x", "text": TEXT}).encode())
    assert upload(server, "r.jsonl.gz", records, limit="2").json() == {"items": [{"id": "x", "labels": expected}]}


def test_a_bad_upload_is_told_its_fault(server):
    assert "Line 1 is not valid JSON" in problem(upload(server, "a.jsonl", "{"), 400)
    assert "extension" in problem(upload(server, "a.txt/..", TEXT), 400)
    assert "limit" in problem(upload(server, "a.txt", TEXT, limit="many"), 422)
    assert "32 MiB" in problem(upload(server, "a.jsonl.gz", gzip.compress(b" " * (33 << 20), 1)), 413)
    assert '"file"' in problem(server.http.post("/api/classify", files={"other": ("a.txt", TEXT)}), 400)


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        ("{", 422, "JSON"),
        ("[]", 422, "body"),
        ('{"text": 5}', 422, "text"),
        ('{"txt": "price"}', 422, "txt"),
        ('{"text": "price", "limit": 0}', 422, "limit"),
        ('{"text": "price", "threshold": NaN}', 422, "threshold"),
        ('{"items": [{"text": "price", "subjects": ["x"]}]}', 422, "items.0.subjects"),
        ('{"items": [{"text": "price"}, {}]}', 400, "Record 2"),
        ('{"items": [], "text": "price"}', 400, "not both"),
        ('{"text": "price", "without": ["nothing such"]}', 404, "no label"),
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
    paths = server.http.get("/openapi.json").json()["paths"]
    assert {path for path in paths if not path.startswith("/v1/")} == {"/health", "/api/classify", "/sparql"}
    assert set(paths["/api/classify"]["post"]["requestBody"]["content"]) == {"application/json", "multipart/form-data"}
    assert server.http.get("/docs").status_code == 404
