"""Rules to and from SWRL's RDF form."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import count

from loregraph.reasoning.rules import KIND_NAMES, Atom, Rule, UnsupportedRuleError, is_variable, variables
from loregraph.store.terms import (
    GENID,
    LG,
    RDF,
    RDFS,
    SWRL,
    Namespace,
    Term,
    Triple,
    digest,
    is_iri,
    literal,
    local_name,
    number,
    value_of,
)

VARIABLE = Namespace("urn:swrl:var#")

_DESCRIBING = {RDF.type, RDF.first, RDF.rest, RDFS.label, RDFS.comment, LG.confidence, LG.support}


def rule_triples(rule: Rule, data_properties: Container[Term] = ()) -> Iterator[Triple]:
    """With `lg:concludes` and `lg:usesTerm`, so that a query need not walk the lists."""
    stem = digest(rule.iri)
    nodes = (GENID[f"{stem}-{at}"] for at in count())
    yield rule.iri, RDF.type, SWRL.Imp
    yield rule.iri, RDF.type, rule.kind
    for side, atoms in ((SWRL.body, rule.body), (SWRL.head, rule.head)):
        holder, link = rule.iri, side
        for atom in atoms:
            cell, node = next(nodes), next(nodes)
            yield from ((holder, link, cell), (cell, RDF.type, SWRL.AtomList), (cell, RDF.first, node))
            yield from _atom_triples(node, atom, data_properties)
            holder, link = cell, RDF.rest
        yield holder, link, RDF.nil
    yield from ((_node(variable), RDF.type, SWRL.Variable) for variable in variables(*rule.body, *rule.head))
    yield from ((rule.iri, LG.concludes, a[2]) for a in rule.head if a[0] == LG.isClassified and is_iri(a[2]))
    yield from ((rule.iri, LG.usesTerm, a[2]) for a in rule.body if a[0] == LG.hasTerm and is_iri(a[2]))
    if rule.confidence is not None:
        yield rule.iri, LG.confidence, number(float(rule.confidence))
    if rule.support is not None:
        yield rule.iri, LG.support, number(rule.support)
    if rule.comment:
        yield rule.iri, RDFS.comment, literal(rule.comment)


def _atom_triples(node: Term, atom: Atom, data_properties: Container[Term]) -> Iterator[Triple]:
    predicate, first, second = atom
    yield node, SWRL.argument1, _node(first)
    if predicate == RDF.type:
        yield from ((node, RDF.type, SWRL.ClassAtom), (node, SWRL.classPredicate, second))
    else:
        valued = second[0] == '"' or predicate in data_properties
        yield node, RDF.type, SWRL.DatavaluedPropertyAtom if valued else SWRL.IndividualPropertyAtom
        yield from ((node, SWRL.propertyPredicate, predicate), (node, SWRL.argument2, _node(second)))


def _node(argument: Term) -> Term:
    return VARIABLE[argument[1:]] if is_variable(argument) else argument


def read_rules(triples: Iterable[Triple]) -> tuple[list[Rule], list[str]]:
    """The rules that can be run, and a sentence about each that cannot."""
    reader = _Reader(triples)
    rules, problems = [], []
    for node in reader.rule_nodes:
        try:
            rules.append(reader.rule(node))
        except UnsupportedRuleError as error:
            problems.append(f"The rule {reader.name(node)} is not run: {error}.")
    return rules, problems


class _Reader:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._values: dict[tuple[Term, Term], Term] = {}
        self._types: dict[Term, list[Term]] = defaultdict(list)
        is_a, swrl = RDF.type, "<" + SWRL.base
        for s, p, o in triples:
            if p == is_a:
                self._types[s].append(o)
            elif p in _DESCRIBING or p.startswith(swrl):
                self._values[s, p] = o
        self.rule_nodes = [node for node, types in self._types.items() if SWRL.Imp in types]
        self._variable_names: dict[Term, Term] = {}

    def name(self, node: Term) -> str:
        label = self._values.get((node, RDFS.label))
        return f"“{value_of(label)}”" if label else node

    def rule(self, node: Term) -> Rule:
        self._variable_names = {}
        body, head = (tuple(map(self._atom, self._list(self._one(node, side)))) for side in (SWRL.body, SWRL.head))
        if unbound := [variable for variable in variables(*head) if variable not in variables(*body)]:
            raise UnsupportedRuleError(f"{unbound[0]} is in its head but not in its body")
        confidence, support, comment = (self._values.get((node, p)) for p in (LG.confidence, LG.support, RDFS.comment))
        try:
            measures = (
                float(value_of(confidence)) if confidence else None,
                int(value_of(support)) if support else None,
            )
        except ValueError:
            raise UnsupportedRuleError("its confidence or support is not a number") from None
        kind = next((kind for kind in KIND_NAMES if kind in self._types[node]), LG.Rule)
        return Rule(node, body, head, kind, *measures, value_of(comment) if comment else "")

    def _one(self, node: Term, predicate: Term) -> Term:
        if (node, predicate) not in self._values:
            raise UnsupportedRuleError(f"a part of it lacks its {local_name(predicate)}")
        return self._values[node, predicate]

    def _list(self, cell: Term) -> list[Term]:
        members: dict[Term, Term] = {}
        while cell != RDF.nil:
            if cell in members:
                raise UnsupportedRuleError("one of its lists has no end")
            members[cell] = self._one(cell, RDF.first)
            cell = self._one(cell, RDF.rest)
        return list(members.values())

    def _atom(self, node: Term) -> Atom:
        if class_ := self._values.get((node, SWRL.classPredicate)):
            if GENID.holds(class_):
                raise UnsupportedRuleError("it uses a class expression, where only named classes are supported")
            return RDF.type, self._argument(node, SWRL.argument1), class_
        if predicate := self._values.get((node, SWRL.propertyPredicate)):
            if GENID.holds(predicate):
                raise UnsupportedRuleError("it uses a property expression")
            return predicate, self._argument(node, SWRL.argument1), self._argument(node, SWRL.argument2)
        kinds = ", ".join(map(local_name, self._types.get(node, []))) or "untyped atom"
        raise UnsupportedRuleError(f"it uses a {kinds}")

    def _argument(self, atom: Term, position: Term) -> Term:
        node = self._one(atom, position)
        if SWRL.Variable not in self._types.get(node, ()):
            return node
        if node not in self._variable_names:
            name = "?" + ("".join(filter(str.isalnum, local_name(node))) or "v")
            taken = name in self._variable_names.values()
            self._variable_names[node] = f"{name}_{len(self._variable_names)}" if taken else name
        return self._variable_names[node]
