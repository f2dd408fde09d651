"""Lists and finds rules, the weighted ones too."""

from collections import defaultdict
from contextlib import suppress

from loregraph.edition import Edition
from loregraph.errors import NotFoundError, UsageError
from loregraph.operations.lookups import find_label, matching, subjects, suggestions
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.swrl import switches_off
from loregraph.reasoning.syntax import LABEL_PROPERTIES, short_name, write_rule
from loregraph.reasoning.wording import sentence
from loregraph.results.curation import RuleShown
from loregraph.store.terms import LG, RDF, Term, local_name, value_of

_TERMS_NAMED = 5


def rules_of(edition: Edition, label: str | None) -> list[RuleShown]:
    if label is None:
        rules, weighted = edition.classifier.model.rules, subjects(edition, RDF.type, LG.WeightedRule)
    else:
        wanted = find_label(edition, label)
        rules, weighted = _by_label(edition).get(wanted, []), subjects(edition, LG.concludes, wanted)
    shown = [rule for iri in sorted(weighted) if (rule := _weighted(edition, iri))]
    return shown + [described(rule, edition.classifier.labels) for rule in rules]


def find_rule(edition: Edition, name: str) -> RuleShown:
    """By its IRI, its name, or the last part of its IRI."""
    rules = {rule.iri: rule for rule in edition.classifier.model.rules}
    names = {iri: short_name(rule) for iri, rule in rules.items()}
    names |= {iri: local_name(iri) for iri in subjects(edition, RDF.type, LG.WeightedRule)}
    found = (
        [iri for iri in names if name in (iri, value_of(iri))]
        or [iri for iri in names if name == names[iri]]
        or [iri for iri in names if name.removeprefix("rule:") == local_name(iri)]
    )
    if len(found) > 1:
        raise UsageError(f"Several rules are called “{name}”. Choose one: {', '.join(map(value_of, found))}")
    if found and found[0] in rules:
        return described(rules[found[0]], edition.classifier.labels)
    if found and (weighted := _weighted(edition, found[0])):
        return weighted
    raise NotFoundError(f"There is no rule “{name}”.{suggestions(name, names.values())}")


def described(rule: Rule, labels: Labels) -> RuleShown:
    kind = "veto" if any(atom[0] == LG.vetoed for atom in rule.head) else rule.kind_name
    forms = write_rule(rule.body, rule.head), sentence(rule, labels)
    measures = rule.confidence, rule.support
    return RuleShown(value_of(rule.iri), kind, *forms, *measures, short_name(rule), rule.enabled, rule.comment, [])


def _by_label(edition: Edition) -> dict[Term, list[Rule]]:
    def index() -> dict[Term, list[Rule]]:
        rules = defaultdict(list)
        for rule in edition.classifier.model.rules:
            for label in {atom[2] for atom in rule.head if atom[0] in LABEL_PROPERTIES}:
                rules[label].append(rule)
        return rules

    return edition.once("rules by label", index)


def _weighted(edition: Edition, rule: Term) -> RuleShown | None:
    """None if it is not a weighted rule."""
    triples = list(matching(edition, rule, None, None))
    said = {p: o for _, p, o in triples}
    if (rule, RDF.type, LG.WeightedRule) not in triples or LG.concludes not in said:
        return None
    weights, support = [], None
    with suppress(ValueError, KeyError):  # `update` can write anything
        support = int(value_of(said[LG.support]))
        for line in value_of(said[LG.weights]).splitlines():
            weight, _, term = line.partition(" ")
            weights.append((term, float(weight)))
    label = edition.classifier.labels.name(said[LG.concludes], edition.classifier.language)
    heaviest = ", ".join(f"“{term}”" for term, _ in weights[:_TERMS_NAMED])
    words = f"If an item’s terms weigh enough, it is classified as {label}."
    words += f" Its name counts, and above all {heaviest}." if heaviest else ""
    enabled = not any(map(switches_off, triples))
    return RuleShown(value_of(rule), "weighted", "", words, None, support, local_name(rule), enabled, "", weights)
