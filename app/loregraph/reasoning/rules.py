"""A rule as plain values."""

from typing import Any, NamedTuple

from loregraph.store.terms import LG, Term

Atom = tuple[Term, ...]
"""A predicate and its arguments. A class atom is `(rdf:type, x, class)`. Variables are written `?name`."""


class Rule(NamedTuple):
    iri: Term
    body: tuple[Atom, ...]
    head: tuple[Atom, ...]
    kind: Term = LG.Rule
    confidence: float | None = None
    support: int | None = None
    comment: str = ""

    @classmethod
    def from_json(cls, row: list[Any]) -> "Rule":
        iri, body, head, *rest = row
        return cls(iri, tuple(map(tuple, body)), tuple(map(tuple, head)), *rest)

    @property
    def kind_name(self) -> str:
        return KIND_NAMES[self.kind]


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


def is_variable(argument: Term) -> bool:
    return argument[0] == "?"


def variables(*atoms: Atom) -> list[Term]:
    return list(dict.fromkeys(argument for atom in atoms for argument in atom[1:] if is_variable(argument)))
