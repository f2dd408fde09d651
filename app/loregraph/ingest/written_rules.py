"""The edits that add a person's rule, take it away, and switch any rule on or off."""

from collections.abc import Iterable, Mapping

from loregraph.ingest.edits import Edit
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Atom, Rule, is_variable, variables
from loregraph.reasoning.swrl import rule_triples
from loregraph.store.terms import (
    GENID,
    ID,
    LG,
    RDF,
    RDFS,
    SWRLA,
    XSD,
    Term,
    Triple,
    digest,
    is_iri,
    literal,
    local_name,
    slug,
)

_OFF, *_OTHER_SWITCHES = (f'"{value}"^^{XSD.boolean}' for value in ("false", "0", "true", "1"))


def shape(rule: Rule) -> str:
    """The same for rules that differ only in the order of their atoms and the names of their variables."""

    def blanked(atom: Atom) -> list[str]:
        return ["?" if is_variable(term) else term for term in atom]

    body, head = (sorted(dict.fromkeys(side), key=blanked) for side in (rule.body, rule.head))
    names = {variable: f"?{at}" for at, variable in enumerate(variables(*head, *body))}
    sides = (sorted(" ".join(names.get(term, term) for term in atom) for atom in side) for side in (body, head))
    return digest(*("\n".join(side) for side in sides))


def as_written(rule: Rule) -> Rule:
    """As a person's rule. Its IRI comes from what it says, so that writing it twice makes one rule."""
    about = next((slug(local_name(atom[-1]))[:40] for atom in rule.head if is_iri(atom[-1])), "rule")
    kind = "veto" if any(atom[0] == LG.vetoed for atom in rule.head) else "written"
    iri = ID[f"rule/{about}-{kind}-{shape(rule)[:8]}"]
    return rule._replace(iri=iri, kind=LG.Rule, confidence=None, support=None)


def adding(rule: Rule, phrases: Mapping[Term, Term], edited: list[Triple]) -> Edit:
    """`phrases` spell its terms. They are stored with it, since a later build may no longer know them."""
    edit = removing(rule.iri, edited)
    edit.inserted += rule_triples(rule)
    spelled = {s for s, p, _ in edited if p == RDFS.label}
    for term, phrase in phrases.items():
        edit.inserted += [(term, RDF.type, LG.Term), *([] if term in spelled else [(term, RDFS.label, phrase)])]
    return edit


def spelling(term: Term, labels: Labels) -> Term:
    """As the library has it already, so that storing it gives the term no second name."""
    text = labels.spellings.get(term) or labels.name(term)
    names = labels.names.get(term)
    return literal(text, next(iter(names))) if names else literal(text.replace("_", " ").replace("-", " "))


def removing(rule: Term, edited: Iterable[Triple]) -> Edit:
    """All that people's edits say of the rule and of its lists."""
    about: dict[Term, list[Triple]] = {}
    for triple in edited:
        about.setdefault(triple[0], []).append(triple)
    edit, waiting = Edit(), [rule]
    while waiting:
        found = about.pop(waiting.pop(), [])
        edit.withdrawn += found
        waiting += [o for _, _, o in found if GENID.holds(o)]
    return edit


def switching(rule: Term, enabled: bool) -> Edit:
    others = [(rule, SWRLA.isRuleEnabled, value) for value in _OTHER_SWITCHES]
    off = (rule, SWRLA.isRuleEnabled, _OFF)
    return Edit(withdrawn=[off, *others]) if enabled else Edit(inserted=[off], withdrawn=others)
