"""Stores what people decide about proposed mappings."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from loregraph.edition import Edition
from loregraph.errors import NotFoundError, UsageError
from loregraph.ingest.edits import Edit
from loregraph.ingest.reviewed_mappings import read_review
from loregraph.operations.aligning import SchemePair
from loregraph.operations.lookups import suggestions
from loregraph.operations.scheme_graph import RELATIONS, SchemeGraph, stated
from loregraph.results.unification import Mapping, Review
from loregraph.store.terms import Term, Triple, local_name, value_of
from loregraph.taxonomy.correspondences import Link, Relation
from loregraph.writer import Writer

Choice = Mapping | Sequence[str]
"""A proposed mapping; or two concepts by name or IRI, with a relation between them if wanted."""


def review(
    edition: Edition,
    writer: Writer,
    source: str,
    target: str,
    accept: Iterable[Choice],
    reject: Iterable[Choice],
    above: float | None,
    file: str | os.PathLike[str] | None,
) -> Review:
    """All or nothing, in one commit."""
    pair = SchemePair.find(edition, source, target)
    if file is not None:
        marked = read_review(Path(file))
        accept, reject = [*accept, *marked.accepted], [*reject, *marked.rejected]
    graph, finder = pair.graph, _ConceptFinder(pair)
    accepted, rejected = ({(at.source, at.target): at for at in map(finder.link, side)} for side in (accept, reject))
    for ends in accepted.keys() & rejected.keys():
        raise UsageError(f"{_in_words(graph, accepted[ends])} cannot be both accepted and rejected.")
    known = graph.correspondences(without=frozenset([*accepted, *rejected]))
    for link in accepted.values():
        if objection := known.objection(link):
            raise UsageError(f"{_in_words(graph, link)} cannot be accepted: {objection}. Nothing was stored.")
        known.add(link)
    for link in () if above is None else pair.proposals(above):
        ends = link.source, link.target
        if ends not in accepted and ends not in rejected and known.admit(link):
            accepted[ends] = link

    standing = {(link.source, link.relation, link.target) for link in graph.mappings}
    new = [link for link in accepted.values() if (link.source, link.relation, link.target) not in standing]
    refused = [ends for ends in rejected if ends not in graph.rejected]
    if new or refused:
        edit = Edit(
            inserted=[triple for link in new for triple in stated(link)],
            withdrawn=[triple for link in new for triple in _every_mapping(link.source, link.target, link.relation)],
            retracted=[triple for ends in refused for triple in _every_mapping(*ends)],
        )
        schemes = f"{graph.named(pair.source).label} with {graph.named(pair.target).label}"
        writer.edit(edit, f"align {schemes}: {len(new)} accepted, {len(refused)} rejected")
    return Review(len(new), len(refused), len(accepted) + len(rejected) - len(new) - len(refused))


def _every_mapping(source: Term, target: Term, but: Relation | None = None) -> list[Triple]:
    return [triple for at in RELATIONS.values() if at != but for triple in stated(Link(source, at, target))]


def _in_words(graph: SchemeGraph, link: Link) -> str:
    return f"“{graph.named(link.source).label}” {link.relation} “{graph.named(link.target).label}”"


class _ConceptFinder:
    def __init__(self, pair: SchemePair) -> None:
        self._pair = pair
        self._called: dict[Term, dict[str, list[Term]]] = {}

    def link(self, choice: Choice) -> Link:
        if isinstance(choice, Mapping):
            choice = (choice.source.iri, choice.relation, choice.target.iri)
        if isinstance(choice, str) or len(choice) not in (2, 3):
            raise UsageError(f"A mapping is (source, target) or (source, relation, target), not {choice!r}.")
        relation = _relation(choice[1]) if len(choice) == 3 else Relation.EXACT
        if self._holds(self._pair.target, choice[0]) and not self._holds(self._pair.source, choice[0]):
            choice, relation = choice[::-1], relation.inverse
        return Link(self._find(choice[0], self._pair.source), relation, self._find(choice[-1], self._pair.target))

    def _holds(self, scheme: Term, address: str) -> bool:
        return scheme in self._pair.graph.labels.schemes.get(f"<{address.strip()}>", ())

    def _find(self, wanted: str, scheme: Term) -> Term:
        graph, wanted = self._pair.graph, wanted.strip()
        if self._holds(scheme, wanted):
            return f"<{wanted}>"
        if scheme not in self._called:
            self._called[scheme] = {}
            for concept in graph.members(scheme):
                for name in {name.casefold() for name in graph.labels.names.get(concept, {}).values()}:
                    self._called[scheme].setdefault(name, []).append(concept)
        found = self._called[scheme].get(wanted.casefold(), [])
        if len(found) > 1:
            raise UsageError(f"Several concepts are called “{wanted}”. Choose one: {', '.join(map(value_of, found))}")
        if not found:
            hint = suggestions(wanted, self._called[scheme])
            raise NotFoundError(f"“{graph.named(scheme).label}” has no concept “{wanted}”.{hint}")
        return found[0]


def _relation(written: str) -> Relation:
    name = local_name(f"<{written.strip()}>").casefold().removesuffix("match").strip()
    for relation in Relation:
        if relation.casefold() == f"{name}match":
            return relation
    raise UsageError(f"There is no relation “{written}”. There are: {', '.join(Relation)}.")
