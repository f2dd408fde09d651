"""Trains and runs Loregraph and Annif on the same records, and compares their quality and cost.

Usage: uv run python benchmarks/indexing.py DATA_FOLDER [--annif PYTHON] [--title-separator " . "]
The folder holds vocab.ttl.gz, and train.tsv.gz and test.tsv.gz in Annif's format. PYTHON is that of an environment
with annif[omikuji] and NLTK's punkt_tab.
"""

import argparse
import gzip
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import httpx
from measure import LOREGRAPH, Cost, post_ms, read_jsonl, run, served, show, write_jsonl

from loregraph.mining.metrics import averaged, tallies_by_item

K = 5
TEXTS_TIMED = 300
MLLM_RECORDS = 2000
SECONDS_TO_START = 300
SECONDS_TO_SETTLE = 15
ANNIF_PROJECTS = """
[DEFAULT]
language=en
vocab=subjects({label_language})
analyzer=snowball(english)

[bonsai]
backend=omikuji
cluster_balanced=False
cluster_k=100
max_depth=3
ngram=2
min_df=2

[mllm]
backend=mllm
language={label_language}

[ensemble]
backend=ensemble
sources=bonsai:0.9,mllm:0.1
"""


def read_corpus(path: Path, title_separator: str | None) -> list[dict]:
    """`whole` is the text as the file has it, which is what Annif gets."""
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        pairs = [line.rstrip("\n").split("\t") for line in file]
    records = []
    for number, (whole, uris) in enumerate(pairs):
        title, text = whole.split(title_separator, 1) if title_separator and title_separator in whole else ("", whole)
        subjects = [uri.strip("<>") for uri in uris.split()]
        records.append({"id": str(number), "title": title, "text": text, "whole": whole, "subjects": subjects})
    return records


def show_quality(name: str, test: list[dict], suggested: list[list[str]]) -> None:
    tallies = tallies_by_item([set(record["subjects"]) for record in test], (uris[:K] for uris in suggested))
    show(f"{name}, F1@{K}", f"{averaged(tallies).f1:.3f}")


def show_latency(name: str, client: httpx.Client, project: str, test: list[dict]) -> None:
    path, form = f"/v1/projects/{project}/suggest", "application/x-www-form-urlencoded"
    bodies = [urlencode({"text": record["whole"], "limit": K}) for record in spread(test)]
    # Each server loads in the background or on first use.
    client.post(path, data={"text": test[-1]["whole"]}).raise_for_status()
    time.sleep(SECONDS_TO_SETTLE)
    show(f"{name}, one text over Annif's API", post_ms(client, path, form, bodies))


def spread(records: list[dict], offset: int = 0) -> list[dict]:
    """From all over the file, which may be sorted by kind."""
    return records[offset :: max(len(records) // TEXTS_TIMED, 1)]


def measure_loregraph(vocabulary: Path, train: list[dict], test: list[dict], folder: Path) -> None:
    library = folder / "library"
    known, unseen = write_jsonl(folder / "known.jsonl", train, "subjects"), write_jsonl(folder / "unseen.jsonl", test)
    show("Loregraph, training", run(LOREGRAPH, "build", vocabulary, known, "--only", "rules", "--library", library))
    cost = run(LOREGRAPH, "classify", unseen, "--limit", K, "--threshold", 0, "--format", "jsonl", "--library", library)
    show("Loregraph, classifying", cost)
    rows = map(json.loads, filter(None, cost.output.split("\n")))
    show_quality("Loregraph", test, [[label["iri"] for label in row["labels"]] for row in rows])
    with served(library) as client:
        show_latency("Loregraph", client, client.get("/v1/projects").json()["projects"][0]["project_id"], test)
        bodies = [json.dumps({"title": r["title"], "text": r["text"], "limit": K}) for r in spread(test, 1)]
        show("Loregraph, one text over /api/classify", post_ms(client, "/api/classify", "application/json", bodies))


def measure_annif(python: Path, vocabulary: Path, corpus: Path, test: list[dict], folder: Path) -> None:
    # Annif must be told the labels' language. The texts are English, and so are the labels if any are.
    languages = re.findall(r'"@([a-z]+)', vocabulary.read_text("utf-8")) or ["en"]
    (folder / "projects.cfg").write_text(
        ANNIF_PROJECTS.format(label_language="en" if "en" in languages else languages[0])
    )
    options = {"cwd": folder, "env": {k: v for k, v in os.environ.items() if not k.startswith("ANNIF_")}}
    annif = [python, "-m", "annif.cli"]

    def command(*arguments: object) -> Cost:
        try:
            # Omikuji writes megabytes of progress bars.
            return run(*annif, *arguments, "--verbosity", "ERROR", stderr=subprocess.PIPE, **options)
        except subprocess.CalledProcessError as error:
            raise SystemExit(f"Annif failed to {arguments[0]}:\n{error.stderr[-3000:]}") from None

    steps = [
        command("load-vocab", "subjects", vocabulary),
        command("train", "bonsai", corpus),
        command("train", "mllm", corpus, "--docs-limit", MLLM_RECORDS),
    ]
    cpu, wall, megabytes, _ = zip(*steps, strict=True)
    show("Annif, training", Cost(sum(cpu), sum(wall), max(megabytes), ""))
    unseen = write_jsonl(folder / "texts.jsonl", ({"text": record["whole"]} for record in test))
    results = folder / "results.jsonl"
    show("Annif, classifying", command("index", "ensemble", unseen, "--limit", K, "--output", results))
    show_quality("Annif", test, [[result["uri"] for result in row["results"]] for row in read_jsonl(results)])
    with annif_served(annif, options) as client:
        show_latency("Annif", client, "ensemble", test)


@contextmanager
def annif_served(annif: list, options: dict) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([*annif, "run", "--port", str(port)], **quiet, **options) as server:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=300) as client:
                deadline = time.monotonic() + SECONDS_TO_START
                while not answers(client):
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise SystemExit("Annif's server did not start.")
                    time.sleep(0.5)
                yield client
        finally:
            server.terminate()


def answers(client: httpx.Client) -> bool:
    with suppress(httpx.ConnectError):
        return client.get("/v1/").is_success
    return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--annif", metavar="PYTHON", type=Path)
    parser.add_argument("--title-separator", help="What ends a record's title. Annif has no field for one.")
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    train, test = (read_corpus(data / f"{name}.tsv.gz", arguments.title_separator) for name in ("train", "test"))
    print(f"{data.name}: {len(train):,} training records and {len(test):,} test records")
    with tempfile.TemporaryDirectory() as scratch:
        vocabulary = Path(scratch, "vocabulary.ttl")
        vocabulary.write_bytes(gzip.decompress((data / "vocab.ttl.gz").read_bytes()))
        measure_loregraph(vocabulary, train, test, Path(scratch))
        if arguments.annif:
            measure_annif(arguments.annif.absolute(), vocabulary, data / "train.tsv.gz", test, Path(scratch))
