"""The named tree of topics, and the weights that place any document in it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy import topics
from loregraph.taxonomy.disciplines import Discipline, Disciplines
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.placement import place
from loregraph.taxonomy.topics import Topic
from loregraph.text.tokens import Array


@dataclass
class Outline:
    root: Topic
    leaves: list[Topic]
    weights: csr_array
    """Leaves by terms."""
    typical: Array
    """For each leaf, the median cosine of its documents."""


def learn_outline(
    vectors: csr_array, points: Array, namer: TopicNamer, disciplines: Disciplines | None, most_top: int, depth: int
) -> Outline:
    root = Topic(np.flatnonzero(np.diff(vectors.indptr)))
    root.children = [Topic(members) for members in topics.top_clusters(points, root.members, most_top)]
    if disciplines:
        _name_by_discipline(root, disciplines, vectors, namer)
    for top in root.children:
        topics.subdivide(top, points, topics.leaf_size(len(root.members)), depth - 1)

    # From here on a topic's members are those that its rule gives it, as it would a new document.
    paths = [path for path in root.paths() if not path[-1].children]
    weights = topics.placement_weights(paths, vectors)
    placed, cosines = place(vectors, weights.T.tocsr())
    for at, path in enumerate(paths):
        path[-1].members = np.flatnonzero(placed == at)
    _regather(root)
    for path in sorted(root.paths(), key=len):
        if not path[-1].name:
            namer.name(path[-1], is_top=len(path) == 1)
    holder = {leaf: leaf for leaf in (path[-1] for path in paths)}
    _dissolve_unnamed(root, holder)

    used = [at for at, path in enumerate(paths) if len(path[-1].members) and holder[path[-1]] is not root]
    typical = np.array([np.median(cosines[paths[at][-1].members]) for at in used], np.float32)
    return Outline(root, [holder[paths[at][-1]] for at in used], weights[used], typical)


def _name_by_discipline(root: Topic, disciplines: Disciplines, vectors: csr_array, namer: TopicNamer) -> None:
    """Clusters of one discipline become one topic, unless the collection is mostly about that discipline."""
    found = disciplines.of_clusters(topics.membership(root.children, vectors.shape[0]) @ vectors)
    groups: dict[Discipline, list[int]] = {}
    for at, names in enumerate(found):
        if names:
            groups.setdefault(names[0], []).append(at)
    tops = [top for top, names in zip(root.children, found, strict=True) if not names]
    if sum(len(top.members) for top in tops) > len(root.members) / 2:
        return  # not a collection that is divided by discipline, so the few matches are likely to be accidents
    leading = set(groups)
    for discipline, group in groups.items():
        members = np.sort(np.concatenate([root.children[at].members for at in group]))
        namer.reserve(discipline.name)
        if len(group) > 1 and len(members) > 0.7 * len(root.members):
            tops += [root.children[at] for at in group]
        elif len(group) == 1 and (second := [name for name in found[group[0]] if name not in leading]):
            namer.reserve(second[0].name)
            tops.append(Topic(members, name=f"{discipline.name} and {second[0].name.lower()}"))
        else:
            tops.append(Topic(members, name=discipline.name, sense=discipline.sense))
    root.children = sorted(tops, key=lambda top: len(top.members), reverse=True)


def _regather(topic: Topic) -> None:
    if topic.children:
        for child in topic.children:
            _regather(child)
        topic.members = np.sort(np.concatenate([child.members for child in topic.children]))
        topic.children = [child for child in topic.children if len(child.members)]


def _dissolve_unnamed(topic: Topic, holder: dict[Topic, Topic]) -> None:
    """A topic without a name hands its subtopics and documents to its parent."""
    kept = []
    for child in topic.children:
        _dissolve_unnamed(child, holder)
        kept += [child] if child.name else child.children
        if not child.name:
            holder |= {leaf: topic for leaf, held_by in holder.items() if held_by is child}
    topic.children = kept
