"""Carries the topics of one build over to the next, so that labels keep their ids and places."""

from collections import Counter

import numpy as np

from loregraph.taxonomy import topics
from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.disciplines import names_disciplines
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.outline import regather
from loregraph.taxonomy.placement import place
from loregraph.taxonomy.proposal import Learned
from loregraph.taxonomy.scheme import Scheme
from loregraph.taxonomy.top_topics import leaf_size
from loregraph.taxonomy.topics import Topic
from loregraph.text.grammar import grammar
from loregraph.text.lexical_kinds import fields_of_study
from loregraph.text.phrases import find
from loregraph.text.tokens import Array

_LEAST_KNOWN = 0.6
"""With fewer documents in common, the former taxonomy was of another collection."""
_MOSTLY_NEW = 0.7
_OVERGROWN = 2.5


def still_holds(former: Learned, collection: Collection, settings: TaxonomySettings) -> bool:
    known = np.count_nonzero(find(former.fingerprints, collection.fingerprints) >= 0)
    largest = max(len(former.fingerprints), len(collection.fingerprints))
    return former.settings == settings.model_dump_json() and bool(known >= _LEAST_KNOWN * largest)


def continue_topics(former: Learned, fresh: Topic, collection: Collection, settings: TaxonomySettings) -> Topic:
    """The former tree with the new documents in it. Clusters of the `fresh` tree that are mostly new are added."""
    known = find(former.fingerprints, collection.fingerprints)
    seeds, is_new = np.where(known >= 0, former.seeds[known], -1), known < 0
    room = settings.most_top_topics - len({path[0] for path in former.scheme.paths()})
    newcomers = _new_subjects(fresh, is_new, room)
    for _, topic in newcomers:
        seeds[topic.members], is_new[topic.members] = -1, False
    root = _former_tree(former.scheme, seeds, collection)
    paths = [path for path in root.paths() if not path[-1].children]
    if is_new.any() and paths:
        vectors, size = collection.use.vectors, leaf_size(settings, len(fresh.members))
        placed = np.where(is_new, place(vectors, topics.placement_weights(paths, vectors).T.tocsr())[0], -1)
        for at, path in enumerate(paths):
            leaf = path[-1]
            leaf.members = np.union1d(leaf.members, np.flatnonzero(placed == at))
            if len(leaf.members) > _OVERGROWN * size and (placed == at).any():
                topics.subdivide(leaf, collection.points, size, settings.depth - len(path))
        regather(root)
    names = {label.name.casefold() for label in former.scheme.labels if label.is_topic}
    for above, topic in newcomers:
        if topic.name.casefold() in names:
            topic.name, topic.sense = "", None
        parent = (
            root if above is fresh else max(root.children, key=lambda top: np.isin(top.members, above.members).sum())
        )
        if not parent.children:
            parent.children = [Topic(parent.members, stays_unnamed=True)]
        parent.children.append(topic)
    regather(root)
    return root


def _new_subjects(above: Topic, is_new: Array, room: int) -> list[tuple[Topic, Topic]]:
    """Each with its parent. There is `room` for so many at this level."""
    found = []
    for topic in above.children:
        if is_new[topic.members].mean() >= _MOSTLY_NEW and len(topic.members) > 2 and room > 0:
            found.append((above, topic))
            room -= 1
        else:
            found += _new_subjects(topic, is_new, len(is_new))
    return found


def _former_tree(scheme: Scheme, seeds: Array, collection: Collection) -> Topic:
    nobody = np.empty(0, int)
    root, labels, paths = Topic(nobody), {label.id: label for label in scheme.labels}, scheme.paths()
    rows_within = Counter(id for path in paths for id in path)
    remainder = grammar(collection.vocabulary.language).miscellaneous
    made: dict[str, Topic] = {}
    for row, path in enumerate(paths):
        parent = root
        for id in path:
            if id not in made:
                label = labels[id]
                terms = [collection.term_of_id[id]] if id in collection.term_of_id else []
                is_field = not terms or label.sense in fields_of_study()
                made[id] = Topic(nobody, name=label.name, id=id, sense=label.sense, terms=terms, is_field=is_field)
                if not (label.name == remainder or names_disciplines(label.name) or collection.has_words(label.name)):
                    made[id] = Topic(nobody)
                parent.children.append(made[id])
            parent = made[id]
        if rows_within[path[-1]] > 1:
            parent.children.append(parent := Topic(nobody, stays_unnamed=True))
        parent.members = np.flatnonzero(seeds == row)
    regather(root)
    return root
