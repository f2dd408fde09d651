"""Learn the weights with which `taxonomy --terms` combines its evidence, into ontology/wordnet/list-weights.toml.

Usage: uv run --extra semantic python scripts/train_list_weights.py

The examples are branches of WordNet, altered to look like people's lists: many terms are hidden from WordNet,
and some are coined. The subjects of the usual benchmarks are left out.
"""

import random
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from loregraph.taxonomy.lists.candidates import ROOT, Candidates, find_candidates
from loregraph.taxonomy.lists.clues import REVERSED, Clues, Source
from loregraph.taxonomy.lists.weighing import WEIGHTS_FILE, Features, Weights, model_name, probabilities, with_context
from loregraph.text.embeddings import embedder
from loregraph.text.languages import ENGLISH
from loregraph.text.tokens import Array
from loregraph.text.wordnet import wordnet

ENTITY, EQUIPMENT = "00001740", "03294048"
HELD_OUT = {9, 13, 17, 19, 27}
"""Lexicographer files: cognition (with the sciences), food, natural objects, phenomena and substances."""
SMALLEST, LARGEST, LISTS_PER_FILE = 40, 500, 12
FLATTEST = 0.2
"""A branch with more of its synsets right under its top is an enumeration, such as the state capitals."""
SAMPLES = 3
"""Of each branch."""
PENALTY = 1e-3
AGAINST = (REVERSED, "sibling", "longer form")
"""Features that may only count against a parent. The others may only count for it, lest WordNet's quirks be learned."""
UNKNOWN_LANGUAGE = "und"


class Example(NamedTuple):
    names: list[str]
    parents: list[int]
    unknown: set[int]


Solved = tuple[Candidates, Array]
"""With each term's true parent."""


def is_held_out(synset: str) -> bool:
    lineage = {synset, *wordnet().ancestors(synset)}
    return wordnet().synset(synset).lexicographer_file in HELD_OUT or EQUIPMENT in lineage


@cache
def branch(top: str) -> dict[str, str]:
    """Each synset under one, as a kind, a part or a topic, with its parent. Parents come first."""
    parents: dict[str, str] = {}
    level = [top]
    while level and len(parents) <= LARGEST:
        found = {below: at for at in level for below in wordnet().below(at) if below not in parents and below != top}
        level = [below for below in found if not is_held_out(below)]
        for below in level:
            parents[below] = next((at for at in wordnet().synset(below).hypernyms if at in parents), found[below])
    return parents


def branches(top: str) -> Iterator[str]:
    parents = branch(top)
    if len(parents) > LARGEST:
        for kind in wordnet().below(top):
            if top in wordnet().synset(kind).hypernyms:
                yield from branches(kind)
    elif len(parents) >= SMALLEST and list(parents.values()).count(top) < FLATTEST * len(parents):
        yield top


def sampled(top: str, chance: random.Random) -> Example:
    """People's lists have more compounds than WordNet, and WordNet knows more of their broad terms than narrow."""
    above = branch(top)
    inner, position = set(above.values()), {top: ROOT}
    names, parents, unknown = example = Example([wordnet().synset(top).name.lower()], [ROOT], set())
    for synset, parent in above.items():
        words, is_inner = wordnet().synset(synset).words, synset in inner
        name = (words[0] if is_inner else max(words, key=lambda word: " " in word)).lower()
        if name in names or chance.random() < (0.15 if " " in name or is_inner else 0.5):
            position[synset] = position[parent]
            continue
        if chance.random() < (0.9 if " " in name else 0.5) * (0.4 if is_inner else 1):
            unknown.add(len(names))
        position[synset] = len(names)
        names.append(name)
        parents.append(position[parent])
    return example


def coin(example: Example, chance: random.Random) -> None:
    """Words some terms as people do: "oak tree", "herbs and spices", "wild mammal". Adds compounds too."""
    names, parents, unknown = example
    heads = [name.split()[-1] for name in names]
    for term in range(1, len(names)):
        if " " not in names[term] and chance.random() < 0.25:
            names[term] += " " + heads[chance.choice([parents[term], parents[parents[term]]])]
            unknown.add(term)
    leaves = [term for term in range(1, len(names)) if term not in parents]
    words = [word for name in names for word in name.split()[:-1] or [name]]
    for term in chance.sample(leaves, len(leaves) // 10):
        sibling = chance.choice([leaf for leaf in leaves if parents[leaf] == parents[term]])
        names[term] += f" and {names[sibling].split()[0]}"
    for term in sorted(set(parents) - {ROOT}):
        if " " not in (name := names[term]) and chance.random() < 0.2:
            word = chance.choice(words)
            names[term] = chance.choice([f"{word} {name}", f"{name} and {word}", f"{name} group"])
            unknown.add(term)
    for _ in range(len(names) // 5):
        head = chance.choice([chance.choice(parents), chance.randrange(len(parents))])
        if head != ROOT and (name := f"{chance.choice(words)} {names[head]}") not in names:
            unknown.add(len(names))
            names.append(name)
            parents.append(head)


@cache
def examples() -> list[Example]:
    chance, taken, found = random.Random(0), Counter[int](), []
    tops = sorted(top for top in set(branches(ENTITY)) if not is_held_out(top))
    for top in chance.sample(tops, len(tops)):
        taken[file := wordnet().synset(top).lexicographer_file] += 1
        for _ in range(SAMPLES if taken[file] <= LISTS_PER_FILE else 0):
            found.append(sampled(top, chance))
            coin(found[-1], chance)
    return found


_embedded: dict[str, Array] = {}


def embed_once(texts: Sequence[str]) -> Array:
    new = [text for text in texts if text not in _embedded]
    _embedded.update(zip(new, embedder().embed(new), strict=True))
    return np.array([_embedded[text] for text in texts]).reshape(-1, embedder().dimensions)


def solved_lists(with_wordnet: bool, with_embeddings: bool) -> list[Solved]:
    language, embed = ENGLISH if with_wordnet else UNKNOWN_LANGUAGE, embed_once if with_embeddings else None
    return [
        (find_candidates(at.names, language, embed, Clues(), at.unknown), np.array(at.parents)) for at in examples()
    ]


def fit(lists: list[Solved], tables: list[Features], without: Container[Source]) -> Weights:
    """Maximises the likelihood of the true parents, of those terms that have theirs among the candidates."""
    names = sorted({feature for table in tables for feature in table if feature[0] not in without})
    blocks, answers, sizes = [], [], []
    for (candidates, parents), table in zip(lists, tables, strict=True):
        is_right = candidates.parents == parents[candidates.children]
        kept = candidates.sum_of_child(is_right.astype(int)) > 0
        blocks.append(np.array([table.get(name, np.zeros(len(kept))) for name in names], np.float32).T[kept])
        answers.append(is_right[kept])
        sizes += np.unique(candidates.children[kept], return_counts=True)[1].tolist()
    values, is_right, starts = np.vstack(blocks), np.concatenate(answers), np.cumsum([0, *sizes[:-1]])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(values @ weights.astype(np.float32), dtype=np.float64)
        shares = odds / np.add.reduceat(odds, starts).repeat(sizes)
        slope = (shares - is_right).astype(np.float32) @ values / len(sizes) + 2 * PENALTY * weights
        return -np.log(shares[is_right]).mean() + PENALTY * weights @ weights, slope

    bounds = [(-10, 0) if name in AGAINST else (0, 10) for _, name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6})
    return {name: weight for name, weight in zip(names, best.x.round(2).tolist(), strict=True) if weight}


def train(lists: list[Solved], without: Container[Source] = ()) -> list[Weights]:
    first = fit(lists, [candidates.features for candidates, _ in lists], without)
    return [first, fit(lists, [with_context(at, probabilities(at, at.features, first)) for at, _ in lists], without)]


if __name__ == "__main__":
    lines = ["# Written by scripts/train_list_weights.py. A model has weights for the first round, and for later ones."]
    for options in ((True, False), (True, True), (False, False), (False, True)):
        for weights in train(solved_lists(*options)):
            lines += ["", f"[[{model_name(*options)}]]"]
            lines += [f'"{source}"."{name}" = {weight}' for (source, name), weight in weights.items()]
    (Path(__file__).resolve().parent.parent / WEIGHTS_FILE).write_text("\n".join(lines) + "\n")
