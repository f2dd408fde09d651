"""Reads and edits rules."""

from loregraph.edition import Edition
from loregraph.reasoning.syntax import write_rule
from loregraph.reasoning.wording import sentence
from loregraph.results import RuleDetails
from loregraph.store.terms import LG, value_of


def list_rules(edition: Edition, label: str | None) -> list[RuleDetails]:
    classifier = edition.classifier
    rules = classifier.model.reasoner.rules
    if label is not None:
        wanted = (LG.isClassified, edition.find_label(label))
        rules = [rule for rule in rules if any(atom[::2] == wanted for atom in rule.head)]
    return [
        RuleDetails(
            value_of(rule.iri),
            rule.kind_name,
            write_rule(rule.body, rule.head),
            sentence(rule, classifier.labels),
            rule.confidence,
            rule.support,
        )
        for rule in rules
    ]
