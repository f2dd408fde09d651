"""Edge F1 of `taxonomy --terms`, and what each source of evidence adds to it.

Usage: uv run [--extra semantic] python benchmarks/term_lists.py FOLDER
FOLDER holds SemEval-2016 Task 13's lists: NAME.terms.tsv.gz and NAME.edges.tsv.gz, each with a header.
Without a source, the others' weights are learned anew. The terms that it proposes stay candidates.
"""

import gzip
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from train_list_weights import embed_once, solved_lists, train

from loregraph.taxonomy.lists.candidates import find_candidates
from loregraph.taxonomy.lists.clues import Clues, Source
from loregraph.taxonomy.lists.organiser import edges_of
from loregraph.taxonomy.lists.weighing import learned_weights, model_name
from loregraph.text import embeddings

BANDS = ((0, 0.3), (0.3, 0.7), (0.7, 1.01))


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [tuple(line.rstrip("\n").lower().split("\t")) for line in file][1:]


class TermList:
    def __init__(self, path, semantic):
        self.name = path.name.partition(".")[0]
        root = self.name.partition("_")[0]
        self.terms = [root, *sorted({term for (term,) in rows(path)} - {root})]
        self.gold = set(rows(path.with_name(f"{self.name}.edges.tsv.gz")))
        self.candidates = find_candidates(self.terms, "en", embed_once if semantic else None, Clues())

    def judged(self, weights):
        edges = edges_of(self.terms, self.candidates, weights, 0)
        return [(edge.confidence, (edge.child, edge.parent) in self.gold) for edge in edges]

    def f1(self, weights):
        judged = self.judged(weights)
        return 2 * sum(is_right for _, is_right in judged) / (len(judged) + len(self.gold))


def report(folder, semantic):
    lists = [TermList(path, semantic) for path in sorted(folder.glob("*.terms.tsv.gz"))]
    shipped, examples = learned_weights(model_name(True, semantic)), solved_lists(True, semantic)

    def show(title, weights):
        scores = [terms.f1(weights) for terms in lists]
        print(f"| {title} |", *(f"{score:.3f} |" for score in (*scores, sum(scores) / len(scores))), flush=True)

    print(f"\n| {'With' if semantic else 'Without'} the extra |", *(f"{terms.name} |" for terms in lists), "mean |")
    print("|---" * (len(lists) + 2) + "|")
    show("all evidence", shipped)
    used = {source for source, _ in shipped[-1]} - {Source.TOP}
    for source in filter(used.__contains__, Source):
        show(f"without {source}", train(examples, [source]))
    print()
    judged = [edge for terms in lists for edge in terms.judged(shipped)]
    for low, high in BANDS:
        band = [is_right for confidence, is_right in judged if low <= confidence < high]
        print(f"Confidence from {low}: {sum(band)} of {len(band)} edges are gold ones.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for semantic in (False, True)[: 1 + embeddings.is_installed()]:
        report(Path(sys.argv[1]), semantic)
