"""From a list of terms to a tree."""

from collections.abc import Sequence

import numpy as np

from loregraph.taxonomy.lists.candidates import ROOT, Candidates, Embed, find_candidates
from loregraph.taxonomy.lists.clues import Clues, Source
from loregraph.taxonomy.lists.weighing import Features, Weights, learned_weights, model_name, weigh
from loregraph.taxonomy.scheme import Edge
from loregraph.text.languages import ENGLISH
from loregraph.text.tokens import Array

LIBRARY_CLUE = "library"
# Set by hand, since WordNet's lists come with no library. What a person's vocabulary states outweighs everything.
_LIBRARY_WEIGHTS: Weights = {
    (Source.VOCABULARY, LIBRARY_CLUE): 30,
    (Source.LEARNED, LIBRARY_CLUE): 2,
    (Source.SUBSUMPTION, LIBRARY_CLUE): 4,
}
_CIRCUMSTANTIAL = (Source.SIMILARITY, Source.EMBEDDING, Source.GENERALITY, Source.NEIGHBOURS, Source.TOP)
_WORTH_NAMING = 0.2
"""In log odds."""


def organise(
    names: Sequence[str], language: str, embed: Embed | None, known: Clues, min_confidence: float
) -> list[Edge]:
    """An edge for each name but the first, which is the root's, or empty. `known` has a library's clues."""
    if len(names) < 2:
        return []
    candidates = find_candidates(names, language, embed, known)
    rounds = learned_weights(model_name(language == ENGLISH, embed is not None))
    return edges_of(names, candidates, [weights | _LIBRARY_WEIGHTS for weights in rounds], min_confidence)


def edges_of(names: Sequence[str], candidates: Candidates, rounds: list[Weights], min_confidence: float) -> list[Edge]:
    chances, features = weigh(candidates, rounds)
    chosen = _spanning_tree(candidates, chances, min_confidence)
    return [
        Edge(names[candidates.children[pair]], names[candidates.parents[pair]], bases, round(float(chances[pair]), 3))
        for pair, bases in zip(chosen, _bases(candidates, features, rounds[-1], chosen), strict=True)
    ]


def _spanning_tree(candidates: Candidates, chances: Array, min_confidence: float) -> list[int]:
    """Each child's pair. The likeliest are taken first, unless they close a cycle; the root never does."""
    towards_top = list(range(candidates.size))

    def top_of(term: int) -> int:
        while towards_top[term] != term:
            towards_top[term] = towards_top[towards_top[term]]
            term = towards_top[term]
        return term

    allowed = np.flatnonzero((chances >= min_confidence) | (candidates.parents == ROOT))
    pairs = allowed[np.argsort(-chances[allowed], kind="stable")]
    chosen: dict[int, int] = {}
    children, parents = candidates.children[pairs].tolist(), candidates.parents[pairs].tolist()
    for pair, child, parent in zip(pairs.tolist(), children, parents, strict=True):
        if child not in chosen and top_of(parent) != child:
            chosen[child], towards_top[child] = pair, parent
    return [chosen[child] for child in sorted(chosen)]


def _bases(candidates: Candidates, features: Features, weights: Weights, chosen: list[int]) -> list[list[str]]:
    """The sources that favour each pair over the child's other candidates: stated links first, then the strongest."""
    sources = list(dict.fromkeys(source for source, _ in weights))
    gains = np.zeros((len(chosen), len(sources)))
    rivals = candidates.sum_of_child(np.ones(len(candidates.children)))[chosen]
    for (source, name), weight in weights.items():
        if weight > 0 and (values := features.get((source, name))) is not None:
            usual = candidates.sum_of_child(values)[chosen] / rivals if source in _CIRCUMSTANTIAL else 0
            gains[:, sources.index(source)] += weight * (values[chosen] - usual)
    bases = []
    for row in gains.tolist():
        ranked = sorted((at in _CIRCUMSTANTIAL, -gain, at) for at, gain in zip(sources, row, strict=True))
        named = [source.value for _, loss, source in ranked if -loss > _WORTH_NAMING]
        bases.append(named or [min(ranked, key=lambda entry: entry[1])[2].value])
    return bases
