"""The named tree of topics, and the weights that place any document in it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from loregraph.taxonomy import topics
from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.placement import place
from loregraph.taxonomy.topics import Topic
from loregraph.text.grammar import grammar
from loregraph.text.tokens import Array


@dataclass
class Outline:
    root: Topic
    leaves: list[Topic]
    """For each row of the weights. A cluster that got no name has a row, but its parent stands here."""
    weights: csr_array
    """Leaves by terms."""
    typical: Array
    """For each leaf, the median cosine of its documents."""
    seeds: Array
    """For each document, the row that was learned from it, or -1."""


def settle_outline(root: Topic, collection: Collection, settings: TaxonomySettings, namer: TopicNamer) -> Outline:
    """Gives the tree its weights and the names that it lacks."""
    vectors = collection.use.vectors
    paths = [path for path in root.paths() if not path[-1].children]
    weights, seeded = topics.placement_weights(paths, vectors), [path[-1].members for path in paths]
    # From here on a topic's members are those that its rule gives it, as it would a new document.
    placed, cosines = place(vectors, weights.T.tocsr())
    for at, path in enumerate(paths):
        path[-1].members = np.flatnonzero(placed == at)
    regather(root)
    for path in root.paths():
        for part in (path[-1].name, *path[-1].name.split(" and ")):
            namer.reserve(part)
    for top in root.children:
        if not top.name:
            namer.name(top, None)
    _name_below(root.children, namer, 2 * settings.most_children // 3)
    holder = {path[-1]: path[-1] for path in paths}
    _dissolve_unnamed(root, holder)
    _rehome(root, namer, settings.most_top_topics - 1, holder)
    _nest_kinds(root, namer, settings.depth)

    used = [at for at, path in enumerate(paths) if len(path[-1].members) and holder[path[-1]] is not root]
    seeds = np.full(vectors.shape[0], -1, np.int32)
    for row, at in enumerate(used):
        seeds[seeded[at]] = row
    typical = np.array([np.median(cosines[paths[at][-1].members]) for at in used], np.float32)
    outline = Outline(root, [holder[paths[at][-1]] for at in used], weights[used], typical, seeds)
    if used and len(unplaced := np.flatnonzero(place(vectors, outline.weights.T.tocsr())[0] < 0)):
        name = grammar(collection.vocabulary.language).miscellaneous
        _add_remainder(outline, Topic(unplaced, name=name), settings.most_top_topics)
    return outline


def _rehome(root: Topic, namer: TopicNamer, room: int, holder: dict[Topic, Topic]) -> None:
    """Where a top topic is named after a term, its subtopics must have to do with that term.

    One that does not goes under the top topic that it is a kind of, or to the top, or if small is given up.
    """
    named = [top for top in root.children if top.terms and not top.is_field]
    by_term = {top.terms[0]: top for top in named if len(top.terms) == 1}
    pairs = [(top, child) for top in named for child in top.children if not child.id]
    for top, child in sorted(pairs, key=lambda pair: -len(pair[1].members)):
        kind_of = next(filter(None, map(by_term.get, namer.heads(child.terms))), None)
        if kind_of is top or (kind_of is None and namer.includes(top, child)):
            continue
        top.children.remove(child)
        if kind_of or (len(root.children) < room and len(child.members) >= max(4, len(root.members) / 100)):
            (kind_of or root).children.append(child)
            top.members = np.setdiff1d(top.members, child.members)
            (kind_of or root).members = np.union1d((kind_of or root).members, child.members)
        else:
            within = {child, *(path[-1] for path in child.paths())}
            holder |= {leaf: top for leaf, held_by in holder.items() if held_by in within}
    root.children = [top for top in root.children if len(top.members)]


def _nest_kinds(root: Topic, namer: TopicNamer, depth: int) -> None:
    """A new top topic on "accepted answers" goes under the one on "answers"."""
    by_term = {top.terms[0]: top for top in root.children if len(top.terms) == 1}
    for top in list(root.children):
        broader = next(filter(None, map(by_term.get, namer.heads(top.terms))), None)
        levels = 1 + max(map(len, top.paths()), default=0)
        if broader in root.children and broader and not top.id and levels < depth and len(root.children) > 2:
            root.children.remove(top)
            broader.children.append(top)
            broader.members = np.union1d(broader.members, top.members)


def _add_remainder(outline: Outline, remainder: Topic, most_top: int) -> None:
    """A leaf without terms takes the documents that no other can."""
    tops = outline.root.children
    if namesakes := [path[-1] for path in outline.root.paths() if path[-1].name == remainder.name]:
        remainder = namesakes[0]
    else:
        (tops if len(tops) < most_top else tops[0].children).append(remainder)
    outline.leaves.append(remainder)
    outline.weights = vstack([outline.weights, csr_array((1, outline.weights.shape[1]), dtype=np.float32)], "csr")
    outline.typical = np.append(outline.typical, np.float32(1))


def _name_below(parents: list[Topic], namer: TopicNamer, most_subtopics: int) -> None:
    """A level at a time. A subtopic keeps only those of its own that its name covers, and gives the others up."""
    for parent in parents:
        waiting = [child for child in parent.children if not child.name and (child.children or not child.stays_unnamed)]
        while waiting:
            topic = waiting.pop(0)
            namer.name(topic, parent)
            strays = [child for child in topic.children if not (topic.name and namer.covers(topic, child))]
            if len(topic.children) - len(strays) == 1:
                strays = list(topic.children)
            if strays and len(parent.children) + len(strays) <= most_subtopics:
                topic.children = [child for child in topic.children if child not in strays]
                parent.children += strays
                waiting += strays
                if topic.name:
                    namer.release(topic)
                if topic.children:
                    regather(topic)
                    waiting.insert(0, topic)
                else:
                    parent.children.remove(topic)
    if below := [child for parent in parents for child in parent.children if child.children]:
        _name_below(below, namer, most_subtopics)


def regather(topic: Topic) -> None:
    """A topic has its subtopics' documents. Subtopics with none go."""
    if topic.children:
        for child in topic.children:
            regather(child)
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
