"""Gives each candidate its probability of being the parent, by a conditional logit in rounds."""

import tomllib
from functools import cache

import numpy as np

from loregraph.knowledge import knowledge_path
from loregraph.taxonomy.lists.candidates import ROOT, Candidates
from loregraph.taxonomy.lists.clues import REVERSED, Feature, Source
from loregraph.text.matrices import strongest
from loregraph.text.tokens import Array

Weights = dict[Feature, float]
Features = dict[Feature, Array]

WEIGHTS_FILE = "ontology/wordnet/list-weights.toml"
_REVISIONS = 2


def model_name(with_wordnet: bool, with_embeddings: bool) -> str:
    return ("english" if with_wordnet else "other") + "-semantic" * with_embeddings


@cache
def learned_weights(model: str) -> list[Weights]:
    """For the first round, and for the later ones."""
    rounds = tomllib.loads(knowledge_path(WEIGHTS_FILE).read_text("utf-8"))[model]
    return [{(Source(source), name): own[name] for source, own in table.items() for name in own} for table in rounds]


def weigh(candidates: Candidates, rounds: list[Weights]) -> tuple[Array, Features]:
    """The last round's probabilities, and the features that they rest on."""
    alone, in_context = rounds
    chances = probabilities(candidates, candidates.features, alone)
    for _ in range(_REVISIONS):
        features = with_context(candidates, chances)
        chances = probabilities(candidates, features, in_context)
    return chances, features


def probabilities(candidates: Candidates, features: Features, weights: Weights) -> Array:
    scores = np.zeros(len(candidates.children))
    for feature, weight in weights.items():
        scores += weight * features.get(feature, 0)
    odds = np.exp(scores - candidates.best_of_child(scores))
    return np.asarray(odds / candidates.sum_of_child(odds))


def with_context(candidates: Candidates, so_far: Array) -> Features:
    """Adds what the round before made of the other terms."""
    parents, below_root = candidates.parents, candidates.parents != ROOT
    likely = strongest(candidates.matrix(so_far * (so_far > 0.02)), 3)
    other_children = np.bincount(parents, so_far, candidates.size)[parents] - so_far
    features = {
        (Source.NEIGHBOURS, "other children"): np.log(other_children.clip(0, 10) + 0.1) * below_root,
        (Source.NEIGHBOURS, REVERSED): candidates.cells(likely.T.tocsr()),
    }
    for source, neighbours in candidates.neighbours.items():
        votes = candidates.cells(neighbours.power(2) @ likely)
        features[Source.NEIGHBOURS, f"by {source}"] = np.sqrt(votes / (candidates.sum_of_child(votes) + 0.05))
    return candidates.features | features
