from datetime import datetime

import pytest
from annif_client import AnnifClient
from requests import HTTPError

from evaluation.catalogue import EX, build_catalogue
from web.running import problem, running

SUGGEST, LEARN = "/v1/projects/nature/suggest", "/v1/projects/nature/learn"
LESSON = [{"text": f"Pumice and obsidian {n}", "subjects": [{"uri": EX + "volcanoes", "label": ""}]} for n in range(6)]


@pytest.fixture
def client(catalogue_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return AnnifClient(catalogue_server.url + "/v1/")


def test_each_scheme_is_a_project(client, catalogue_server):
    assert set(client.api_info) == {"title", "version"}
    (project,) = client.projects
    assert project == client.get_project("nature")
    assert datetime.fromisoformat(project.pop("modification_time")).tzinfo
    vocabulary = {"vocab_id": "nature", "languages": ["en", "fi"], "size": 5, "loaded": True}
    assert project == {
        "project_id": "nature",
        "name": "Nature",
        "language": "en",
        "backend": {"backend_id": "loregraph"},
        "vocab": vocabulary,
        "vocab_language": "en",
        "is_trained": True,
    }
    assert catalogue_server.http.get("/v1/vocabs").json() == {"vocabs": [vocabulary]}
    with pytest.raises(ValueError, match="Project 'other' not found"):
        client.suggest("other", "Lava")


def test_the_learned_taxonomy_is_a_project_too(server):
    found = server.http.post("/v1/projects/learned/suggest", data={"text": "A central bank fights inflation."}).json()
    assert "inflation" in [result["label"].lower() for result in found["results"]]


def test_an_untrained_project_says_so(awkward_server):
    projects = awkward_server.http.get("/v1/projects").json()["projects"]
    assert [(p["project_id"], p["is_trained"]) for p in projects] == [("flat", False), ("scheme", False)]
    assert "not trained" in problem(awkward_server.http.post("/v1/projects/flat/suggest", data={"text": "a"}), 503)


def test_suggestions_have_notations_and_follow_limit_and_threshold(client):
    text = "Lava and magma in the crater, and some ice"
    best, *others = client.suggest("nature", text)
    assert best == {"uri": EX + "volcanoes", "label": "volcanoes", "notation": "551.21", "score": best["score"]}
    assert others and others[0]["notation"] is None
    assert client.suggest("nature", text, limit=1) == [best]
    assert client.suggest("nature", text, threshold=(best["score"] + others[0]["score"]) / 2) == [best]
    assert client.suggest("nature", text, limit=0) == client.suggest("nature", " ") == []


def test_a_batch_keeps_its_ids_and_its_empty_texts(client):
    documents = [
        {"text": "", "document_id": "a"},
        {"text": "Pollen in the hive"},
        {"text": "Yeast", "document_id": "a"},
    ]
    found = client.suggest_batch("nature", documents, limit=1)
    labels = [(row["document_id"], [result["label"] for result in row["results"]]) for row in found]
    assert labels == [("a", []), (None, ["bees"]), ("a", ["bread"])]


@pytest.mark.parametrize("kind", ["data", "json", "files"])
def test_labels_come_in_the_language_asked_for_with_any_kind_of_body(catalogue_server, kind):
    fields = {"text": "Lava and magma", "language": "fi"}
    body = {name: (None, value) for name, value in fields.items()} if kind == "files" else fields
    assert catalogue_server.http.post(SUGGEST, **{kind: body}).json()["results"][0]["label"] == "tulivuoret"


@pytest.mark.parametrize(
    ("fields", "named"),
    [({}, "text"), ({"text": "a", "limit": "-1"}, "limit"), ({"text": "a", "language": "sv"}, '"sv" not supported')],
)
def test_a_bad_request_is_400(catalogue_server, fields, named):
    assert named in problem(catalogue_server.http.post(SUGGEST, data=fields), 400)


def test_language_is_detected_among_the_candidates(client):
    def best(text):
        return client.detect_language(text, ["en", "de", "fi"])["results"][0]["language"]

    assert (best("Das ist nicht der Weg."), best("This is not the way."), best("12345")) == ("de", "en", None)
    with pytest.raises(HTTPError, match="400"):
        client.detect_language("text", ["xx"])


def test_by_default_nothing_is_written_and_no_other_site_may_read(client, catalogue_server):
    with pytest.raises(HTTPError, match="403"):
        client.learn("nature", LESSON)
    assert problem(catalogue_server.http.post(LEARN, json=LESSON, headers={"Authorization": "Bearer"}), 403)
    response = catalogue_server.http.get("/v1/projects", headers={"Origin": "https://catalogue.example"})
    assert "access-control-allow-origin" not in response.headers


def test_a_token_allows_learning_and_named_origins_may_call(tmp_path):
    library, site = build_catalogue(tmp_path), "https://catalogue.example"
    with running(library.path, LOREGRAPH_TOKEN="sesame", LOREGRAPH_CORS_ORIGINS=site) as server:

        def learn(documents, token="sesame"):
            return server.http.post(LEARN, json=documents, headers={"Authorization": f"Bearer {token}"})

        def allowed(path, origin):
            return server.http.get(path, headers={"Origin": origin}).headers.get("access-control-allow-origin")

        assert problem(learn(LESSON, "guess"), 403) and problem(server.http.post(LEARN, json=LESSON), 403)
        assert "Document 7" in problem(learn([*LESSON, {"text": " ", "subjects": []}]), 400)
        assert "uri" in problem(learn([{"text": "Lava", "subjects": [{"uri": "a name"}]}]), 400)
        assert library.status().items == 80
        assert [learn(body).status_code for body in (LESSON, LESSON, LESSON[:1])] == [204] * 3
        assert library.status().items == 87
        library.build(only=["rules"])
        assert server.http.post(SUGGEST, data={"text": "Obsidian"}).json()["results"][0]["label"] == "volcanoes"
        assert allowed("/v1/projects", site) == site
        assert allowed("/v1/projects", "https://other.example") is allowed("/health", site) is None
