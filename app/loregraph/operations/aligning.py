"""Proposes mappings between two schemes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.operations.scheme_graph import SchemeGraph, scheme_graph
from loregraph.results.unification import Alignment, Mapping
from loregraph.store.terms import Term
from loregraph.taxonomy.alignment import LEAST_SCORE, equivalents
from loregraph.taxonomy.broader_matches import broader_matches
from loregraph.taxonomy.correspondences import Correspondences, Link, Relation
from loregraph.taxonomy.name_matches import Pair
from loregraph.taxonomy.sides import SharedItems, Side


@dataclass
class SchemePair:
    graph: SchemeGraph
    source: Term
    target: Term

    @classmethod
    def find(cls, edition: Edition, source: str, target: str) -> "SchemePair":
        pair = cls(scheme_graph(edition), edition.find_scheme(source), edition.find_scheme(target))
        if pair.source == pair.target:
            raise UsageError(f"“{source}” and “{target}” are the same scheme. Name two.")
        return pair

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        return self.graph.sides(self.source, self.target)

    @cached_property
    def accepted(self) -> list[Link]:
        schemes = self.graph.labels.schemes
        return [
            link
            for link in self.graph.mappings
            if self.source in schemes.get(link.source, ()) and self.target in schemes.get(link.target, ())
        ]

    def matched(self, proposed: Iterable[Link] = ()) -> dict[Term, Term]:
        """Each concept's counterpart. One that is in both schemes is its own."""
        links = [link for link in (*self.accepted, *proposed) if link.relation.is_equivalence]
        links.sort(key=lambda link: link.relation == Relation.EXACT)
        common = self.sides[0].concepts.keys() & self.sides[1].concepts.keys()
        return {link.source: link.target for link in links} | {concept: concept for concept in sorted(common)}

    @cached_property
    def decided(self) -> set[Pair]:
        return self.graph.rejected | {(link.source, link.target) for link in self.graph.mappings}

    def equivalents(self, known: Correspondences, least: float = LEAST_SCORE) -> list[Link]:
        return equivalents(*self.sides, self.matched(), self.decided, known, least)

    def proposals(self, least: float) -> list[Link]:
        """Those from the usual score up are the same whatever `least` is, so that a review by score is predictable."""
        check_score(least)
        known, (one, other) = self.graph.correspondences(), self.sides
        links = self.equivalents(known)
        matched = self.matched(links)
        inverse = {target: source for source, target in matched.items()}
        links += broader_matches(one, other, matched, self.decided, known)
        # What is under a matched concept is for the target scheme itself to say.
        narrower = broader_matches(other, one, inverse, self.decided, known, but=matched)
        links += (link.reversed() for link in narrower)
        if least < LEAST_SCORE:
            listed = self.decided | {(link.source, link.target) for link in links}
            links += equivalents(one, other, matched, listed, known, least)
        return sorted((link for link in links if round(link.score, 2) >= least), key=lambda link: -link.score)

    def shown(self, link: Link) -> Mapping:
        score = round(link.score, 2) if link.reasons else None
        source, target = self.graph.named(link.source), self.graph.named(link.target)
        return Mapping(source, link.relation.value, target, score, list(link.reasons))


def check_score(score: float) -> None:
    if not 0 <= score <= 1:
        raise UsageError(f"A score is from 0 to 1, which {score} is not.")


def align(edition: Edition, source: str, target: str, threshold: float) -> Alignment:
    pair = SchemePair.find(edition, source, target)
    proposed, accepted = ([*map(pair.shown, links)] for links in (pair.proposals(threshold), pair.accepted))
    schemes = pair.graph.named(pair.source), pair.graph.named(pair.target)
    return Alignment(*schemes, proposed, accepted, len(SharedItems(*pair.sides)))
