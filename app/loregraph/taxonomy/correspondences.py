"""Mappings between schemes, kept free of contradictions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from loregraph.ancestry import ancestors


class Relation(StrEnum):
    """SKOS's mapping properties. The target of a broad match is the broader concept."""

    EXACT = "exactMatch"
    CLOSE = "closeMatch"
    BROAD = "broadMatch"
    NARROW = "narrowMatch"
    RELATED = "relatedMatch"

    @property
    def inverse(self) -> "Relation":
        return {Relation.BROAD: Relation.NARROW, Relation.NARROW: Relation.BROAD}.get(self, self)

    @property
    def is_equivalence(self) -> bool:
        return self in (Relation.EXACT, Relation.CLOSE)


@dataclass
class Link:
    source: str
    relation: Relation
    target: str
    score: float = 1
    reasons: tuple[str, ...] = ()

    def reversed(self) -> "Link":
        return Link(self.target, self.relation.inverse, self.source, self.score, self.reasons)


class Correspondences:
    """All hierarchies and mappings as one graph, in which equivalent concepts are each above the other."""

    def __init__(self, parents: Mapping[str, Iterable[str]], schemes: Mapping[str, Iterable[str]]) -> None:
        self._schemes = schemes
        self._above = defaultdict(list, {child: list(own) for child, own in parents.items()})
        self._equivalent: dict[str, list[str]] = defaultdict(list)
        self._related: dict[str, list[str]] = defaultdict(list)

    def add(self, link: Link) -> None:
        for one in (link, link.reversed()):
            if one.relation == Relation.RELATED:
                self._related[one.source].append(one.target)
            elif one.relation != Relation.NARROW:
                self._above[one.source].append(one.target)
            if one.relation.is_equivalence:
                self._equivalent[one.source].append(one.target)

    def objection(self, link: Link) -> str | None:
        """Why the link cannot be added, if it cannot. This covers SKOS's S46, through chains of matches too."""
        if link.relation == Relation.NARROW:
            link = link.reversed()
        source, target = link.source, link.target
        if source == target:
            return "they are one concept"
        is_below, is_above = target in ancestors(source, self._above), source in ancestors(target, self._above)
        if link.relation == Relation.RELATED:
            return "one is already the same as the other, or above it" if is_below or is_above else None
        ours, theirs = ({end, *ancestors(end, self._equivalent)} for end in (source, target))
        if any(related in theirs for concept in ours for related in self._related.get(concept, ())):
            return "they are already mapped as merely related"
        if target in ours:
            return None if link.relation.is_equivalence else "they are already mapped as the same"
        if is_above or (is_below and link.relation.is_equivalence):
            return "it would close a cycle, since one is already above the other"
        if link.relation.is_equivalence and not self._schemes_of(ours).isdisjoint(self._schemes_of(theirs)):
            return "one of them already has a counterpart in the other's scheme"
        return None

    def admit(self, link: Link) -> bool:
        if is_sound := self.objection(link) is None:
            self.add(link)
        return is_sound

    def implies(self, child: str, parent: str) -> bool:
        return parent in ancestors(child, self._above)

    def _schemes_of(self, concepts: set[str]) -> set[str]:
        return {scheme for concept in concepts for scheme in self._schemes.get(concept, ())}
