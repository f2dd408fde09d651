"""Gives every concept of a draft its parents, or drops it."""

from collections import Counter, defaultdict
from dataclasses import replace

from loregraph.ancestry import ancestors
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.draft import Draft
from loregraph.taxonomy.scheme import Basis, Edge, Scheme
from loregraph.text.lexical_kinds import Category
from loregraph.text.wordnet import wordnet

_LEAST_SURPRISE = 5
_LEAST_SURPRISE_IF_VOUCHED = 1
_LEAST_DOCUMENTS_UNVOUCHED = 3
_PROPS = (Category.ARTIFACT, Category.FOOD)
_LEAST_VOICES_OF_MAIN = 6
_MOST_SENSES_OF_MAIN = 5
_CLEARLY = 0.72


def carry_over(draft: Draft, former: Scheme, evidence: list[Edge]) -> None:
    """Former concepts and groups keep their names and parents, as far as those are still there."""
    renewed = {(edge.child, edge.parent): edge for edge in evidence}
    parents = defaultdict(list)
    for edge in former.edges:
        parents[edge.parent].append(edge)
    labels = {label.id: label for label in former.labels}
    waiting = [id for id, label in draft.labels.items() if label.is_topic]
    waiting += [draft.general()] if draft.general_id in labels else []
    for parent in waiting:
        for edge in parents.pop(parent, ()):
            old, new = labels[edge.child], draft.labels.get(edge.child)
            if old.is_topic or (new.is_topic if new else bool(old.terms)):
                continue
            if not (new or old.sense or draft.concepts.collection.has_words(old.name)):
                continue
            if new and old.name in new.synonyms:
                new.name, new.synonyms = old.name, [new.name if name == old.name else name for name in new.synonyms]
            draft.add(new or replace(old), draft.top[parent])
            # The text that an edge quoted may be gone.
            draft.hierarchy.link(renewed.get((edge.child, parent)) or replace(edge, quote=""))
            draft.settled.add(edge.child)
            waiting.append(edge.child)


def link_kinds(draft: Draft, edges: list[Edge], decisions: Decisions) -> None:
    """Gives each concept its likeliest parent. Those that belong nowhere yet are left as doubtful."""
    hierarchy, needed = draft.hierarchy, decisions.mentioned()
    rooted = {id for id in draft.labels if _can_stand_alone(draft, id) or id in needed}
    usable = [
        edge
        for edge in edges
        if {edge.child, edge.parent} <= draft.labels.keys()
        and not draft.labels[edge.child].is_topic
        and edge.child not in draft.settled
        and (edge.is_a or edge.child in rooted)
        and (edge.child, edge.parent) not in decisions.unlinked
        and edge.parent not in decisions.banned
        and draft.may_hold(edge.parent, edge.child)
    ]
    if not draft.homes.is_divided:
        # Within one subject, what is used under every topic is no word of the genre, but a main concept.
        families = Counter(edge.parent for edge in usable if edge.is_a)
        rooted.update(id for id in draft.labels.keys() & draft.concepts.number if _is_main(draft, id, families[id]))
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
    draft.doubtful = draft.labels.keys() - rooted


def _is_main(draft: Draft, id: str, kinds: int) -> bool:
    """Not "change", "point" or "line", though they have kinds too."""
    concepts, concept = draft.concepts, draft.concepts.number[id]
    senses = concepts.collection.senses.candidates(draft.labels[id].terms[0])
    is_vague = len(senses) > _MOST_SENSES_OF_MAIN or any(wordnet().is_upper_level(sense.offset) for sense in senses[:1])
    is_vague |= not concepts.collection.is_english or concepts.is_name(concept)  # WordNet cannot tell
    is_leading = concept < len(concepts.labels) / 4 and concepts.voice_counts[concept] >= _LEAST_VOICES_OF_MAIN
    return [kinds >= 2, is_leading, concepts.is_vouched(concept)].count(True) >= 2 + is_vague


def _can_stand_alone(draft: Draft, id: str) -> bool:
    """Directly under a topic. The hamburgers and golf balls of textbooks' examples cannot."""
    label, concepts = draft.labels[id], draft.concepts
    if label.is_topic or id in draft.settled:
        return True
    if not (home := draft.home.get(id)):
        return False
    if concepts.is_vouched(concept := concepts.number[id]):
        return home.surprise >= (_LEAST_SURPRISE_IF_VOUCHED if draft.homes.is_divided else _LEAST_SURPRISE - 1)
    is_prop = draft.homes.is_divided and label.sense and wordnet().synset(label.sense).lexicographer_file in _PROPS
    recurs = concepts.voice_counts[concept] >= min(_LEAST_DOCUMENTS_UNVOUCHED, concepts.counts.shape[0] / 50)
    return bool(home.surprise >= _LEAST_SURPRISE + 3 * (not draft.homes.is_divided) and recurs and not is_prop)


def hang_under_topics(draft: Draft) -> None:
    """A concept that has a parent gets a topic too only if it clearly belongs to that one subtopic."""
    children = draft.hierarchy.children()
    for id, label in list(draft.labels.items()):
        home, is_root = draft.home.get(id), id not in draft.hierarchy.parents
        if label.is_topic or id in draft.settled or (id in draft.doubtful and not children[id]):
            continue
        if home and _can_stand_alone(draft, id):
            is_clear = min(home.share, home.likeness) >= _CLEARLY and home.surprise >= _LEAST_SURPRISE
            # Items of its kinds will get its topic too, so that must suit most of them.
            kinds = [found.path for kind in ancestors(id, children) if (found := draft.home.get(kind))]
            path = [topic for topic in home.path if 2 * sum(topic in other for other in kinds) >= len(kinds) - 1]
            if is_root or (is_clear and len(path) > 1):
                parent = (path or home.path[:1])[-1]
                share = draft.homes.share(draft.concepts.number[id], parent)
                draft.hierarchy.link(Edge(id, parent, [Basis.TOPIC.value], round(min(share, 1), 2)))
        elif is_root:
            _hang_family(draft, id, children[id])


def _hang_family(draft: Draft, id: str, members: list[str]) -> None:
    """Under the deepest topic that most of its members are in, or else among the general concepts."""
    paths = [home.path for member in members if (home := draft.home.get(member))]
    votes = Counter(topic for path in paths for topic in path)
    if shared := [topic for topic, count in votes.items() if count > len(members) / 2]:
        parent, confidence = shared[-1], votes[shared[-1]] / len(members)
    else:
        parent, confidence = (draft.homes.is_divided and draft.top[id]) or draft.general(), 0.5
    draft.hierarchy.link(Edge(id, parent, [Basis.TOPIC.value], round(confidence, 2)))


def thin_out(draft: Draft, most_children: int, needed: set[str]) -> None:
    """A label with too many children keeps the subtopics, the largest families and the most salient concepts."""
    hierarchy, salience = draft.hierarchy, draft.concepts.collection.vocabulary.salience
    hierarchy.reduce()
    children = hierarchy.children()
    needed = needed.union(*map(hierarchy.ancestors, needed), (id for id, at in draft.labels.items() if at.is_topic))

    def weight(id: str) -> float:
        family = sorted({id, *ancestors(id, children)})
        return sum(float(salience[draft.labels[member].terms].max(initial=0)) for member in family)

    for parent in [id for id, below in children.items() if len(below) > most_children]:
        ranked = sorted(children[parent], key=lambda id: (id in needed, id in draft.settled, weight(id)), reverse=True)
        for child in set(ranked[most_children:]) - needed:
            hierarchy.unlink(child, parent)
    while useless := [label.id for label in draft.roots()] or _empty_groups(draft):
        draft.drop(useless)


def _empty_groups(draft: Draft) -> list[str]:
    parents = {parent for found in draft.hierarchy.parents.values() for parent in found}
    return [id for id, label in draft.labels.items() if not (label.is_topic or label.terms or id in parents)]
