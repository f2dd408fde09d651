"""The learned concepts that a vocabulary lacks, and where they would go in it."""

import math

from loregraph.edition import Edition
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.errors import NotFoundError, UsageError
from loregraph.operations.aligning import SchemePair
from loregraph.operations.scheme_graph import SchemeGraph, scheme_graph
from loregraph.results.unification import Gap, Gaps
from loregraph.store.terms import LG, SKOS, Term, value_of
from loregraph.taxonomy.broader_matches import Placer
from loregraph.taxonomy.correspondences import Link, Relation


def find_gaps(edition: Edition, scheme: str, limit: int | None) -> Gaps:
    if limit is not None and limit < 0:
        raise UsageError("The limit cannot be less than 0.")
    graph, vocabulary = scheme_graph(edition), edition.find_scheme(scheme)
    if vocabulary == LEARNED:
        raise UsageError("Name one of your vocabularies, to compare with the learned taxonomy.")
    if not graph.members(LEARNED):
        raise NotFoundError("There is no learned taxonomy to compare with. Learn one with `loregraph build`.")
    pair = SchemePair(graph, LEARNED, vocabulary)
    learned, matched = pair.sides[0].concepts, pair.matched(pair.equivalents(graph.correspondences()))
    topics = set(graph.labels.topics)

    def namesakes(label: Term) -> list[Term]:
        keys = ((name.language, name.key) for name in learned[label].names if name.is_preferred)
        return [found for key in keys for found, _ in pair.sides[1].by_key.get(key, ())]

    def is_present(label: Term) -> bool:
        """A topic and the concept that it is named after need only one counterpart."""
        near = (*learned[label].parents, *pair.sides[0].children.get(label, ()))
        return label in matched or not set(namesakes(label)).isdisjoint(map(matched.get, near))

    # A topic that no text names only groups others.
    lacking = [
        label
        for label, concept in learned.items()
        if concept.items and (graph.objects(label, LG.salience) or label not in topics) and not is_present(label)
    ]
    lacking.sort(key=lambda label: -_salience(graph, label) * math.log1p(len(learned[label].items)))
    placer = Placer(*pair.sides, matched, graph.rejected)
    accepted = {link.source: link for link in pair.accepted if link.relation == Relation.BROAD}
    gaps = [
        _gap(graph, label, len(learned[label].items), accepted.get(label) or next(iter(placer.places(label)), None))
        for label in lacking[:limit]
    ]
    for gap, label in zip(gaps, lacking, strict=False):
        gap.reasons += [f"the vocabulary's “{graph.named(at).label}” may mean the same" for at in namesakes(label)[:2]]
    return Gaps(graph.named(vocabulary), graph.language, gaps, len(lacking))


def _salience(graph: SchemeGraph, label: Term) -> float:
    return max((float(value_of(value)) for value in graph.objects(label, LG.salience)), default=0)


def _gap(graph: SchemeGraph, label: Term, items: int, place: Link | None) -> Gap:
    return Gap(
        graph.named(label),
        items,
        graph.named(place.target) if place else None,
        round(place.score, 2) if place else None,
        list(place.reasons or ["an accepted broadMatch"]) if place else ["no broader concept was found"],
        sorted(map(value_of, graph.objects(label, SKOS.altLabel))),
        next(map(value_of, graph.objects(label, SKOS.definition)), ""),
    )
