"""Clusters the documents into a tree, and chooses a top level whose topics can be named."""

import numpy as np
from scipy.sparse import csr_array

from loregraph.taxonomy import topics
from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.disciplines import Discipline, Disciplines
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.topics import Topic

_LEAST_APTNESS = 0.5


def cluster_topics(collection: Collection, settings: TaxonomySettings, namer: TopicNamer) -> Topic:
    """A tree in which only the disciplines have names yet."""
    vectors, points = collection.use.vectors, collection.points
    root = Topic(np.flatnonzero(np.diff(vectors.indptr)))
    most = max(settings.most_top_topics - (len(root.members) < len(points)), 2)  # a place for those with no term
    root.children = [Topic(members) for members in topics.top_clusters(points, root.members, most)]
    if collection.is_english:
        _name_by_discipline(root, Disciplines(collection.vocabulary.keys, collection.senses), vectors)
    if not topics.are_separate(root.children, vectors):
        _split_ill_named(root, collection, namer, settings)
    _join_namesakes(root, namer)
    for top in root.children:
        topics.subdivide(top, points, leaf_size(settings, len(root.members)), settings.depth - 1)
    return root


def leaf_size(settings: TaxonomySettings, document_count: int) -> float:
    return settings.items_per_topic or max(4, min(7, document_count / 15), document_count**0.5 / 4.5)


def _name_by_discipline(root: Topic, disciplines: Disciplines, vectors: csr_array) -> None:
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
        if len(group) > 1 and len(members) > 0.7 * len(root.members):
            tops += [root.children[at] for at in group]
        elif len(group) == 1 and (second := [name for name in found[group[0]] if name not in leading]):
            leading.add(second[0])
            tops.append(Topic(members, name=f"{discipline.name} and {second[0].name.lower()}", is_field=True))
        else:
            tops.append(Topic(members, name=discipline.name, sense=discipline.sense, is_field=True))
    root.children = sorted(tops, key=lambda top: len(top.members), reverse=True)


def _split_ill_named(root: Topic, collection: Collection, namer: TopicNamer, settings: TaxonomySettings) -> None:
    """Within one subject, broad clusters are seldom about anything that has a name. Their parts may be."""
    least = 3 * leaf_size(settings, len(root.members))
    ill_served: dict[Topic, float] = {}
    while len(root.children) < settings.most_top_topics - 1:
        for top in root.children:
            if top not in ill_served:
                ill_served[top] = len(top.members) * (_LEAST_APTNESS - namer.aptness(top)) * (len(top.members) >= least)
        worst = max(root.children, key=ill_served.__getitem__)
        if ill_served[worst] <= 0:
            break
        topics.subdivide(worst, collection.points, len(worst.members) / 2, 1)
        if all(len(part.members) >= least / 3 for part in worst.children) and worst.children:
            root.children = [top for top in root.children if top is not worst] + worst.children
        worst.children, ill_served[worst] = [], 0
    root.children.sort(key=lambda top: -len(top.members))


def _join_namesakes(root: Topic, namer: TopicNamer) -> None:
    """Clusters that would get the same name, such as those on "bikes" and on "bicycles", are one topic."""
    tops: dict[object, Topic] = {}
    for top in root.children:
        term = None if top.name else namer.best_term(top)
        if (first := tops.setdefault(top if term is None else term, top)) is not top:
            first.members = np.union1d(first.members, top.members)
    if len(tops) > 1:
        root.children = list(tops.values())
