"""Rules in plain words."""

from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import AXIOM, Atom, Rule, is_builtin, is_variable
from loregraph.reasoning.syntax import abbreviate, write_atom
from loregraph.store.terms import LG, RDF, SCHEMA, SWRLB, Term, is_iri, value_of

_OF_ITEMS = {
    LG.hasTerm: "has the term “{}”",
    LG.inTopic: "is in the topic {}",
    LG.isClassified: "is classified as {}",
    LG.suggested: "has the suggested label {}",
    LG.vetoed: "is never classified as {} by a rule",
    LG.approximates: "is likely to be about {}",
    SCHEMA.about: "has the subject {}",
    SCHEMA.name: "has the title {}",
    SCHEMA.text: "has the text {}",
    SCHEMA.description: "has the description {}",
    SCHEMA.identifier: "has the id {}",
    SCHEMA.inLanguage: "is in the language {}",
}
_TESTS = {
    SWRLB.equal: "is",
    SWRLB.notEqual: "is not",
    SWRLB.lessThan: "is less than",
    SWRLB.lessThanOrEqual: "is at most",
    SWRLB.greaterThan: "is more than",
    SWRLB.greaterThanOrEqual: "is at least",
    SWRLB.contains: "contains",
    SWRLB.containsIgnoreCase: "contains, in any case,",
    SWRLB.stringEqualIgnoreCase: "is, in any case,",
    SWRLB.startsWith: "starts with",
    SWRLB.endsWith: "ends with",
    SWRLB.matches: "matches the pattern",
}
_OPERATORS = {
    SWRLB.add: " plus ",
    SWRLB.subtract: " minus ",
    SWRLB.multiply: " times ",
    SWRLB.divide: " divided by ",
    SWRLB.stringConcat: " followed by ",
}
_FUNCTIONS = {
    SWRLB.stringLength: "the length of {}",
    SWRLB.lowerCase: "{} in lower case",
    SWRLB.upperCase: "{} in capitals",
}


def conditions(rule: Rule, labels: Labels) -> str:
    """Such as: has the term “orbit” and is in the topic Astronomy."""
    atoms = [atom for atom in rule.body if atom[::2] != (RDF.type, LG.Item)] or rule.body
    return " and ".join(_phrase(atom, _item_of(rule), labels) for atom in atoms)


def sentence(rule: Rule, labels: Labels) -> str:
    if rule.kind == LG.StandingRule:
        return rule.comment
    if rule.kind == AXIOM:
        return f"It stands for the OWL axiom {rule.name}."
    item = _item_of(rule)
    if item and rule.body:
        head = " and ".join(_phrase(atom, item, labels) for atom in rule.head)
        return f"If an item {conditions(rule, labels)}, it {head}."
    body, head = (" and ".join(_clause(atom, labels) for atom in side) for side in (rule.body, rule.head))
    return f"If {body}, then {head}." if body else f"Always, {head}."


def _item_of(rule: Rule) -> Term | None:
    """The variable for the item that the rule concludes about, if there is one."""
    subject = rule.head[0][1]
    of_it = (atom for atom in (*rule.head, *rule.body) if atom[1] == subject)
    is_item = any(atom[0] in _OF_ITEMS or atom[::2] == (RDF.type, LG.Item) for atom in of_it)
    return subject if is_item and is_variable(subject) else None


def _phrase(atom: Atom, item: Term | None, labels: Labels) -> str:
    """To follow "The item"."""
    if atom[0] in _OF_ITEMS and atom[1] == item:
        spelling = labels.spellings.get(atom[2]) if atom[0] == LG.hasTerm else None
        return _OF_ITEMS[atom[0]].format(spelling or _named(atom[2], labels))
    return _clause(atom, labels) if is_builtin(atom) or atom[0] in _OF_ITEMS else f"meets {write_atom(atom)}"


def _clause(atom: Atom, labels: Labels) -> str:
    predicate, (first, *others) = atom[0], (_named(argument, labels) for argument in atom[1:])
    if predicate in _OF_ITEMS:
        return f"{first} {_phrase(atom, atom[1], labels)}"
    if predicate in _TESTS and len(others) == 1:
        return f"{first} {_TESTS[predicate]} {others[0]}"
    if predicate in _OPERATORS:
        return f"{first} is {_OPERATORS[predicate].join(others)}"
    return f"{first} is {_FUNCTIONS[predicate].format(*others)}" if predicate in _FUNCTIONS else write_atom(atom)


def _named(argument: Term, labels: Labels) -> str:
    if is_iri(argument):
        return labels.name(argument)
    written = abbreviate(argument)
    return f"“{value_of(argument)}”" if written[0] == '"' else written
