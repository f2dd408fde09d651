"""Learns a taxonomy from both ends: topics from above, and from below concepts, their kinds and their groups."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from loregraph.ancestry import ancestors
from loregraph.taxonomy import attaching
from loregraph.taxonomy.collection import Collection
from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.definitions import add_definitions
from loregraph.taxonomy.draft import Draft
from loregraph.taxonomy.grouping import Grouper
from loregraph.taxonomy.kinds import KindFinder
from loregraph.taxonomy.memory import continue_topics, still_holds
from loregraph.taxonomy.naming import TopicNamer
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.outline import Outline, settle_outline
from loregraph.taxonomy.proposal import Learned
from loregraph.taxonomy.scheme import Basis, Scheme
from loregraph.taxonomy.synonyms import merge_synonyms
from loregraph.taxonomy.top_topics import cluster_topics
from loregraph.text.lexical_kinds import is_general

_MOST_RELATED = 3
_MOST_KINDS_OF_HEAD = 1200


def learn_taxonomy(
    collection: Collection, settings: TaxonomySettings, decisions: Decisions, former: Learned | None
) -> Learned | None:
    """None if no topic could be named. The `former` taxonomy is continued if it was of much the same collection."""
    former = former if former and still_holds(former, collection, settings) else None
    concepts = choose_concepts(collection, settings, decisions, former)
    outline = learn_outline(concepts, settings, decisions, former)
    if not outline.leaves:
        return None
    draft, kinds = Draft(concepts, outline.root), KindFinder(concepts)
    evidence = kinds.edges(settings.evidence, settings.subsumption)
    if former:
        attaching.carry_over(draft, former.scheme, evidence)
        if np.array_equal(np.sort(collection.fingerprints), former.fingerprints):
            # What the same texts did not make a concept last time is none now.
            draft.drop({label.id for label in draft.roots()} - decisions.mentioned())
    attaching.link_kinds(draft, evidence, decisions)
    if Basis.CLUSTER in settings.evidence:
        Grouper(draft, kinds, decisions, settings.learn_metric).group()
    attaching.hang_under_topics(draft)
    attaching.thin_out(draft, settings.most_children, decisions.mentioned())
    _add_contexts(draft)
    labels = list(draft.labels.values())
    add_definitions(collection, labels)

    scheme = Scheme(labels, list(draft.hierarchy.edges()), list(_related(draft)), [leaf.id for leaf in outline.leaves])
    order = np.argsort(collection.fingerprints, kind="stable")
    fingerprints, seeds = collection.fingerprints[order], outline.seeds[order]
    return Learned(scheme, outline.weights, outline.typical, fingerprints, seeds, settings.model_dump_json())


def choose_concepts(
    collection: Collection, settings: TaxonomySettings, decisions: Decisions, former: Learned | None
) -> Concepts:
    lasting = decisions.mentioned() | {label.id for label in (former.scheme.labels if former else ())}
    count = collection.vocabulary.concept_count
    # "Muscle" is seldom used alone, yet it is the natural parent of "skeletal muscle" and "cardiac muscle".
    families = Counter(head for term in range(count) for head in collection.heads(term)[:1] if head >= count)
    heads = [head for head, size in families.items() if size >= 3 and _is_plain(collection, head)]
    kept = [collection.term_of_id[id] for id in lasting if id in collection.term_of_id]
    terms = sorted({*[*range(count), *heads][: settings.most_concepts], *kept})
    return Concepts(collection, merge_synonyms(collection, terms, lasting))


def _is_plain(collection: Collection, term: int) -> bool:
    """Not "system", "unit" or "dioxide"."""
    if term not in collection.term_ids or collection.uses[term] < 5:
        return False
    sense = collection.senses.sense(term)
    return not (is_general(sense, _MOST_KINDS_OF_HEAD) if sense else collection.senses.candidates(term))


def learn_outline(
    concepts: Concepts, settings: TaxonomySettings, decisions: Decisions, former: Learned | None
) -> Outline:
    collection, namer = concepts.collection, TopicNamer(concepts)
    root = cluster_topics(collection, settings, namer)
    if former:
        root = continue_topics(former, root, collection, settings)
        parents = former.scheme.parents()
        namer.confine(
            {label.terms[0]: ancestors(label.id, parents) for label in concepts.labels if label.id in parents}
        )
    for label in concepts.labels:
        if label.id in decisions.banned:
            namer.reserve(label.name)
    return settle_outline(root, collection, settings, namer)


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
    labels, ancestors = draft.concepts.labels, draft.hierarchy.ancestors
    for first, second, _ in draft.concepts.by_sentence.associations():
        one, other = labels[first].id, labels[second].id
        is_open = one in draft.labels and other in draft.labels and max(links[one], links[other]) < _MOST_RELATED
        if is_open and one not in ancestors(other) and other not in ancestors(one):
            links.update((one, other))
            yield one, other
