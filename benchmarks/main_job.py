"""Times the main job through each interface, on a collection and on a tenth of it, beside BERTopic.

Usage: uv run python benchmarks/main_job.py ITEMS.jsonl [--bertopic PYTHON]
Four fifths of the items are built on, and the rest are classified. PYTHON is that of an environment with BERTopic.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from measure import LOREGRAPH, median_ms, post_ms, read_jsonl, run, served, show, write_jsonl

from loregraph import Library

COUNT = "SELECT (COUNT(*) AS ?n) { ?item a lg:Item }"
BERTOPIC = """
import json, sys
from bertopic import BERTopic
rows = map(json.loads, open(sys.argv[1]))
BERTopic().fit([f"{row.get('title', '')}. {row.get('text', '')}" for row in rows])
"""


def measure(rows: list[dict], folder: Path, bertopic: str | None) -> None:
    known, unseen = [row for at, row in enumerate(rows) if at % 5], rows[::5]
    items, new = write_jsonl(folder / "known.jsonl", known), write_jsonl(folder / "unseen.jsonl", unseen)
    library = folder / "library"

    def command(*arguments: object):
        return run(LOREGRAPH, *arguments, "--library", library)

    print(f"\n{len(known):,} items of {sum(len(row['text'].split()) for row in known):,} words")
    show("build", command("build", items))
    if bertopic:
        show("BERTopic, topics alone", run(bertopic, "-c", BERTOPIC, items))
    show(f"classify {len(unseen):,} items", command("classify", new, "--format", "jsonl"))
    show("export as OWL", command("export", "--format", "owl"))
    show("--help", f"{statistics.median(command('--help').wall for _ in range(5)):.2f} s")
    show("small query, command line", f"{statistics.median(command('query', COUNT).wall for _ in range(5)):.2f} s")
    texts = [row["text"] for row in unseen[:200]]
    show("small query, Python", median_ms(Library(library).query, [COUNT] * 50))
    show("classify one text, Python", median_ms(Library(library).classify_text, texts))
    with served(library) as client:
        show("small query, HTTP", post_ms(client, "/sparql", "application/sparql-query", [COUNT] * 50))
        bodies = [json.dumps({"text": text}) for text in texts]
        show("classify one text, HTTP", post_ms(client, "/api/classify", "application/json", bodies))
        show("home page", median_ms(client.get, ["/"] * 20))
    show("add one item", command("add", write_jsonl(folder / "one.jsonl", unseen[:1])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    arguments = parser.parse_args()
    everything = [row for row in read_jsonl(arguments.items) if row.get("text")]
    for part, peer in ((everything[::10], None), (everything, arguments.bertopic)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(part, Path(scratch), peer)
