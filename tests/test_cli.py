import json
import os
import pty
import re
import subprocess
import urllib.request
from contextlib import suppress

import pytest

from support import EXAMPLES, LOREGRAPH, ROOT, run_cli, write_jsonl


def test_an_unreadable_file_is_named_and_the_rest_is_kept(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "good.txt").write_text("Acids\n\nAn acid donates protons.")
    (folder / "bad.jsonl").write_text('{"text": "fine"}\n{"text": ')
    done = run_cli("build", folder, tmp_path / "missing.md", library=tmp_path / "library")
    assert done.returncode == 1
    assert f"{folder / 'bad.jsonl'}: Line 2 is not valid JSON" in done.stderr
    assert "missing.md: There is no such file" in done.stderr
    assert "No taxonomy was learned" in done.stderr
    assert json.loads(run_cli("status", "--format", "json", library=tmp_path / "library").stdout)["items"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "--only", "magic"], "no enricher “magic”"),
        (["query", "SELECT {"], "not valid SPARQL"),
        (["query", "nonsense"], "top-topics"),
        (["export", "--format", "pdf"], "no export format"),
        (["export"], "Choose a --format"),
        (["remove", "nothing"], "The library has: repository"),
        (["classify", EXAMPLES / "unseen.jsonl", "--limit", "0"], "at least 1"),
        (["frobnicate"], "No such command"),
    ],
)
def test_misuse_exits_with_2(example_library, arguments, message):
    done = run_cli(*arguments, library=example_library.path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_reading_creates_no_library(tmp_path):
    done = run_cli("query", "ASK {}", library=tmp_path / "none")
    assert "There is no library" in done.stderr
    assert not (tmp_path / "none").exists()


def test_a_misspelt_setting_is_named(example_copy):
    (example_copy.path / "loregraph.toml").write_text("[rules]\nalhpa = 0.95\n")
    assert "rules.alhpa: no such setting" in run_cli("build", library=example_copy.path).stderr
    (example_copy.path / "loregraph.toml").write_text("[rules]\nalpha = 0.95\n")
    assert "Ran rules" in run_cli("build", library=example_copy.path).stdout


def test_query_by_text_file_and_name(example_library, tmp_path):
    count = "SELECT (COUNT(*) AS ?n) { ?i a lg:Item }"
    (tmp_path / "count.rq").write_text(count, "utf-8-sig")
    for query in (count, tmp_path / "count.rq"):
        assert run_cli("query", query, "--format", "csv", library=example_library.path).stdout.split() == ["n", "60"]
    named = run_cli("--library", example_library.path, "query", "narrower-labels", "--param", "label=rock", library="")
    assert "igneous rock" in named.stdout
    assert run_cli("query", "ASK {}", library=example_library.path).stdout == "yes\n"


def test_classify_gives_the_documented_json(example_library):
    done = run_cli(
        "classify", EXAMPLES / "unseen.jsonl", "--format", "jsonl", "--limit", 3, library=example_library.path
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["id"] for row in rows] == [f"unseen-{n}" for n in range(1, 6)]
    assert {tuple(label) for row in rows for label in row["labels"]} == {
        ("iri", "label", "scheme", "score", "path", "evidence")
    }


def test_taxonomy_as_a_tree_and_as_tsv(example_library):
    top = run_cli("taxonomy", "--depth", 1, library=example_library.path).stdout
    assert sorted(re.findall(r"^  (\w+) \(", top, re.M)) == ["Astronomy", "Biology", "Economics", "Geology", "Music"]
    assert "igneous rock\trock\n" in run_cli("taxonomy", "--format", "tsv", library=example_library.path).stdout


def test_users_text_stays_text(tmp_path):
    (tmp_path / "v.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> ."
        '<x:a> s:prefLabel "=1+1" ; s:broader <x:b> . <x:b> s:prefLabel "a\\tb\\u009b2J" ; s:broader <x:a> .'
    )
    run_cli("add", tmp_path / "v.ttl", library=tmp_path / "library")
    lines = run_cli("taxonomy", "--format", "tsv", library=tmp_path / "library").stdout.splitlines()
    assert sorted(lines) == ["'=1+1\ta b�2J", "a b�2J\t'=1+1"]
    assert "=1+1" in run_cli("taxonomy", library=tmp_path / "library").stdout


def test_a_terminal_gets_progress_bars(tmp_path):
    reader, terminal = pty.openpty()
    command = [LOREGRAPH, "build", write_jsonl(tmp_path / "a.jsonl", [{"text": "Ice"}]), "--library", tmp_path / "l"]
    with subprocess.Popen(command, stderr=terminal, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError), os.fdopen(reader, "rb", 0) as screen:
            while piece := screen.read(4096):
                shown += piece
    assert all(stage in shown for stage in (b"reading", b"terms", b"taxonomy", b"rules", b"classify"))


def test_help_and_query_import_nothing_heavy(example_library):
    for arguments in (["--help"], ["query", "ASK {}"]):
        done = run_cli(*arguments, library=example_library.path, env={"PYTHONPROFILEIMPORTTIME": "1"})
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "typer" in imported
        assert not imported & {"numpy", "scipy", "sklearn", "rdflib", "fastapi", "nltk"}


def test_the_demo_builds_once_and_serves(tmp_path):
    for expected in ("Ran terms", "Everything is up to date"):
        command = [LOREGRAPH, "demo", "--port", "0"]
        environment = {name: value for name, value in os.environ.items() if name != "LOREGRAPH_LIBRARY"}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=pipe, stderr=pipe, text=True) as demo:
            try:
                address = re.search(r"http://\S+", demo.stderr.readline())[0]
                page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read().decode()
            finally:
                demo.terminate()
            assert expected in demo.communicate()[0]
        assert "Astronomy" in page


def test_the_demo_leaves_a_user_s_library_alone(example_library):
    done = run_cli("demo", library=example_library.path, timeout=60)
    assert done.returncode == 2
    assert "your own sources" in done.stderr


def test_every_command_is_in_the_manual(tmp_path):
    commands = re.findall(r"^  (\w+)  ", run_cli("--help", library=tmp_path).stdout.partition("Commands:")[2], re.M)
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    assert len(commands) > 10
    assert [command for command in commands if f"`{command}" not in manual] == []
