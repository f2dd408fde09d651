"""`classify`: runs every SWRL rule in the graph, and stores what follows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.induction import Induction
from loregraph.enrichers.rules import Rules
from loregraph.enrichers.taxonomy import Taxonomy
from loregraph.enrichers.terms import Terms
from loregraph.reasoning.facts import Facts
from loregraph.reasoning.forward import Closure, Reasoner
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule, is_variable
from loregraph.reasoning.swrl import read_rules
from loregraph.settings import Settings
from loregraph.store.terms import ID, LG, SKOS, Triple


@dataclass
class ClassifyModel:
    """The graph's rules and what they need of it, so that classifying a text parses no RDF."""

    rule_rows: list[Any]
    knowledge: list[Triple]
    retracted: list[Triple]
    label_fields: dict[str, Any] = field(compare=False)

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner([Rule.from_json(row) for row in self.rule_rows])

    @cached_property
    def base(self) -> Facts:
        return Facts(self.knowledge)

    @cached_property
    def blocked(self) -> set[Triple]:
        return {(s, p, o) for s, p, o in self.retracted}

    @cached_property
    def labels(self) -> Labels:
        return Labels(**self.label_fields)


def closure_of(batch: Batch, model: ClassifyModel) -> Closure:
    return batch.shared("closure", lambda: model.reasoner.close(batch.facts, model.base, model.blocked))


class Classify(Enricher[Settings, ClassifyModel]):
    name = "classify"
    after = (Terms.name, Taxonomy.name, Rules.name, Induction.name)
    by_default = True
    follows_knowledge = True
    settings_type = Settings
    model_type = ClassifyModel

    def fit(self, view: View, previous: ClassifyModel | None) -> Fitted[ClassifyModel]:
        triples = view.knowledge()
        rules, problems = read_rules(triples)
        reasoner, retracted = Reasoner(rules), view.retracted()
        # What is said of an item is left to its batch, so that nothing is concluded of one that has been removed.
        relevant = [t for t in reasoner.relevant(dict.fromkeys(triples)) if not t[0].startswith(f"<{ID.base}item/")]
        derived = sorted(reasoner.close(relevant, blocked=retracted).derived)
        heads = {atom[0] for rule in rules for atom in rule.head}
        model = ClassifyModel(
            rules,
            relevant + derived,
            sorted(triple for triple in retracted if triple[1] in heads),
            vars(Labels.read(triples + derived)),
        )
        return Fitted(model, derived, problems)

    def apply(self, model: ClassifyModel, batch: Batch) -> list[Triple]:
        closure = closure_of(batch, model)
        fired = {(conclusion[0], LG.firedRule, rule.iri) for rule, conclusion in closure.firings}
        return [*closure.derived, *fired]

    def relates_items(self, model: ClassifyModel) -> bool:
        return not all(map(_is_about_one_thing, model.reasoner.rules))


def _is_about_one_thing(rule: Rule) -> bool:
    """Whether, apart from vocabularies, the rule reads only the facts of the thing that it concludes about."""
    subjects = {atom[1] for atom in (*rule.body, *rule.head) if not SKOS.holds(atom[0])}
    return len(subjects) == 1 and is_variable(subjects.pop()) and not any(SKOS.holds(atom[0]) for atom in rule.head)
