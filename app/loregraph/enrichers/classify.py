"""`classify`: runs the graph's SWRL rules and OWL axioms, and stores what follows.

What follows from knowledge alone, such as from a vocabulary, is worked out once, by `fit`. It is the *base* over
which `apply` reasons about each batch of items.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from loregraph.enrichers.base import Batch, Earlier, Enricher, Fitted, View
from loregraph.enrichers.induction import Induction
from loregraph.enrichers.rules import Rules
from loregraph.enrichers.taxonomy import Taxonomy
from loregraph.enrichers.terms import Terms, TermsModel, tokens_of
from loregraph.knowledge import knowledge_path
from loregraph.reasoning.facts import Facts
from loregraph.reasoning.forward import Closure, Reasoner, Relevance
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.locality import is_about_hierarchy, is_about_one_thing
from loregraph.reasoning.new_words import WordFinder, new_words
from loregraph.reasoning.rules import AXIOM, OVERRIDING, Rule
from loregraph.reasoning.selection import RuleIndex
from loregraph.reasoning.swrl import read_rules, switches_off
from loregraph.reasoning.values import canonical_triple
from loregraph.settings import Settings
from loregraph.store.terms import ITEM_PREFIX, LG, RDF, SWRLA, Term, Triple
from loregraph.text.languages import ENGLISH
from loregraph.text.phrases import Mentions
from loregraph.text.tokens import Tokens


@dataclass
class ClassifyModel:
    """The graph's rules and what they need of it, so that classifying a text parses no RDF."""

    label_rule_rows: list[Any]
    """The rules and axioms that can lead to a label or a veto."""
    other_rules_json: str
    """Parsed only when needed, since induced rules are many."""
    knowledge: list[Triple]
    is_closed: bool
    """Whether `knowledge` holds all that follows from it. If not, each batch is reasoned over together with it."""
    retracted: list[Triple]
    muted_labels: list[Term]
    phrases: dict[Term, str]
    """The terms in people's rules and in name rules that are no index terms, with their words."""
    has_label_rules: bool
    """False if an item's labels are just its subjects, topics and suggestions, with their ancestors."""
    label_fields: dict[str, Any] = field(compare=False)

    @cached_property
    def label_rules(self) -> list[Rule]:
        return [Rule.from_json(row) for row in self.label_rule_rows]

    @cached_property
    def rules_and_axioms(self) -> list[Rule]:
        return self.label_rules + [Rule.from_json(row) for row in json.loads(self.other_rules_json)]

    @cached_property
    def rules(self) -> list[Rule]:
        """Disabled ones too."""
        return [rule for rule in self.rules_and_axioms if rule.kind != AXIOM]

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.rules_and_axioms)

    @cached_property
    def label_reasoner(self) -> Reasoner:
        return Reasoner(self.label_rules)

    @cached_property
    def base(self) -> Facts:
        return Facts(self.knowledge)

    @cached_property
    def blocked(self) -> set[Triple]:
        return {(s, p, o) for s, p, o in self.retracted}

    @cached_property
    def muted(self) -> set[Term]:
        """The labels whose weighted rules are disabled."""
        return set(self.muted_labels)

    @cached_property
    def labels(self) -> Labels:
        return Labels(**self.label_fields)

    @cached_property
    def word_finder(self) -> WordFinder:
        return WordFinder(self.phrases.values())

    def close(self, reasoner: Reasoner, triples: list[Triple]) -> Closure:
        """What follows from some items' triples, given the knowledge."""
        triples = unmuted(triples, self.muted)
        if self.is_closed:
            return reasoner.close(triples, self.base, self.blocked)
        return reasoner.close([*((s, p, o) for s, p, o in self.knowledge), *triples], blocked=self.blocked)


def unmuted(triples: list[Triple], muted: set[Term]) -> list[Triple]:
    return [t for t in triples if t[1] != LG.suggested or t[2] not in muted] if muted else triples


def phrase_mentions(batch: Batch, model: ClassifyModel) -> tuple[Tokens, Mentions]:
    """Where `model.phrases` occur. They are numbered in their order."""
    terms: TermsModel | None = batch.model(Terms.name)
    tokens = tokens_of(batch, terms.language if terms else ENGLISH)
    return tokens, batch.shared("phrase mentions", lambda: model.word_finder.mentions(tokens))


def phrase_facts(batch: Batch, model: ClassifyModel) -> list[Triple]:
    return batch.shared("phrase facts", lambda: _found_phrases(batch, model))


def _found_phrases(batch: Batch, model: ClassifyModel) -> list[Triple]:
    if not model.phrases or not batch.items:
        return []
    tokens, mentions = phrase_mentions(batch, model)
    terms = list(model.phrases)
    cells = set(zip(tokens.document_of(mentions.starts).tolist(), mentions.phrases.tolist(), strict=True))
    found = ((batch.items[row].iri, LG.hasTerm, terms[phrase]) for row, phrase in sorted(cells))
    return [triple for triple in found if triple not in model.blocked]


def closure_of(batch: Batch, model: ClassifyModel) -> Closure:
    return batch.shared("closure", lambda: model.close(model.reasoner, batch.facts + phrase_facts(batch, model)))


def label_closure_of(batch: Batch, model: ClassifyModel) -> Closure:
    """As `closure_of`, by only the rules that can lead to a label or a veto."""
    return batch.shared(
        "label closure", lambda: model.close(model.label_reasoner, batch.facts + phrase_facts(batch, model))
    )


class Classify(Enricher[Settings, ClassifyModel]):
    name = "classify"
    version = 2
    after = (Terms.name, Taxonomy.name, Rules.name, Induction.name)
    by_default = True
    follows_knowledge = True
    settings_type = Settings
    model_type = ClassifyModel

    def fit(self, view: View, previous: ClassifyModel | None) -> Fitted[ClassifyModel]:
        from loregraph.reasoning.axioms import read_axioms

        triples = view.knowledge()
        written, problems = read_rules(triples)
        axioms, skipped = read_axioms(triples, _core_ontology(), [rule for rule in written if rule.enabled])
        rules, muted = written + axioms, _muted_labels(triples)
        reasoner, retracted = Reasoner(rules), set(map(canonical_triple, view.retracted()))
        # What is said of an item is left to its batch, so that nothing is concluded of one that has been removed.
        stated = [t for t in dict.fromkeys(reasoner.relevant(triples)) if not t[0].startswith(ITEM_PREFIX)]
        stated = unmuted(stated, muted)
        closure = reasoner.close(stated, blocked=retracted)
        derived = sorted(closure.derived)
        # A veto that items give rise to could take back a label that knowledge alone gives.
        is_closed = not closure.withheld - retracted and not any(triple[1] in OVERRIDING for triple in derived)
        joined = Relevance(rule for rule in reasoner.rules if len(rule.body) > 1)
        for_labels = RuleIndex([rule for rule in rules if rule.enabled]).leading_to(LG.isClassified, LG.vetoed)
        concluded = {LG.isClassified, *(atom[0] for rule in rules for atom in rule.head)}
        terms: TermsModel | None = view.model(Terms.name)
        phrases = new_words(written, terms.numbers if terms else (), triples)
        model = ClassifyModel(
            for_labels,
            json.dumps(_without(rules, for_labels)),
            joined(stated + derived) if is_closed else stated,
            is_closed,
            sorted(triple for triple in retracted if triple[1] in concluded or triple[2] in phrases),
            sorted(muted),
            phrases,
            bool(muted) or _bears_on_labels(rules, for_labels, triples, retracted),
            vars(Labels.read(triples + derived)),
        )
        return Fitted(model, derived + sorted(closure.fired_rules()) if is_closed else [], problems + skipped)

    def apply(self, model: ClassifyModel, batch: Batch) -> list[Triple]:
        closure = closure_of(batch, model)
        return [*phrase_facts(batch, model), *closure.derived, *closure.fired_rules()]

    def reapply(self, model: ClassifyModel, batch: Batch, earlier: Earlier[ClassifyModel]) -> list[Triple]:
        """Reads the texts only for a phrase that has not been looked for."""
        if model.phrases and model.phrases.items() <= earlier.model.phrases.items() and _were_found(earlier.model):
            found = [t for t in earlier.said if t[2] in model.phrases and t[1] == LG.hasTerm and t not in model.blocked]
            batch.shared("phrase facts", lambda: found)
        return self.apply(model, batch)

    def relates_items(self, model: ClassifyModel) -> bool:
        are_apart = all(is_about_one_thing(rule) or is_about_hierarchy(rule) for rule in model.reasoner.rules)
        return not (model.is_closed and are_apart)


def _were_found(model: ClassifyModel) -> bool:
    """Whether the `lg:hasTerm` that it stated are just the places of its phrases."""
    concluded = (atom[0] for rule in model.rules_and_axioms for atom in rule.head)
    return LG.hasTerm not in concluded and all(triple[1] != LG.hasTerm for triple in model.retracted)


@cache
def _core_ontology() -> list[Triple]:
    from pyoxigraph import RdfFormat

    from loregraph.ingest.rdf import parse_rdf

    return parse_rdf(knowledge_path("ontology/core.ttl").read_bytes(), RdfFormat.TURTLE, "core.ttl")


def _without(rules: list[Rule], others: Iterable[Rule]) -> list[Rule]:
    excluded = set(others)
    return [rule for rule in rules if rule not in excluded]


def _muted_labels(triples: list[Triple]) -> set[Term]:
    switch = SWRLA.isRuleEnabled
    disabled = {triple[0] for triple in triples if triple[1] == switch and switches_off(triple)}
    said = [triple for triple in triples if triple[0] in disabled] if disabled else []
    weighted = {s for s, p, o in said if (p, o) == (RDF.type, LG.WeightedRule)}
    return {o for s, p, o in said if s in weighted and p == LG.concludes}


def _bears_on_labels(rules: list[Rule], for_labels: list[Rule], triples: list[Triple], retracted: set[Triple]) -> bool:
    """Whether anything but the standing rules and the hierarchy decides labels."""
    vetoed = LG.vetoed
    return (
        any(rule.kind != LG.StandingRule and not is_about_hierarchy(rule) for rule in for_labels)
        or any(rule.kind == LG.StandingRule and not rule.enabled for rule in rules)
        or any(triple[1] == LG.isClassified for triple in retracted)
        or any(triple[1] == vetoed for triple in triples)
    )
