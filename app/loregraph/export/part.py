"""Cuts a library down to one branch or a sample of its items, so that a DL reasoner can cope with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from loregraph.reasoning.rules import AXIOM, Rule, is_variable
from loregraph.reasoning.syntax import LABEL_PROPERTIES
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import LG, RDF, SCHEMA, SKOS, Term, Triple, digest, is_iri

_TRIMMED_CLASSES = {LG.Item, LG.Term, LG.Label, SKOS.Concept, LG.Synset, LG.Package, LG.Module, SCHEMA.Course}


@dataclass
class Part:
    triples: list[Triple]
    rules: list[Rule]
    labels: set[Term] | None = None
    """Those whose classifications follow from the part alone; None for all."""

    def decides(self, label: Term) -> bool:
        return self.labels is None or label in self.labels


def cut(whole: Part, branch: Term | None, sample: int | None) -> Part:
    if branch is None and sample is None:
        return whole
    triples, rules = whole.triples, whole.rules
    parents = objects_by_subject(triples, SKOS.broader)
    items = {s for s, p, o in triples if p == RDF.type and o == LG.Item}
    labels: set[Term] | None = None
    if branch:
        labels = _reached([branch], _inverse(triples, SKOS.broader)) | _reached([branch], parents)
        items &= {s for s, p, o in triples if o == branch and p in (LG.isClassified, LG.vetoed)}
        rules = [rule for rule in rules if not _concluded(rule) or not labels.isdisjoint(_concluded(rule))]
    if sample is not None:
        items = set(sorted(items, key=digest)[:sample])
        rules = _that_matter(rules, [triple for triple in triples if triple[0] in items])
        used = [o for s, p, o in triples if s in items and p in LABEL_PROPERTIES]
        needed = _reached([*used, *filter(None, [branch]), *(c for rule in rules for c in _concluded(rule))], parents)
        labels = needed if labels is None else labels & needed
    assert labels is not None
    return Part(_trimmed(triples, rules, items, labels), rules, labels)


def _concluded(rule: Rule) -> list[Term]:
    return [atom[2] for atom in rule.head if atom[0] in LABEL_PROPERTIES and not is_variable(atom[2])]


def _that_matter(rules: list[Rule], facts: list[Triple]) -> list[Rule]:
    """Of the learned rules, only those whose conditions one of the items meets."""
    meeting: dict[tuple[Term, ...], set[Term]] = defaultdict(set)
    for s, p, o in facts:
        meeting[p, o].add(s)

    def is_met(rule: Rule) -> bool:
        conditions = [meeting.get(atom[::2], set()) for atom in rule.body if is_iri(atom[-1])]
        return not conditions or bool(set.intersection(*conditions))

    return [rule for rule in rules if rule.kind in (LG.Rule, LG.StandingRule, AXIOM) or is_met(rule)]


def _trimmed(triples: list[Triple], rules: list[Rule], items: set[Term], labels: set[Term]) -> list[Triple]:
    """A term or label that a rule only mentions keeps its names, and the facts that the rule tests."""
    atoms = [atom for rule in rules for atom in (*rule.body, *rule.head)]
    tested = {(atom[0], atom[-1]) for atom in atoms}
    if any(atom[0] == LG.hasTerm and is_variable(atom[2]) for atom in atoms):
        tested |= {(p, o) for s, p, o in triples if p == LG.hasTerm and s in items}
    mentioned = {term for atom in (*atoms, *tested) for term in atom[1:]}
    senses = [o for s, p, o in triples if p == LG.sense and s in labels]
    kept = labels | _reached(senses, objects_by_subject(triples, LG.hypernym))
    kept |= _reached(items, _inverse(triples, SCHEMA.hasPart))
    outside = {s for s, p, o in triples if p == RDF.type and o in _TRIMMED_CLASSES} - kept

    def is_kept(s: Term, p: Term, o: Term) -> bool:
        if s in outside:
            return s in mentioned and (p in (RDF.type, SKOS.inScheme) or not is_iri(o))
        return o not in outside or (p, o) in tested

    return [triple for triple in triples if is_kept(*triple)]


def _inverse(triples: list[Triple], predicate: Term) -> dict[Term, list[Term]]:
    return objects_by_subject(((o, p, s) for s, p, o in triples if p == predicate), predicate)


def _reached(starts: Iterable[Term], links: dict[Term, list[Term]]) -> set[Term]:
    found = level = set(starts)
    while level := {linked for thing in level for linked in links.get(thing, ())} - found:
        found |= level
    return found
