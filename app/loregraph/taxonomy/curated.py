"""Applies people's decisions to a proposed scheme. Whatever they are, the result is sound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count

from loregraph.ancestry import ancestors
from loregraph.taxonomy.curated_hierarchy import Hierarchy, Router
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.scheme import Basis, Edge, Label, Scheme

TermOf = Callable[[str], int | None]
"""The index term that a name spells."""


@dataclass
class Curated:
    scheme: Scheme
    """Without leaves: see `taxonomy.leaves`."""
    phrases: dict[str, list[str]]
    """For each label, the names that are looked for in texts though they are no index terms."""
    holder: Callable[[str], str | None]
    """The label that now has a topic's items."""
    successor: Callable[[str], str]
    """The label that one was merged into, or else itself."""


def apply_decisions(proposal: Scheme, decisions: Decisions, term_of: TermOf, route: Router) -> Curated:
    draft = _Draft(proposal, decisions, term_of)
    hierarchy = Hierarchy(draft.labels, draft.edges, decisions, route)
    for label in draft.labels.values():
        if (successor := hierarchy.successor(label.id)) != label.id and successor in draft.labels:
            draft.absorb(draft.labels[successor], label)
    labels = {id: label for id, label in draft.labels.items() if hierarchy.has(id)}
    for leaf in proposal.leaves:
        if holder := hierarchy.holder(leaf):
            labels[holder].is_topic = True
    draft.settle_names(labels)
    parents = hierarchy.parents
    _tell_siblings_apart(labels, parents, decisions)
    _follow_tops(labels, proposal, parents)
    related = {}
    for pair in proposal.related:
        one, other = map(hierarchy.successor, pair)
        if one in labels and other in labels and not hierarchy.in_one_line(one, other):
            related[frozenset((one, other))] = one, other
    scheme = Scheme(list(labels.values()), hierarchy.edges(), list(related.values()))
    phrases = {id: names for id, names in draft.phrases.items() if id in labels and names}
    return Curated(scheme, phrases, hierarchy.holder, hierarchy.successor)


class _Draft:
    """Copies of the proposed labels, and those that people added or that the learner has dropped."""

    def __init__(self, proposal: Scheme, decisions: Decisions, term_of: TermOf) -> None:
        self._decisions, self._term_of = decisions, term_of
        self.labels = {at.id: replace(at, terms=[*at.terms], synonyms=[*at.synonyms]) for at in proposal.labels}
        self.edges = list(proposal.edges)
        self.phrases: dict[str, list[str]] = {}
        self._put_back()
        for label in self.labels.values():
            if (name := decisions.names.get(label.id, label.name)) != label.name:
                # The texts go on using the old name.
                if not label.is_topic and self._is_found(label) and name.casefold() != label.name.casefold():
                    label.synonyms.append(label.name)
                label.name = name
            for synonym in decisions.synonyms.get(label.id, ()):
                label.synonyms.append(synonym)
                self._find_by(label, synonym)

    def _put_back(self) -> None:
        decisions = self._decisions
        given = (parent for parents in decisions.parents.values() for parent in parents)
        needed = {*decisions.mentioned(), *decisions.merged, *decisions.parts, *given}
        missing = sorted((needed & decisions.remembered.keys()) - self.labels.keys())
        for id in missing:
            self._recreate(id)
        for id in missing:
            if id not in decisions.moved and (parent := self._nearest_above(id)):
                self.edges.append(Edge(id, parent, [Basis.CURATOR], 1))
        for id in sorted(needed & self.labels.keys() & decisions.remembered.keys()):
            self.labels[id].is_topic |= decisions.remembered[id].is_topic
            if id in decisions.added and not self._is_found(self.labels[id]):
                self._find_by(self.labels[id], decisions.remembered[id].name)

    def _recreate(self, id: str) -> None:
        known = self._decisions.remembered[id]
        label = self.labels[id] = Label(id, known.name, known.is_topic)
        if known.is_term:
            self._find_by(label, known.name)

    def _nearest_above(self, id: str) -> str | None:
        """Of the labels that were above it, the lowest that is still there; failing that, the top one is put back."""
        remembered, way = self._decisions.remembered, [id]
        while way[-1] in remembered and (above := [at for at in remembered[way[-1]].parents if at not in way]):
            if there := [at for at in above if at in self.labels]:
                return there[0]
            way.append(above[0])
        if way[-1] == id or way[-1] not in remembered:
            return None
        self._recreate(way[-1])
        return way[-1]

    def _is_found(self, label: Label) -> bool:
        return bool(label.terms or self.phrases.get(label.id))

    def _find_by(self, label: Label, name: str) -> None:
        if (term := self._term_of(name)) is None:
            self.phrases.setdefault(label.id, []).append(name)
        else:
            label.terms.append(term)

    def absorb(self, label: Label, merged: Label) -> None:
        label.context = label.context if self._is_found(label) else merged.context
        label.terms += merged.terms
        label.synonyms += [merged.name, *merged.synonyms]
        label.definition = label.definition or merged.definition
        self.phrases.setdefault(label.id, []).extend(self.phrases.get(merged.id, ()))

    def settle_names(self, labels: Mapping[str, Label]) -> None:
        """Takes away the synonyms that were split off, and those that repeat a name."""
        for id, name in sorted(self._decisions.separated):
            if label := labels.get(id):
                label.synonyms = [other for other in label.synonyms if other.casefold() != name.casefold()]
                self.phrases[id] = [other for other in self.phrases.get(id, ()) if other != name]
                label.terms[1:] = [term for term in label.terms[1:] if term != self._term_of(name)]
        for label in labels.values():
            label.terms = list(dict.fromkeys(label.terms))
            label.synonyms = [name for name in dict.fromkeys(label.synonyms) if name != label.name]


def _follow_tops(labels: Mapping[str, Label], proposal: Scheme, parents: Mapping[str, list[str]]) -> None:
    """A label that is now under another top topic has its meaning there."""
    proposed: dict[str, list[str]] = {}
    for edge in proposal.edges:
        proposed.setdefault(edge.child, []).append(edge.parent)

    def tops(id: str, above: Mapping[str, list[str]]) -> list[str]:
        return sorted(at for at in (id, *ancestors(id, above)) if not above.get(at))

    for label in labels.values():
        if label.context and label.context not in (now := tops(label.id, parents)):
            stands = label.context in labels and not parents.get(label.context) and now == tops(label.id, proposed)
            label.context = label.context if stands else now[0]


def _tell_siblings_apart(labels: Mapping[str, Label], parents: Mapping[str, list[str]], decisions: Decisions) -> None:
    """A name that a person chose is kept, and the learner's gets a number."""
    taken: set[tuple[str | None, str]] = set()
    for label in sorted(labels.values(), key=lambda label: label.id not in decisions.names):
        places = parents.get(label.id) or [""]
        for number in count(1):
            name = label.name if number == 1 else f"{label.name} ({number})"
            if taken.isdisjoint(claims := [(place, name.casefold()) for place in places]):
                break
        label.name = name
        taken.update(claims)
