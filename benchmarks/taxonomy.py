"""What each source of evidence, and the learned metric, add to the taxonomy; and its time beside BERTopic's.

Usage: uv run python benchmarks/taxonomy.py ITEMS.jsonl [--judged EDGES.tsv] [--bertopic PYTHON]
EDGES.tsv has rows that open with child, parent, and "keep" or "drop". PYTHON is that of an environment with BERTopic.
"""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from main_job import BERTOPIC
from measure import LOREGRAPH, read_jsonl, run, show, write_jsonl
from sklearn.metrics import roc_auc_score

from loregraph import Library
from loregraph.taxonomy import metric
from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.groups import metric_from
from loregraph.taxonomy.kinds import KindFinder
from loregraph.taxonomy.learner import choose_concepts
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.pair_features import NAMES, PairFeatures
from loregraph.text.tokens import Document, tokenise
from loregraph.text.vocabulary import learn_vocabulary

DEFAULTS = TaxonomySettings()


def edges_with(settings: str, items: Path) -> set[tuple[str, str]]:
    """Those that are more than a place under a topic."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "loregraph.toml").write_text(f"[taxonomy]\n{settings}")
        library = Library(folder)
        library.build(items, only=["taxonomy"])
        return {(row["childName"], row["parentName"]) for row in library.select("edges") if row["evidence"] != "topic"}


def ablate(items: Path, judged: dict[tuple[str, str], bool]) -> None:
    everything = edges_with("", items)
    show("edges between concepts", len(everything))
    without = {
        name: f"evidence = {json.dumps([s for s in DEFAULTS.evidence if s != name])}" for name in DEFAULTS.evidence
    }
    added = edges_with(f"evidence = {json.dumps([*DEFAULTS.evidence, 'subsumption'])}", items)
    show("with subsumption", f"{len(everything - added)} lost, {len(added - everything)} gained")
    for name, settings in (without | {"the learned metric": "learn_metric = false"}).items():
        left = edges_with(settings, items)
        verdicts = [judged[edge] for edge in everything - left if edge in judged]
        counts = f"{len(everything - left)} lost, {len(left - everything)} gained"
        show(f"without {name}", f"{counts}; of {len(verdicts)} lost ones judged, {sum(verdicts)} were to keep")


def compare_metrics(rows: list[dict]) -> None:
    """How well each tells siblings from other concepts of their subject, in families that it was not trained on."""
    tokens = tokenise([Document(row.get("title", ""), row.get("text", "")) for row in rows])
    vocabulary, use = learn_vocabulary(tokens, "en", 2, 100)
    ids = {term: str(term) for term in np.flatnonzero(vocabulary.indexed).tolist()}
    concepts = choose_concepts(Collection(vocabulary, tokens, use, [], ids, str.__add__), DEFAULTS, Decisions(), None)
    parent_of = {edge.child: edge.parent for edge in reversed(KindFinder(concepts).edges(["head noun", "pattern"], 1))}
    by_parent = defaultdict(list)
    for child, parent in parent_of.items():
        by_parent[parent].append(concepts.number[child])
    families, features = [family for family in by_parent.values() if len(family) > 1], PairFeatures(concepts)
    owners = np.array([at for at, family in enumerate(families[1::2]) for _ in family])
    pairs, among = np.triu_indices(len(owners), 1), features.among(np.concatenate(families[1::2]))
    is_near = among[pairs][:, NAMES.index("documents")] < 0.9
    apart, tested = (owners[pairs[0]] != owners[pairs[1]])[is_near], among[pairs][is_near]
    for name, matrix in (
        ("plain", metric.plain_metric(len(NAMES))),
        ("learned", metric_from(features, families[::2], {})),
    ):
        show(f"held-out AUC, {name} metric", f"{roc_auc_score(apart, metric.distances(tested, matrix)):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path)
    parser.add_argument("--judged", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    arguments = parser.parse_args()
    records = read_jsonl(arguments.items)
    lines = arguments.judged.read_text("utf-8").splitlines() if arguments.judged else []
    with tempfile.TemporaryDirectory() as scratch:
        file = write_jsonl(Path(scratch, "items.jsonl"), records, "thread", "subject")
        show(
            "build --only taxonomy",
            run(LOREGRAPH, "build", file, "--only", "taxonomy", "--library", Path(scratch, "l")),
        )
        if arguments.bertopic:
            show("BERTopic, topics alone", run(arguments.bertopic, "-c", BERTOPIC, file))
        ablate(file, {(row[0], row[1]): row[2] == "keep" for row in csv.reader(lines, delimiter="\t")})
    compare_metrics(records)
