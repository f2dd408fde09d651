"""Rules to and from SWRL's RDF form."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import count

from loregraph.reasoning.rules import KIND_NAMES, Atom, Rule, UnsupportedRuleError, check_rule, is_variable, variables
from loregraph.store.terms import (
    GENID,
    LG,
    OWL,
    RDF,
    RDFS,
    SWRL,
    SWRLA,
    SWRLB,
    XSD,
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
_IDENTITY_ATOMS = {OWL.differentFrom: SWRL.DifferentIndividualsAtom, OWL.sameAs: SWRL.SameIndividualAtom}


def rule_triples(rule: Rule, data_properties: Container[Term] = ()) -> Iterator[Triple]:
    """With `lg:concludes` and `lg:usesTerm`, so that a query need not walk the lists."""
    stem = digest(rule.iri)
    nodes = (GENID[f"{stem}-{at}"] for at in count())
    # What built-ins take and give are values, so the properties that carry them are data properties.
    values = set(variables(*(atom for atom in rule.body if _takes_values(atom))))
    yield rule.iri, RDF.type, SWRL.Imp
    yield rule.iri, RDF.type, rule.kind
    for side, atoms in ((SWRL.body, rule.body), (SWRL.head, rule.head)):
        holder, link = rule.iri, side
        for atom in atoms:
            cell, node = next(nodes), next(nodes)
            yield from ((holder, link, cell), (cell, RDF.type, SWRL.AtomList), (cell, RDF.first, node))
            if SWRLB.holds(atom[0]):
                yield from _builtin_triples(node, atom, nodes)
            else:
                yield from _atom_triples(node, atom, atom[0] in data_properties or atom[2] in values)
            holder, link = cell, RDF.rest
        yield holder, link, RDF.nil
    yield from ((_node(variable), RDF.type, SWRL.Variable) for variable in variables(*rule.body, *rule.head))
    yield from (
        (rule.iri, LG.concludes, a[2]) for a in rule.head if a[0] in (LG.isClassified, LG.approximates) and is_iri(a[2])
    )
    yield from ((rule.iri, LG.usesTerm, a[2]) for a in rule.body if a[0] == LG.hasTerm and is_iri(a[2]))
    if rule.confidence is not None:
        yield rule.iri, LG.confidence, number(float(rule.confidence))
    if rule.support is not None:
        yield rule.iri, LG.support, number(rule.support)
    if rule.comment:
        yield rule.iri, RDFS.comment, literal(rule.comment)
    if rule.name:
        yield rule.iri, RDFS.label, literal(rule.name)
    if not rule.enabled:
        yield rule.iri, SWRLA.isRuleEnabled, f'"false"^^{XSD.boolean}'


def _takes_values(atom: Atom) -> bool:
    """Equality also compares individuals, unless it is with a value."""
    if atom[0] in (SWRLB.equal, SWRLB.notEqual):
        return any(argument[0] == '"' for argument in atom)
    return SWRLB.holds(atom[0])


def _builtin_triples(node: Term, atom: Atom, nodes: Iterator[Term]) -> Iterator[Triple]:
    yield from ((node, RDF.type, SWRL.BuiltinAtom), (node, SWRL.builtin, atom[0]))
    holder, link = node, SWRL.arguments
    for argument, cell in zip(atom[1:], nodes, strict=False):
        yield from ((holder, link, cell), (cell, RDF.type, RDF.List), (cell, RDF.first, _node(argument)))
        holder, link = cell, RDF.rest
    yield holder, link, RDF.nil


def _atom_triples(node: Term, atom: Atom, has_value: bool) -> Iterator[Triple]:
    predicate, first, second = atom
    yield node, SWRL.argument1, _node(first)
    if predicate == RDF.type and not is_variable(second):
        yield from ((node, RDF.type, SWRL.ClassAtom), (node, SWRL.classPredicate, second))
    elif predicate in _IDENTITY_ATOMS:
        yield from ((node, RDF.type, _IDENTITY_ATOMS[predicate]), (node, SWRL.argument2, _node(second)))
    else:
        valued = has_value or second[0] == '"'
        yield node, RDF.type, SWRL.DatavaluedPropertyAtom if valued else SWRL.IndividualPropertyAtom
        yield from ((node, SWRL.propertyPredicate, predicate), (node, SWRL.argument2, _node(second)))


def _node(argument: Term) -> Term:
    return VARIABLE[argument[1:]] if is_variable(argument) else argument


def switches_off(triple: Triple) -> bool:
    return triple[1] == SWRLA.isRuleEnabled and value_of(triple[2]).lower() in ("false", "0")


def read_rules(triples: Iterable[Triple]) -> tuple[list[Rule], list[str]]:
    """The rules that can be run, disabled ones included, and a sentence about each enabled one that cannot."""
    reader = _Reader(triples)
    rules, problems = [], []
    for node in reader.rule_nodes:
        try:
            rules.append(reader.rule(node))
        except UnsupportedRuleError as error:
            if node not in reader.disabled:
                problems.append(f"The rule {reader.name(node)} is not run: {error}.")
    return rules, problems


def list_members(cell: Term, value: Callable[[Term, Term], Term | None]) -> list[Term]:
    """Of an RDF list. `value` gives the object for a subject and a predicate."""
    members: dict[Term, Term] = {}
    while cell != RDF.nil:
        first, rest = value(cell, RDF.first), value(cell, RDF.rest)
        if cell in members or not first or not rest:
            raise UnsupportedRuleError("one of its lists has no end")
        members[cell], cell = first, rest
    return list(members.values())


class _Reader:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._values: dict[tuple[Term, Term], Term] = {}
        self._types: dict[Term, list[Term]] = defaultdict(list)
        self.disabled: set[Term] = set()
        is_a, swrl, switch = RDF.type, "<" + SWRL.base, SWRLA.isRuleEnabled
        for s, p, o in triples:
            if p == is_a:
                self._types[s].append(o)
            elif p in _DESCRIBING or p.startswith(swrl):
                self._values[s, p] = o
            elif p == switch and switches_off((s, p, o)):
                self.disabled.add(s)
        self.rule_nodes = [node for node, types in self._types.items() if SWRL.Imp in types]
        self._variable_names: dict[Term, Term] = {}

    def name(self, node: Term) -> str:
        label = self._values.get((node, RDFS.label))
        return f"“{value_of(label)}”" if label else node

    def rule(self, node: Term) -> Rule:
        self._variable_names = {}
        body, head = (tuple(map(self._atom, self._list(self._one(node, side)))) for side in (SWRL.body, SWRL.head))
        confidence, support = (self._values.get((node, p)) for p in (LG.confidence, LG.support))
        comment, name = (value_of(self._values.get((node, p), '""')) for p in (RDFS.comment, RDFS.label))
        try:
            measures = (
                float(value_of(confidence)) if confidence else None,
                int(value_of(support)) if support else None,
            )
        except ValueError:
            raise UnsupportedRuleError("its confidence or support is not a number") from None
        kind = next((kind for kind in KIND_NAMES if kind in self._types[node]), LG.Rule)
        rule = Rule(node, body, head, kind, *measures, comment, node not in self.disabled, name)
        check_rule(rule)
        return rule

    def _one(self, node: Term, predicate: Term) -> Term:
        if (node, predicate) not in self._values:
            raise UnsupportedRuleError(f"a part of it lacks its {local_name(predicate)}")
        return self._values[node, predicate]

    def _list(self, cell: Term) -> list[Term]:
        return list_members(cell, self._one)

    def _atom(self, node: Term) -> Atom:
        if class_ := self._values.get((node, SWRL.classPredicate)):
            if GENID.holds(class_):
                raise UnsupportedRuleError("it uses a class expression, where only named classes are supported")
            return RDF.type, self._argument(self._one(node, SWRL.argument1)), class_
        if predicate := self._values.get((node, SWRL.propertyPredicate)):
            if GENID.holds(predicate):
                raise UnsupportedRuleError("it uses a property expression")
            return predicate, *self._both_arguments(node)
        if builtin := self._values.get((node, SWRL.builtin)):
            if not SWRLB.holds(builtin):
                raise UnsupportedRuleError(f"the built-in {builtin} is not supported")
            return builtin, *map(self._argument, self._list(self._one(node, SWRL.arguments)))
        for predicate, kind in _IDENTITY_ATOMS.items():
            if kind in self._types.get(node, ()):
                return predicate, *self._both_arguments(node)
        kinds = ", ".join(map(local_name, self._types.get(node, []))) or "untyped atom"
        raise UnsupportedRuleError(f"it uses a {kinds}")

    def _both_arguments(self, atom: Term) -> tuple[Term, Term]:
        return self._argument(self._one(atom, SWRL.argument1)), self._argument(self._one(atom, SWRL.argument2))

    def _argument(self, node: Term) -> Term:
        if SWRL.Variable not in self._types.get(node, ()):
            return node
        if node not in self._variable_names:
            name = "?" + ("".join(filter(str.isalnum, local_name(node))) or "v")
            taken = name in self._variable_names.values()
            self._variable_names[node] = f"{name}_{len(self._variable_names)}" if taken else name
        return self._variable_names[node]
