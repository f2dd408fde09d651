"""Gives every concept of a draft its parents, or drops it."""

from collections import defaultdict
from dataclasses import replace
from os.path import commonprefix

from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.draft import Draft
from loregraph.taxonomy.scheme import Basis, Edge, Scheme
from loregraph.text.lexical_kinds import Category
from loregraph.text.wordnet import wordnet

_LEAST_SURPRISE = 5
_LEAST_SURPRISE_IF_VOUCHED = 1
_LEAST_DOCUMENTS_UNVOUCHED = 3
_PROPS = (Category.ARTIFACT, Category.FOOD)
_SECOND_PARENT_SHARE = 0.7


def carry_over(draft: Draft, former: Scheme) -> None:
    """Former concepts and groups keep their names and parents, as far as those are still there."""
    parents = defaultdict(list)
    for edge in former.edges:
        parents[edge.parent].append(edge)
    labels = {label.id: label for label in former.labels}
    waiting = [id for id, label in draft.labels.items() if label.is_topic]
    for parent in waiting:
        for edge in parents.pop(parent, ()):
            old, new = labels[edge.child], draft.labels.get(edge.child)
            if old.is_topic or (new.is_topic if new else bool(old.terms)):
                continue
            if new and old.name in new.synonyms:
                new.name, new.synonyms = old.name, [new.name if name == old.name else name for name in new.synonyms]
            draft.add(new or replace(old), draft.top[parent])
            draft.hierarchy.link(edge)
            draft.settled.add(edge.child)
            waiting.append(edge.child)


def link_kinds(draft: Draft, edges: list[Edge], decisions: Decisions) -> None:
    """Gives each concept its likeliest parent, then drops the concepts that belong nowhere."""
    hierarchy, needed = draft.hierarchy, decisions.mentioned()
    rooted = {id for id in draft.labels if _can_stand_alone(draft, id) or (id in needed and draft.home[id])}
    usable = [
        edge
        for edge in edges
        if not draft.labels[edge.child].is_topic
        and edge.child not in draft.settled
        and (edge.is_a or edge.child in rooted)
        and (edge.child, edge.parent) not in decisions.unlinked
        and edge.parent not in decisions.banned
        and draft.may_hold(edge.parent, edge.child)
    ]
    waiting = usable
    while ready := [edge for edge in waiting if edge.parent in rooted]:
        waiting = [edge for edge in waiting if edge.parent not in rooted]
        for edge in ready:
            if edge.child not in hierarchy.parents and hierarchy.link(edge):
                rooted.add(edge.child)
    # Sandstone is a rock, and more exactly a sedimentary one.
    for edge in usable:
        present = hierarchy.parents.get(edge.child)
        if edge.is_a and present and edge.parent in rooted and hierarchy.ancestors(edge.parent).issuperset(present):
            hierarchy.link(edge)
    draft.drop(draft.labels.keys() - rooted)


def _can_stand_alone(draft: Draft, id: str) -> bool:
    """Directly under a topic. The hamburgers and golf balls of textbooks' examples cannot."""
    label, concepts = draft.labels[id], draft.concepts
    if label.is_topic or id in draft.settled:
        return True
    if not (home := draft.home[id]):
        return False
    if concepts.is_vouched(concept := concepts.number[id]):
        return home.surprise >= _LEAST_SURPRISE_IF_VOUCHED
    is_prop = draft.homes.is_divided and label.sense and wordnet().synset(label.sense).lexicographer_file in _PROPS
    recurs = concepts.document_counts[concept] >= min(_LEAST_DOCUMENTS_UNVOUCHED, concepts.counts.shape[0] / 50)
    return bool(home.surprise >= _LEAST_SURPRISE and recurs and not is_prop)


def hang_under_topics(draft: Draft) -> None:
    """A concept that has a parent gets a topic too only if it clearly belongs to that one subtopic."""
    children = draft.hierarchy.children()
    for id, label in draft.labels.items():
        if label.is_topic or id in draft.settled:
            continue
        home, is_root = draft.home.get(id), id not in draft.hierarchy.parents
        if home is None and is_root:
            paths = [found.path for child in children[id] if (found := draft.home.get(child))]
            if shared := commonprefix(paths) if paths else []:  # type: ignore[type-var]
                draft.hierarchy.link(
                    Edge(id, shared[-1], [Basis.TOPIC.value], round(len(paths) / len(children[id]), 2))
                )
        elif home:
            is_clear = len(home.path) > 1 and home.share >= _SECOND_PARENT_SHARE and home.surprise >= _LEAST_SURPRISE
            if is_root or is_clear:
                draft.hierarchy.link(Edge(id, home.path[-1], [Basis.TOPIC.value], round(home.share, 2)))


def thin_out(draft: Draft, most_children: int, needed: set[str]) -> None:
    """A label with too many children keeps the subtopics, the largest families and the most salient concepts."""
    hierarchy, salience = draft.hierarchy, draft.concepts.collection.vocabulary.salience
    hierarchy.reduce()
    children = hierarchy.children()
    needed = needed.union(*map(hierarchy.ancestors, needed), (id for id, at in draft.labels.items() if at.is_topic))

    def weight(id: str) -> float:
        return float(salience[draft.labels[id].terms].max(initial=0)) + sum(map(weight, children[id]))

    for parent in [id for id, below in children.items() if len(below) > most_children]:
        ranked = sorted(children[parent], key=lambda id: (id in needed, id in draft.settled, weight(id)), reverse=True)
        for child in set(ranked[most_children:]) - needed:
            hierarchy.unlink(child, parent)
    while useless := [label.id for label in draft.roots()] or _empty_groups(draft):
        draft.drop(useless)


def _empty_groups(draft: Draft) -> list[str]:
    parents = {parent for found in draft.hierarchy.parents.values() for parent in found}
    return [id for id, label in draft.labels.items() if not (label.is_topic or label.terms or id in parents)]
