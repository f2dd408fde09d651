"""A rule as plain values, and what makes one fit to run."""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from loregraph.errors import UsageError
from loregraph.reasoning.builtins import BUILTINS, check_constants
from loregraph.reasoning.values import canonical
from loregraph.store.terms import LG, OWL, RDF, SCHEMA, SWRLB, Term, Triple, is_iri, local_name

Atom = tuple[Term, ...]
"""A predicate and its arguments. A class atom is `(rdf:type, x, class)`. Variables are written `?name`."""

AXIOM = OWL.Axiom
"""The kind of a rule that stands for an OWL axiom."""
OVERRIDING = (SCHEMA.about, LG.isClassified)
"""A label that is stated for an item with one of these outranks a veto."""


class Rule(NamedTuple):
    iri: Term
    body: tuple[Atom, ...]
    head: tuple[Atom, ...]
    kind: Term = LG.Rule
    confidence: float | None = None
    support: int | None = None
    comment: str = ""
    enabled: bool = True
    name: str = ""

    @classmethod
    def from_json(cls, row: list[Any]) -> "Rule":
        iri, body, head, *rest = row
        return cls(iri, tuple(map(tuple, body)), tuple(map(tuple, head)), *rest)

    @property
    def kind_name(self) -> str:
        return "axiom" if self.kind == AXIOM else KIND_NAMES[self.kind]

    @property
    def title(self) -> str:
        """For messages."""
        return f"“{self.name}”" if self.name else self.iri

    @property
    def is_recorded(self) -> bool:
        """Whether `lg:firedRule` says where it held."""
        return self.kind not in (LG.StandingRule, LG.InducedRule, AXIOM)


KIND_NAMES = {
    LG.StandingRule: "standing",
    LG.NameRule: "name",
    LG.AlphaRule: "alpha",
    LG.BetaRule: "beta",
    LG.InducedRule: "induced",
    LG.Rule: "written",
}


class UnsupportedRuleError(ValueError):
    """Names the construct that the reasoner cannot run."""


class RunawayRuleError(UsageError):
    """A rule never ends, or makes more than memory can hold."""

    def __init__(self, rule: Rule, cause: object) -> None:
        super().__init__(f"The rule {rule.title} was stopped, and nothing was changed: {cause}.")


def is_variable(argument: Term) -> bool:
    return argument[0] == "?"


def variables(*atoms: Atom) -> list[Term]:
    return list(dict.fromkeys(argument for atom in atoms for argument in atom[1:] if is_variable(argument)))


def is_builtin(atom: Atom) -> bool:
    return atom[0] in BUILTINS


def is_ready(builtin: Atom, bound: Container[Term]) -> bool:
    """Whether enough of a built-in's arguments are known to run it."""
    needed = builtin[2:] if BUILTINS[builtin[0]].binds else builtin[1:]
    return all(argument in bound or not is_variable(argument) for argument in needed)


def is_crisp(rule: Rule) -> bool:
    """Whether every atom has the form `property(?x, constant)`, with the same ?x."""
    atoms = rule.body + rule.head
    subject = atoms[0][1] if rule.body else "no body"
    return is_variable(subject) and all(not is_builtin(a) and a[1] == subject and not is_variable(a[2]) for a in atoms)


def computes_values(rule: Rule) -> bool:
    """Whether it can conclude a value that no fact has, which is the only way for rules never to end."""
    if not any(map(is_builtin, rule.body)):
        return False
    read = variables(*(atom for atom in rule.body if not is_builtin(atom)))
    return any(variable not in read for variable in variables(*rule.head))


def as_triple(atom: Atom, values: Mapping[Term, Term]) -> Triple:
    return values.get(atom[1], atom[1]), atom[0], values.get(atom[2], atom[2])


def runnable(rule: Rule) -> Rule:
    """With canonical literals, and without `owl:Thing(?x)`, which everything meets."""
    if not any(argument[0] == '"' or argument == OWL.Thing for atom in rule.body + rule.head for argument in atom):
        return rule
    body, head = (
        tuple(tuple(map(canonical, atom)) for atom in side if atom[::2] != (RDF.type, OWL.Thing))
        for side in (rule.body, rule.head)
    )
    return rule._replace(body=body, head=head)


def check_rule(rule: Rule) -> None:
    """Raises UnsupportedRuleError, naming the cause, unless the reasoner can run the rule."""
    if not rule.head:
        raise UnsupportedRuleError("it has no head, and constraints are not checked")
    for atom in rule.body + rule.head:
        _check_atom(atom)
    if computed := [atom for atom in rule.head if is_builtin(atom)]:
        raise UnsupportedRuleError(f"swrlb:{local_name(computed[0][0])} is in its head, where no built-in can be")
    body = runnable(rule).body
    bound = {argument for atom in body if not is_builtin(atom) for argument in atom[1:]}
    waiting = [atom for atom in body if is_builtin(atom)]
    while ready := [atom for atom in waiting if is_ready(atom, bound)]:
        bound.update(variables(*ready))
        waiting = [atom for atom in waiting if atom not in ready]
    for atom in waiting:
        unbound = [variable for variable in variables(atom) if variable not in bound]
        raise UnsupportedRuleError(f"{unbound[-1]} is unbound: no atom gives swrlb:{local_name(atom[0])} its value")
    for variable in variables(*rule.head):
        if variable not in bound:
            where = "only owl:Thing binds it" if variable in variables(*rule.body) else "not in its body"
            raise UnsupportedRuleError(f"{variable} is in its head but {where}")


def _check_atom(atom: Atom) -> None:
    predicate, *arguments = atom
    if predicate == RDF.type and SWRLB.holds(arguments[-1]):
        predicate = arguments.pop()  # with one argument, it was taken for a class
    if SWRLB.holds(predicate):
        name, builtin = f"swrlb:{local_name(predicate)}", BUILTINS.get(predicate)
        if builtin is None:
            raise UnsupportedRuleError(f"the built-in {name} is not supported")
        if len(arguments) not in builtin.arity:
            raise UnsupportedRuleError(f"{name} takes {builtin.arity_in_words} arguments, not {len(arguments)}")
        try:
            check_constants(predicate, arguments)
        except ValueError as error:
            raise UnsupportedRuleError(f"{name} cannot be run: {error}") from None
    elif len(arguments) != 2:
        raise UnsupportedRuleError(f"the property {predicate} takes 2 arguments, not {len(arguments)}")
    elif predicate == OWL.sameAs:
        raise UnsupportedRuleError("sameAs is not supported; swrlb:equal compares two IRIs")
    elif not is_variable(arguments[0]) and not is_iri(arguments[0]):
        raise UnsupportedRuleError(f"the value {arguments[0]} stands where a subject must")
