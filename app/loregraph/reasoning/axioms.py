"""OWL's axioms as rules, as far as rules can say them, and the names of the others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, product

from loregraph.reasoning.rules import AXIOM, Atom, Rule, UnsupportedRuleError, check_rule
from loregraph.reasoning.selection import RuleIndex, needs_of
from loregraph.reasoning.swrl import list_members
from loregraph.reasoning.syntax import abbreviate
from loregraph.store.terms import GENID, OWL, RDF, RDFS, XSD, Term, Triple, digest, is_iri, mint

Atoms = tuple[Atom, ...]

_RUN = {RDFS.subClassOf, OWL.equivalentClass, RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf}
_RUN |= {RDFS.domain, RDFS.range, OWL.propertyChainAxiom}
_NOT_RUN = {OWL.disjointWith, OWL.propertyDisjointWith, OWL.disjointUnionOf, OWL.hasKey, OWL.sameAs, OWL.imports}
_CONSTRUCTORS = (OWL.intersectionOf, OWL.unionOf, OWL.complementOf, OWL.oneOf)
_RESTRICTIONS = (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.hasSelf, OWL.onDatatype)
_KINDS_RUN = {OWL.SymmetricProperty, OWL.TransitiveProperty}
_KINDS_NOT_RUN = {
    *(OWL[f"{name}Property"] for name in ("Functional", "InverseFunctional", "Reflexive", "Irreflexive", "Asymmetric")),
    *(OWL.AllDisjointClasses, OWL.AllDisjointProperties, OWL.NegativePropertyAssertion),
}
_STATING = {*_RUN, *_NOT_RUN, *_CONSTRUCTORS}
_DESCRIBING = {*_STATING, *_RESTRICTIONS, OWL.onProperty, OWL.members, OWL.distinctMembers, RDF.first, RDF.rest}
_ANYTHING = (OWL.Thing, RDFS.Resource, RDFS.Literal, OWL.topObjectProperty, OWL.topDataProperty)
_DEEPEST, _MOST_CASES = 20, 1000


def read_axioms(triples: list[Triple], core: list[Triple], rules: Sequence[Rule]) -> tuple[list[Rule], list[str]]:
    """The axioms to run beside some rules, and a note on those that cannot be run.

    Those of the `core` ontology are run only for what a rule or another axiom reads, and are never in the note.
    """
    graph, own = _Ontology(triples), _Ontology(core)
    known = {own.shape(axiom) for axiom in own.axioms}
    axioms: list[Rule] = []
    spare = graph.differences() if any(need[0] == OWL.differentFrom for need in needs_of(rules)) else []
    skipped: Counter[str] = Counter()
    for axiom in graph.axioms:
        found, causes = graph.rules(axiom)
        if graph.shape(axiom) not in known:
            axioms += found
            skipped.update(causes)
        elif axiom[1] in (RDFS.subClassOf, RDFS.subPropertyOf, OWL.inverseOf) and not GENID.holds(axiom[2]):
            spare += found
    listed = "; ".join(f"{cause} ({times:,})" for cause, times in sorted(skipped.items()))
    notes = [f"These OWL constructs are not reasoned with: {listed}."] if skipped else []
    return axioms + _needed(spare, [*rules, *axioms]), notes


def _needed(spare: list[Rule], readers: list[Rule]) -> list[Rule]:
    index, chosen = RuleIndex(spare), set[Rule]()
    needs = needs_of(readers)
    while new := {rule for need in needs for rule, _ in index.concluding(*need)} - chosen:
        chosen |= new
        # One direction of an inverse does not call for the other, which would double every hierarchy.
        needs = needs_of(rule for rule in new if rule.body and rule.body[0][1] == rule.head[0][1])
    return [rule for rule in spare if rule in chosen]


def _rule(axiom: Triple, body: Atoms, head: Atoms) -> Rule:
    name = " ".join("[…]" if GENID.holds(term) else "a" if term == RDF.type else abbreviate(term) for term in axiom)
    return Rule(mint("axiom", digest(repr((body, head)))), body, head, AXIOM, name=name)


class _Ontology:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self.axioms: dict[Triple, None] = {}
        self._parts: dict[Term, dict[Term, Term]] = defaultdict(dict)
        self._all_different: list[Term] = []
        self._datatypes = {RDF.PlainLiteral, RDF.langString, RDF.XMLLiteral, OWL.real, OWL.rational}
        self._causes: set[str] = set()
        self._fresh = count()
        is_a, kinds, blank = RDF.type, _KINDS_RUN | _KINDS_NOT_RUN, f"<{GENID.base}"
        for triple in triples:
            s, p, o = triple
            if p == is_a:
                if o in kinds or o.startswith(blank):
                    self.axioms[triple] = None
                elif o == OWL.AllDifferent:
                    self._all_different.append(s)
                elif o == RDFS.Datatype:
                    self._datatypes.add(s)
            elif p in _DESCRIBING:
                self._parts[s][p] = o
                builds_expression = s.startswith(blank) and (p in _CONSTRUCTORS or p == OWL.inverseOf)
                if p in _STATING and not builds_expression:
                    self.axioms[triple] = None

    def shape(self, axiom: Triple) -> object:
        """The same for a copy of the axiom in another file, where its blank node has another name."""
        return axiom[:2], frozenset(self._parts[axiom[2]].items()) if GENID.holds(axiom[2]) else axiom[2]

    def differences(self) -> list[Rule]:
        """What makes `differentFrom` atoms hold."""
        groups = ((group, RDF.type, OWL.AllDifferent) for group in self._all_different)
        axioms = ((OWL.differentFrom, RDF.type, OWL.SymmetricProperty), *groups)
        return [rule for axiom in axioms for rule in self.rules(axiom)[0]]

    def rules(self, axiom: Triple) -> tuple[list[Rule], set[str]]:
        """With the names of the parts that no rule can say."""
        self._fresh, self._causes = count(), set()
        rules = []
        try:
            for body, head in self._implications(*axiom):
                rules.append(rule := _rule(axiom, body, head))
                check_rule(rule)
        except UnsupportedRuleError:
            return [], {f"{abbreviate(axiom[1])} of an unusual form"}
        return rules, self._causes

    def _implications(self, s: Term, p: Term, o: Term) -> Iterator[tuple[Atoms, Atoms]]:
        link = self._link
        if p in _NOT_RUN or o in _KINDS_NOT_RUN:
            self._causes.add(abbreviate(o if p == RDF.type else p))
        elif p in (RDFS.subClassOf, OWL.equivalentClass, *_CONSTRUCTORS):
            # A named class with a constructor of its own is equivalent to what that builds.
            named, other = (s, False), (s, True) if p in _CONSTRUCTORS else (o, False)
            for below, above in [(named, other)] if p == RDFS.subClassOf else [(named, other), (other, named)]:
                for body in self._conditions(below[0], "?x", unfold=below[1]):
                    yield from self._consequences(above[0], "?x", body, unfold=above[1])
        elif p in (RDFS.domain, RDFS.range):
            yield from self._consequences(o, "?x" if p == RDFS.domain else "?y", (link(s, "?x", "?y"),))
        elif p in (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf):
            sides = (link(s, "?x", "?y"),), (link(o, "?y", "?x") if p == OWL.inverseOf else link(o, "?x", "?y"),)
            if o not in _ANYTHING:
                yield from [sides] if p == RDFS.subPropertyOf else [sides, sides[::-1]]
        elif p == OWL.propertyChainAxiom:
            chain = tuple(link(step, f"?x{at}", f"?x{at + 1}") for at, step in enumerate(self._list(o)))
            yield chain, (link(s, "?x0", f"?x{len(chain)}"),)
        elif o == OWL.SymmetricProperty:
            yield (link(s, "?x", "?y"),), (link(s, "?y", "?x"),)
        elif o == OWL.TransitiveProperty:
            yield (link(s, "?x", "?y"), link(s, "?y", "?z")), (link(s, "?x", "?z"),)
        elif o == OWL.AllDifferent:
            members = self._list(self._parts[s].get(OWL.distinctMembers) or self._parts[s].get(OWL.members, RDF.nil))
            yield (), tuple((OWL.differentFrom, *pair) for pair in combinations(members, 2))
        else:
            yield from self._consequences(o, s, ())

    def _link(self, property_: Term, one: Term, other: Term) -> Atom:
        if GENID.holds(property_):
            property_, one, other = self._parts[property_].get(OWL.inverseOf, property_), other, one
        if GENID.holds(property_) or not is_iri(property_):
            raise UnsupportedRuleError
        return property_, one, other

    def _conditions(self, class_: Term, thing: Term, depth: int = 0, unfold: bool = False) -> list[Atoms]:
        """The bodies, any one of which makes the thing a member."""
        form, value = self._form(class_, depth, unfold)
        if form == RDF.type:
            return [((RDF.type, thing, class_),)] if class_ not in _ANYTHING else [()] if depth else self._skip(class_)
        if form in (OWL.intersectionOf, OWL.unionOf):
            each = [self._conditions(member, thing, depth + 1) for member in self._list(value)]
            if form == OWL.unionOf:
                return [body for bodies in each for body in bodies]
            if math.prod(map(len, each)) > _MOST_CASES:
                raise UnsupportedRuleError
            return [sum(bodies, ()) for bodies in product(*each)]
        if form == OWL.hasValue:
            return [(self._restricted(class_, thing, value),)]
        if form == OWL.someValuesFrom:
            other = f"?v{next(self._fresh)}"
            return [(self._restricted(class_, thing, other), *b) for b in self._conditions(value, other, depth + 1)]
        return self._skip(form, "as a condition")

    def _consequences(
        self, class_: Term, thing: Term, body: Atoms, depth: int = 0, unfold: bool = False
    ) -> Iterator[tuple[Atoms, Atoms]]:
        """What follows if the body makes the thing a member."""
        form, value = self._form(class_, depth, unfold)
        if form == RDF.type:
            yield from [] if class_ in _ANYTHING else [(body, ((RDF.type, thing, class_),))]
        elif form == OWL.intersectionOf:
            for member in self._list(value):
                yield from self._consequences(member, thing, body, depth + 1)
        elif form == OWL.hasValue:
            yield body, (self._restricted(class_, thing, value),)
        elif form == OWL.allValuesFrom:
            other = f"?v{next(self._fresh)}"
            yield from self._consequences(value, other, (*body, self._restricted(class_, thing, other)), depth + 1)
        else:
            self._skip(form, "as a conclusion")

    def _form(self, class_: Term, depth: int, unfold: bool) -> tuple[Term, Term]:
        """How the class is built, and from what. A named one has the form `rdf:type`."""
        if depth > _DEEPEST or not is_iri(class_):
            raise UnsupportedRuleError
        if class_ in self._datatypes or XSD.holds(class_):
            return RDFS.Datatype, class_
        if class_ == OWL.Nothing:
            return class_, class_
        if not unfold and not GENID.holds(class_):
            return RDF.type, class_
        parts = self._parts[class_]
        built = ((form, parts[form]) for form in (*_CONSTRUCTORS, *_RESTRICTIONS) if form in parts)
        return next(built, (OWL.cardinality if OWL.onProperty in parts else OWL.Class, class_))

    def _restricted(self, restriction: Term, thing: Term, value: Term) -> Atom:
        return self._link(self._parts[restriction].get(OWL.onProperty, restriction), thing, value)

    def _skip(self, form: Term, place: str = "as a condition") -> list[Atoms]:
        is_restriction = form in (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasSelf, OWL.cardinality)
        self._causes.add(f"{abbreviate(form)}{' restriction' * is_restriction} {place}")
        return []

    def _list(self, cell: Term) -> list[Term]:
        return list_members(cell, lambda node, link: self._parts[node].get(link))
