"""Rules in plain words."""

from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Atom, Rule, is_variable
from loregraph.reasoning.syntax import write_atom
from loregraph.store.terms import LG, RDF, SCHEMA

_PHRASES = {
    LG.hasTerm: "has the term “{}”",
    LG.inTopic: "is in the topic {}",
    LG.isClassified: "is classified as {}",
    SCHEMA.about: "has the subject {}",
}


def conditions(rule: Rule, labels: Labels) -> str:
    """Such as: has the term “orbit” and is in the topic Astronomy."""
    atoms = [atom for atom in rule.body if atom[::2] != (RDF.type, LG.Item)] or rule.body
    return " and ".join(_phrase(atom, labels) for atom in atoms)


def sentence(rule: Rule, labels: Labels) -> str:
    if rule.kind == LG.StandingRule:
        return rule.comment
    return f"If an item {conditions(rule, labels)}, it {' and '.join(_phrase(atom, labels) for atom in rule.head)}."


def _phrase(atom: Atom, labels: Labels) -> str:
    if atom[0] in _PHRASES and not is_variable(atom[2]):
        return _PHRASES[atom[0]].format(
            (atom[0] == LG.hasTerm and labels.spellings.get(atom[2])) or labels.name(atom[2])
        )
    return f"meets {write_atom(atom)}"
