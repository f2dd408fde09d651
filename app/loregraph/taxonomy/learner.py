"""Learns a taxonomy from both ends: topics from above, and from below concepts, their kinds and their groups."""

from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix

import numpy as np

from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.definitions import add_definitions
from loregraph.taxonomy.draft import Draft
from loregraph.taxonomy.grouping import Grouper
from loregraph.taxonomy.kinds import KindFinder
from loregraph.taxonomy.memory import Learned, continue_topics
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.outline import cluster_topics, settle_outline
from loregraph.taxonomy.scheme import Basis, Edge, Label, Scheme
from loregraph.taxonomy.synonyms import merge_synonyms

_LEAST_SURPRISE = 5
_LEAST_SURPRISE_IF_VOUCHED = 1
_SECOND_PARENT_SHARE = 0.7
_MOST_RELATED = 3


def learn_taxonomy(
    collection: Collection, settings: TaxonomySettings, decisions: Decisions, former: Learned | None
) -> Learned | None:
    former = former if former and former.still_holds(collection, settings) else None
    lasting = decisions.mentioned() | {label.id for label in (former.scheme.labels if former else ())}
    labels = merge_synonyms(collection, _concept_terms(collection, settings, lasting), lasting)
    concepts = Concepts(collection, labels)
    add_definitions(collection, labels)

    root, namer = cluster_topics(collection, settings), TopicNamer(concepts)
    for label in labels:
        if label.id in decisions.banned or (label.id in lasting and former):
            namer.reserve(label.name)
    outline = settle_outline(continue_topics(former, root, collection, settings) if former else root, collection, settings, namer)
    if not outline.leaves:
        return None

    draft, kinds = Draft(concepts, outline.root), KindFinder(concepts)
    if former:
        _carry_over(draft, former.scheme)
    _link_kinds(draft, kinds.edges(settings.evidence, settings.subsumption), decisions, lasting)
    grouper = Grouper(draft, kinds, decisions)
    if Basis.CLUSTER in settings.evidence:
        grouper.group()
    _hang_under_topics(draft)
    _add_contexts(draft)

    edges, leaves = list(draft.hierarchy.edges()), [leaf.id for leaf in outline.leaves]
    scheme = Scheme(list(draft.labels.values()), edges, list(_related(draft)), leaves)
    order = np.argsort(collection.fingerprints, kind="stable")
    fingerprints, seeds = collection.fingerprints[order], outline.seeds[order]
    return Learned(scheme, outline.weights, outline.typical, fingerprints, seeds, settings.model_dump_json())


def _concept_terms(collection: Collection, settings: TaxonomySettings, lasting: set[str]) -> list[int]:
    count = collection.vocabulary.concept_count
    count = count if settings.most_concepts is None else min(count, settings.most_concepts)
    # "Muscle" is seldom used alone, yet it is the natural parent of "skeletal muscle" and "cardiac muscle".
    families = Counter(head for term in range(count) for head in collection.heads(term)[:1])
    heads = [head for head, size in families.items() if size >= 3 and head in collection.term_ids]
    kept = [collection.term_of_id[id] for id in lasting if id in collection.term_of_id]
    return sorted({*range(count), *(heads if settings.most_concepts is None else ()), *kept})


def _carry_over(draft: Draft, former: Scheme) -> None:
    pass


def _link_kinds(draft: Draft, edges: list[Edge], decisions: Decisions, lasting: set[str]) -> None:
    """Gives each concept its likeliest parent, then drops the concepts that belong nowhere."""
    concepts, hierarchy = draft.concepts, draft.hierarchy

    def is_rooted(id: str) -> bool:
        if draft.labels[id].is_topic or id in draft.settled:
            return True
        least = _LEAST_SURPRISE_IF_VOUCHED if concepts.is_vouched(concepts.number[id]) else _LEAST_SURPRISE
        return bool((home := draft.home[id]) and (home.surprise >= least or id in lasting))

    rooted = set(filter(is_rooted, draft.labels))
    waiting = [
        edge
        for edge in edges
        if not draft.labels[edge.child].is_topic
        and edge.child not in draft.settled
        and (edge.is_a or edge.child in rooted)
        and (edge.child, edge.parent) not in decisions.unlinked
        and draft.may_hold(edge.parent, edge.child)
    ]
    while ready := [edge for edge in waiting if edge.parent in rooted]:
        waiting = [edge for edge in waiting if edge.parent not in rooted]
        for edge in ready:
            if edge.child not in hierarchy.parents and hierarchy.link(edge):
                rooted.add(edge.child)
                draft.top[edge.child] = draft.top[edge.parent]
    # A second parent is kept where it is below the first: sandstone is a rock, and more exactly a sedimentary one.
    for edge in edges:
        if edge.is_a and edge.child not in draft.settled and not draft.labels[edge.child].is_topic:
            present = hierarchy.parents.get(edge.child)
            if present and edge.parent in rooted and hierarchy.ancestors(edge.parent).issuperset(present):
                hierarchy.link(edge)
    draft.drop(draft.labels.keys() - rooted)


def _hang_under_topics(draft: Draft) -> None:
    """A concept that has a parent gets a topic too only if it clearly belongs to that one subtopic."""
    children = draft.hierarchy.children()
    for id, label in draft.labels.items():
        if label.is_topic or id in draft.settled:
            continue
        home = draft.home.get(id)
        if id in draft.hierarchy.parents:
            is_clear = home and len(home.path) > 1 and home.share >= _SECOND_PARENT_SHARE and home.surprise >= _LEAST_SURPRISE
            if home and is_clear and draft.may_hold(home.path[0], id):
                draft.hierarchy.link(Edge(id, home.path[-1], [Basis.TOPIC.value], round(home.share, 2)))
        elif home:
            draft.hierarchy.link(Edge(id, home.path[-1], [Basis.TOPIC.value], round(home.share, 2)))
        else:
            paths = [home.path for child in children[id] if (home := draft.home.get(child))]
            shared = commonprefix(paths) or [draft.top[id]]
            draft.hierarchy.link(Edge(id, shared[-1], [Basis.TOPIC.value], 1.0))


def _add_contexts(draft: Draft) -> None:
    """Without one, "solution" or "United States" would pull the items of other subjects into its own."""
    collection = draft.concepts.collection
    for id, label in draft.labels.items():
        if draft.homes.is_divided and id in draft.concepts.number and (top := draft.top[id]):
            words = [term for term in label.terms if " " not in collection.vocabulary.keys[term]]
            is_ambiguous = any(len(collection.senses.candidates(term)) > 1 for term in words)
            if draft.homes.share(draft.concepts.number[id], top) < (0.95 if is_ambiguous else 0.8):
                label.context = top


def _related(draft: Draft) -> Iterator[tuple[str, str]]:
    """Concepts that keep meeting in sentences, and of which neither is above the other."""
    links: Counter[str] = Counter()
    for *pair, _ in draft.concepts.by_sentence.associations():
        one, other = (draft.concepts.labels[int(at)].id for at in pair)
        if one in draft.labels and other in draft.labels and max(links[one], links[other]) < _MOST_RELATED:
            if one not in draft.hierarchy.ancestors(other) and other not in draft.hierarchy.ancestors(one):
                links.update((one, other))
                yield one, other
