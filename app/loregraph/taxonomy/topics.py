"""Nested topics: Ward clustering of the documents' latent vectors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array

from loregraph.text.matrices import ones_at, strongest, unit, unit_rows
from loregraph.text.tokens import Array

# Clustering is quadratic, so it sees a sample; the other documents join the nearest cluster.
_LARGEST_SAMPLE = 3000
_NEIGHBOURS = 10
_MOST_SUBTOPICS = 12
_TERMS_PER_RULE = 400
_SEPARATE = 0.65


@dataclass(eq=False)
class Topic:
    members: Array
    children: list["Topic"] = field(default_factory=list)
    name: str = ""
    id: str = ""
    sense: str | None = None
    """The WordNet discipline that it is named after."""
    terms: list[int] = field(default_factory=list)
    """The one or two that it is named after."""
    stays_unnamed: bool = False
    is_field: bool = False
    """Whether its name is a field of study, which its documents need not mention."""

    def paths(self) -> Iterator[list["Topic"]]:
        """The way down to each topic below this one, parents first."""
        for child in self.children:
            yield [child]
            yield from ([child, *path] for path in child.paths())


def embed(vectors: csr_array) -> tuple[Array, Array]:
    """Documents and terms in one latent space, as rows of length 1."""
    from sklearn.utils.extmath import randomized_svd

    sample = vectors[_sample(vectors.shape[0], 4 * _LARGEST_SAMPLE)]
    shared = np.flatnonzero(np.bincount(sample.indices, minlength=vectors.shape[1]) > 1)
    if len(shared) < 2:
        shared = np.arange(vectors.shape[1])
    size = min(max(round(2.5 * math.sqrt(sample.shape[0])), 2), 120, len(shared), sample.shape[0])
    _, _, axes = randomized_svd(sample[:, shared], size, n_iter=4, random_state=0)
    documents = unit(vectors[:, shared] @ axes.T)
    return documents, unit(vectors.T @ (documents - documents.mean(axis=0)))


def _sample(size: int, most: int) -> Array:
    return np.arange(size) if size <= most else np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def top_clusters(points: Array, members: Array, most: int) -> list[Array]:
    """Cuts Ward's tree where the graph of nearest neighbours falls apart best (by modularity)."""
    sample = points[members[_sample(len(members), _LARGEST_SAMPLE)]]
    if len(sample) < 4:
        return [members]
    similarity = sample @ sample.T
    np.fill_diagonal(similarity, -np.inf)
    count = min(_NEIGHBOURS, max(len(sample) // 8, 1))
    neighbours = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    tree = ward(sample)

    def modularity(labels: Array) -> float:
        # At half the usual resolution, which favours broad subjects.
        inside = (labels[neighbours] == labels[:, None]).mean()
        return float(inside - 0.5 * ((np.bincount(labels) / len(labels)) ** 2).sum())

    cuts = [fcluster(tree, k, "maxclust") for k in range(2, min(most, len(sample) // 2) + 1)]
    return _settle(points[members], members, sample, max(cuts, key=modularity))


def subdivide(topic: Topic, points: Array, leaf: float, levels: int) -> None:
    leaves = len(topic.members) / leaf
    if levels == 0 or leaves < 1.75:
        return
    levels_needed = min(levels, math.ceil(math.log(leaves) / math.log(_MOST_SUBTOPICS)))
    count = min(max(round(leaves ** (1 / levels_needed)), 2), 2 * _MOST_SUBTOPICS)
    # What all the members share says nothing about how they differ.
    local = unit(points[topic.members] - 0.5 * points[topic.members].mean(axis=0))
    sample = local[_sample(len(local), _LARGEST_SAMPLE)]
    clusters = _settle(local, topic.members, sample, fcluster(ward(sample), count, "maxclust"))
    if len(clusters) > 1:
        topic.children = [Topic(members) for members in clusters]
        for child in topic.children:
            subdivide(child, points, leaf, levels_needed - 1)


def _settle(own: Array, members: Array, sample: Array, labels: Array) -> list[Array]:
    """A few rounds of k-means from Ward's clusters, which also place the members outside the sample."""
    for _ in range(4):
        found, sizes = np.unique(labels, return_counts=True)
        kept = found[sizes >= min(2, sizes.max())]
        centres = unit(np.array([sample[labels == label].mean(axis=0) for label in kept]))
        sample, labels = own, (own @ centres.T).argmax(axis=1)
    clusters = [members[labels == label] for label in np.unique(labels)]
    return sorted(clusters, key=len, reverse=True)


def are_separate(tops: list[Topic], vectors: csr_array) -> bool:
    """Whether they are subjects with vocabularies of their own, in which one word may mean different things."""
    if 2 * sum(top.is_field and len(top.members) for top in tops) > vectors.shape[0]:
        return True
    uses = (membership(tops, vectors.shape[0]) @ vectors).toarray()[
        :, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 2
    ]
    by_chance = max(len(top.members) for top in tops) / vectors.shape[0]
    return bool(uses.max(axis=0).sum() >= (by_chance + _SEPARATE * (1 - by_chance)) * uses.sum())


def membership(topics: list[Topic], document_count: int) -> csr_array:
    """Topics by documents."""
    return ones_at([topic.members for topic in topics], document_count)


def placement_weights(paths: list[list[Topic]], vectors: csr_array) -> csr_array:
    """Leaves by terms: each leaf's centroid, drawn towards its top topic's, so that a stray word misleads less."""
    leaves, tops = ([path[at] for path in paths] for at in (-1, 0))
    own, broad = (unit_rows(membership(topics, vectors.shape[0]) @ vectors) for topics in (leaves, tops))
    weights = own + 0.5 * strongest(broad, 2 * _TERMS_PER_RULE)
    weights.sort_indices()
    return unit_rows(strongest(weights, _TERMS_PER_RULE))
