import base64
import json
import threading

import pytest

from loregraph import Library, LoregraphError
from loregraph.errors import UsageError
from loregraph.ingest.harvesting import client
from loregraph.store import graphs
from loregraph.store.database import Database
from oai_server import LOM, Repository
from support import run_cli

FIVE = {f"oai:x:{n}": f"Lesson {n}" for n in range(5)}
JULY, AUGUST = "2020-07-01T08:00:00Z", "2020-08-01T08:00:00Z"


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(client, "sleep", waited.append)
    return waited


@pytest.fixture
def server(monkeypatch, waits):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    repository = Repository()
    for day, (name, title) in enumerate(FIVE.items(), 1):
        repository.put(name, title, f"2020-0{day}-01T00:00:00Z", sets=["odd" if day % 2 else "even", "all"])
    yield repository
    repository.close()


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def titles(library):
    rows = [json.loads(line) for line in library.export("jsonl")]
    assert len(rows) == library.status().items
    return {row["id"]: row["title"] for row in rows}


def counts(harvested):
    return harvested.added, harvested.changed, harvested.deleted


def change(server):
    server.now = AUGUST
    server.put("oai:x:0", None, JULY)
    server.put("oai:x:1", "Revised", JULY)
    server.put("oai:x:new", "New", JULY)
    return {name: record[0] for name, record in server.records.items() if record[0]}


@pytest.mark.parametrize(("granularity", "since"), [("YYYY-MM-DD", "2020-06-01"), (None, "2020-06-01T12:00:00Z")])
def test_later_harvests_ask_by_the_servers_clock_and_take_changes_and_deletions(server, library, granularity, since):
    server.granularity = granularity or server.granularity
    assert counts(library.harvest(server.url)) == (5, 0, 0)
    assert titles(library) == FIVE
    expected = change(server)
    assert counts(library.harvest(server.url + "/?verb=Identify")) == (1, 1, 1)
    assert server.requests[3]["from"] == since
    assert titles(library) == expected
    assert library.item("oai:x:1").iri.endswith("/item/127.0.0.1/oai%3Ax%3A1")
    assert counts(library.harvest(server.url)) == (0, 0, 0)
    assert [commit.summary for commit in library.log()] == ["harvest 127.0.0.1"] * 2


def test_undo_restore_and_remove_leave_the_next_harvest_right(server, library, tmp_path):
    library.harvest(server.url)
    library.export_to(tmp_path / "backup.nq", "nq")
    expected = change(server)
    library.harvest(server.url)
    library.undo()
    restored = Library(tmp_path / "restored")
    restored.add(tmp_path / "backup.nq")
    for each in (library, restored):
        assert counts(each.harvest(server.url)) == (1, 1, 1)
        assert titles(each) == expected
    library.remove("127.0.0.1")
    assert counts(library.harvest(server.url)) == (5, 0, 0)


def test_overlapping_sets_in_the_richest_format(server, library):
    server.formats |= {"mets": "http://www.loc.gov/METS/", "nl_lom": LOM}
    server.put("oai:x:0", "Lesson 0", sets=["odd", "even"])
    server.put("oai:x:out", "Out")
    found = library.harvest(server.url, sets=["odd", "even"])
    assert (found.metadata_prefix, found.report.sources[0].name) == ("nl_lom", "127.0.0.1 even odd")
    assert titles(library) == {name: f"{title} (LOM)" for name, title in FIVE.items()}
    with pytest.raises(UsageError, match="It has: oai_dc, mets, nl_lom"):
        library.harvest(server.url, metadata_prefix="marc")
    with pytest.raises(UsageError, match="other sets"):
        library.harvest(server.url, name="127.0.0.1 even odd")
    assert "None of its mets records" in library.harvest(server.url, metadata_prefix="mets").report.refused[0].cause


def test_no_match_makes_no_library_and_names_the_sets(server, library):
    report = library.harvest(server.url, sets="od").report
    assert (report.warnings[0].cause, report.notes) == ("No records match.", ["Its sets include: all, even, odd."])
    assert not library.exists


def test_dates_leave_no_gap_for_later_harvests(server, library):
    assert library.harvest(server.url, until="2020-02-01").added == 2
    assert library.harvest(server.url, from_date="2020-05-01").added == 1
    assert library.harvest(server.url).added == 2


def test_full_finds_silent_deletions_and_never_empties_the_source(server, library):
    server.deletions = "no"
    library.harvest(server.url)
    del server.records["oai:x:2"]
    assert "--full" in library.harvest(server.url).report.notes[0]
    assert counts(library.harvest(server.url, full=True)) == (0, 0, 1)
    server.records.clear()
    assert "stays as it was" in library.harvest(server.url, full=True).report.warnings[0].cause
    assert len(titles(library)) == 4


def test_retry_after_and_transient_faults(server, library, waits):
    by_date = {"Date": "Mon, 01 Jun 2020 12:00:00 GMT", "Retry-After": "Mon, 01 Jun 2020 12:01:30 GMT"}
    server.mishaps = {
        1: (503, {"Retry-After": "7"}, b""),
        2: (429, by_date, b""),
        4: (502, {}, b""),
        5: lambda body: body[:200],
        6: (200, {"Content-Length": 999}, b"<OAI"),
    }
    library.harvest(server.url)
    assert waits == [7, 90, 1, 2, 4]
    assert titles(library) == FIVE


def test_a_silent_server_is_asked_again(server, library, monkeypatch):
    monkeypatch.setattr(client, "MAX_SILENCE_SECONDS", 0.3)
    asked_again = threading.Event()
    server.mishaps = {1: lambda body: asked_again.wait(30) and body, 2: lambda body: asked_again.set() or body}
    assert library.harvest(server.url).added == 5
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        ((503, {"Retry-After": "86400"}, b""), "1,440 minutes"),
        ((403, {}, b"<no/>"), "HTTP 403 Forbidden"),
        ((200, {}, b" " * (2**20 + 1)), "limit of 1 MB"),
    ],
    ids=["long wait", "refusal", "too large"],
)
def test_a_failed_harvest_stores_nothing_and_is_resumed(server, library, monkeypatch, waits, mishap, cause):
    monkeypatch.setattr(client, "MAX_RESPONSE_BYTES", 2**20)
    server.mishaps = {3: mishap}
    with pytest.raises(LoregraphError, match=f"{cause}.* 4 records so far are kept"):
        library.harvest(server.url)
    assert not library.exists and not waits
    expected = change(server)
    assert library.harvest(server.url).resumed
    assert server.requests[3:] == [{"verb": "ListRecords", "resumptionToken": "0/4"}]
    # What changed in between is not skipped.
    library.harvest(server.url)
    assert titles(library) == expected
    assert not list((library.path / "cache" / "harvests").iterdir())


def test_a_crash_and_then_an_expired_token(server, library):
    def crash(stage, done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Library(library.path, crash).harvest(server.url)
    server.lists[0] = None
    expected = change(server)
    assert library.harvest(server.url).resumed
    assert titles(library) == expected


def test_tokens_that_always_expire_are_outrun_by_shorter_lists(server, library):
    server.longest_list = 2
    library.harvest(server.url)
    assert titles(library) == FIVE


def test_tokens_that_expire_within_one_day_end_the_harvest(server, library):
    server.longest_list = 2
    for name in FIVE:
        server.put(name, "Same day")
    with pytest.raises(LoregraphError, match="keeps refusing"):
        library.harvest(server.url)


def test_a_looping_token_keeps_what_came_and_asks_again(server, library):
    server.mishaps = {2: lambda body: body.replace(b"0/4", b"0/2"), 3: lambda body: body.replace(b"0/4", b"0/2")}
    found = library.harvest(server.url)
    assert found.added == 4 and "loop" in found.report.refused[0].cause
    assert library.harvest(server.url).added == 1


def test_illegal_characters_cost_no_record(server, library):
    server.put("oai:x:0", "Aci\x03ds&#3; &#x1B;&amp; b&#233;ta&#xFFFF;&#xD800;&#32;rays")
    server.mishaps = {2: lambda body: b"\n" + body.replace(b"Lesson 2", b"Caf\xe9")}
    library.harvest(server.url)
    assert titles(library) == FIVE | {"oai:x:0": "Acids & béta rays", "oai:x:2": "Caf\ufffd"}


def test_a_redirect_to_another_server_is_not_followed(server, library):
    other = Repository()
    server.mishaps = {1: (302, {"Location": "/moved?verb=ListRecords&metadataPrefix=oai_dc"}, b"")}
    server.mishaps[3] = (302, {"Location": other.url + "?verb=Identify"}, b"")
    with pytest.raises(LoregraphError, match=r"another server.* 2 records"):
        library.harvest(server.url)
    other.close()
    assert not other.logins


def test_a_small_update_rewrites_few_segments_and_forgets_unused_subjects(server, library, monkeypatch):
    monkeypatch.setattr(graphs, "BUCKET_SIZE", 2)
    server.put("oai:x:0", "Lesson 0", subject="Alchemy")
    server.put("oai:x:3", "Lesson 3", subject="Optics")
    library.harvest(server.url)
    server.put("oai:x:0", None, JULY)
    server.put("oai:x:5", "Lenses", JULY, subject="OPTICS")
    library.harvest(server.url)
    changed = Database(library.path).head().changes_since(1)
    assert {key.part[-6:] for key in changed if key.part.startswith(graphs.ITEMS)} == {"000000", "000002"}
    vocabulary = b"".join(library.export("skos"))
    assert b'"Optics"' in vocabulary and b"OPTICS" not in vocabulary and b"Alchemy" not in vocabulary


def test_new_items_are_classified_and_a_repeat_changes_nothing(server, library, tmp_path):
    (tmp_path / "v.ttl").write_text(
        "<urn:v:optics> a <http://www.w3.org/2004/02/skos/core#Concept>; "
        '<http://www.w3.org/2004/02/skos/core#prefLabel> "Optics"@en .'
    )
    library.add(tmp_path / "v.ttl")
    server.put("oai:x:0", "Lenses", JULY, subject="optics")
    library.harvest(server.url)
    assert [tag.iri for tag in library.item("oai:x:0").labels] == ["urn:v:optics"]
    assert json.loads(next(library.export("jsonl")))["labels"] == ["urn:v:optics"]
    assert library.harvest(server.url).report.sources[0].action == "unchanged"
    assert len(library.log()) == 2


def test_the_command_sends_credentials_and_keeps_none(server, library):
    url = server.url.replace("//", "//ann:hunter2@") + "?api_key=sesame"
    done = run_cli("harvest", url, "--set", "odd", library=library.path)
    assert (done.returncode, done.stdout) == (
        0,
        "127.0.0.1 odd: 3 added, 0 changed, 0 deleted; now 3 items, from oai_dc\n",
    )
    assert set(server.logins) == {"Basic " + base64.b64encode(b"ann:hunter2").decode()}
    assert all(asked["api_key"] == "sesame" for asked in server.requests)
    server.mishaps = {3: (200, {}, server.error("badArgument")[2].replace(b"No.", b"sesame is wrong"))}
    with pytest.raises(LoregraphError, match="badArgument") as refusal:
        library.harvest(url, sets=["odd"])
    kept = f"{b''.join(library.export('nq', private=True))} {library.log()} {library.status()} {refusal.value}"
    assert "hunter2" not in kept and "sesame" not in kept


@pytest.mark.parametrize(
    ("ending", "options", "cause"),
    [
        ("", {"from_date": "May"}, "not a date"),
        ("", {"from_date": "2021-01-01", "until": "2020-01-01"}, "later than"),
        ("", {"until": "2020-01-01", "full": True}, "cannot go with"),
        ("?verb=ListRecords&set=odd", {}, "without set"),
    ],
)
def test_misuse_is_refused_before_any_request(server, library, ending, options, cause):
    with pytest.raises(UsageError, match=cause):
        library.harvest(server.url + ending, **options)
    assert not server.logins


def test_an_address_that_is_no_repository(server, library):
    with pytest.raises(UsageError, match="is a URL such as"):
        library.harvest("records.xml")
    server.answer = lambda asked: (200, {}, b"<!doctype html><p>Welcome")
    with pytest.raises(LoregraphError, match="not OAI-PMH"):
        library.harvest(server.url)
