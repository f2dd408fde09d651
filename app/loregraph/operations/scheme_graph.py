"""The library's schemes and the mappings between them, read for alignment."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from loregraph.edition import Edition
from loregraph.enrichers.classify import Classify
from loregraph.results import Named
from loregraph.store import graphs
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import LG, SCHEMA, SKOS, WORDNET, Term, Triple, is_iri, language_of, local_name, value_of
from loregraph.taxonomy.correspondences import Correspondences, Link, Relation
from loregraph.taxonomy.name_keys import read_name
from loregraph.taxonomy.name_matches import Pair
from loregraph.taxonomy.sides import Concept, Side
from loregraph.text import languages

RELATIONS = {SKOS[relation]: relation for relation in Relation}


def stated(link: Link) -> list[Triple]:
    """In both directions, so that either scheme's concept shows it."""
    return [(one.source, SKOS[one.relation], one.target) for one in (link, link.reversed())]


def scheme_graph(edition: Edition) -> "SchemeGraph":
    return edition.once("scheme graph", lambda: SchemeGraph(edition))


class SchemeGraph:
    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self.labels, self.language = edition.classifier.labels, edition.classifier.language
        self.triples = graphs.default_graph(edition.state, graphs.SHARED)
        self._objects: dict[Term, dict[Term, list[Term]]] = {}

    def objects(self, subject: Term, predicate: Term) -> list[Term]:
        if predicate not in self._objects:
            self._objects[predicate] = objects_by_subject(self.triples, predicate)
        return self._objects[predicate].get(subject, [])

    def named(self, thing: Term) -> Named:
        return Named(value_of(thing), self.labels.name(thing, self.language))

    def members(self, scheme: Term) -> list[Term]:
        return sorted(label for label, schemes in self.labels.schemes.items() if scheme in schemes)

    @cached_property
    def mappings(self) -> list[Link]:
        """Each in both directions, whichever of them is stated."""
        stated = [Link(s, RELATIONS[p], o) for s, p, o in self.triples if p in RELATIONS and is_iri(o)]
        both = {(at.source, at.relation, at.target): at for link in stated for at in (link, link.reversed())}
        return [both[key] for key in sorted(both)]

    @cached_property
    def rejected(self) -> set[Pair]:
        """In both directions."""
        retracted = [(s, o) for s, p, o in graphs.retractions(self._edition.state) if p in RELATIONS]
        standing = {(link.source, link.target) for link in self.mappings}
        return {pair for s, o in retracted for pair in ((s, o), (o, s))} - standing

    def correspondences(self, without: frozenset[Pair] = frozenset()) -> Correspondences:
        known = Correspondences(self.labels.parents, self.labels.schemes)
        for link in self.mappings:
            if link.source < link.target and without.isdisjoint(
                [(link.source, link.target), (link.target, link.source)]
            ):
                known.add(link)
        return known

    def sides(self, one: Term, other: Term) -> tuple[Side, Side]:
        ours, theirs = self.members(one), self.members(other)
        return self._side(ours, self._usual_language(theirs)), self._side(theirs, self._usual_language(ours))

    def _usual_language(self, members: list[Term]) -> str:
        """What the other scheme's names are taken to be in, where they do not say."""
        spoken = Counter(languages.primary(code) for at in members for code in self.labels.names.get(at, ()) if code)
        return self.language if self.language in spoken or not spoken else spoken.most_common(1)[0][0]

    def _side(self, members: list[Term], usual: str) -> Side:
        inside = set(members)
        concepts = {}
        for label in members:
            preferred = self.labels.names.get(label) or {"": local_name(label)}
            written = [(text, code, True) for code, text in preferred.items()]
            others = (*self.objects(label, SKOS.altLabel), *self.objects(label, SKOS.hiddenLabel))
            written += [(value_of(name), language_of(name), False) for name in others if not is_iri(name)]
            senses = (local_name(at)[:8] for at in self.objects(label, LG.sense) if WORDNET.holds(at))
            concepts[label] = Concept(
                self.labels.name(label, self.language),
                [read_name(text, languages.primary(code) or usual, first) for text, code, first in written],
                [parent for parent in self.labels.parents.get(label, ()) if parent in inside],
                self.objects(label, LG.kindOf),
                [other for other in self.objects(label, SKOS.related) if other in inside],
                self._items.get(label, set()),
                next(senses, None),
            )
        return Side(concepts)

    @cached_property
    def _items(self) -> dict[Term, set[int]]:
        """Each label's items, with those of the labels below it."""
        numbers: dict[Term, int] = {}
        items: dict[Term, set[int]] = defaultdict(set)
        for item, _, label in self._tags():
            items[label].add(numbers.setdefault(item, len(numbers)))
        if not self._is_classified:
            for label, own in list(items.items()):
                for above in self.labels.ancestors(label):
                    items[above] |= own
        return items

    @cached_property
    def _is_classified(self) -> bool:
        return graphs.graph_iri("enricher", Classify.name) in graphs.records(self._edition.state)

    def _tags(self) -> Iterator[Triple]:
        state = self._edition.state
        if self._is_classified:
            read, tagging = [graphs.graph_iri("enricher", Classify.name)], {LG.isClassified}
        else:
            read, tagging = graphs.public_graphs(state), {SCHEMA.about, LG.suggested, LG.inTopic}
        retracted = graphs.retractions(state)
        return (
            triple for triple in graphs.graph_triples(state, read) if triple[1] in tagging and triple not in retracted
        )
