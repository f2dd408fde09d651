"""`rules`: learns the rules that conclude labels from terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel, placement_of
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.mining.alpha_beta import Thresholds, learn_alpha_beta
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import KIND_NAMES, Atom, Rule
from loregraph.reasoning.swrl import rule_triples
from loregraph.settings import Settings
from loregraph.store.terms import ID, LG, Term, Triple, digest, local_name, slug


class RulesSettings(Settings):
    alpha: float = Field(0.9, gt=0, le=1)
    beta: float = Field(0.8, gt=0, le=1)
    most_terms: int = Field(5, ge=1, le=12)
    beta_share: float = Field(0.25, gt=0, le=1)
    least_beta_terms: int = Field(2, ge=1)
    least_beta_support: int = Field(3, ge=0)
    least_support: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.beta > self.alpha:
            raise ValueError("beta must not be above alpha")
        return self

    def thresholds(self, item_count: int) -> Thresholds:
        return Thresholds(**self.model_dump() | {"least_support": self.least_support or (3 if item_count < 500 else 5)})


@dataclass
class RulesModel:
    """Crisp rules are all in the graph, as SWRL, where `classify` reads them."""

    rule_count: int


class Rules(Enricher[RulesSettings, RulesModel]):
    name = "rules"
    requires = (Terms.name,)
    after = (Taxonomy.name,)
    by_default = True
    settings_type = RulesSettings
    model_type = RulesModel

    def fit(self, view: View, previous: RulesModel | None) -> Fitted[RulesModel]:
        batch = view.everything()
        terms: TermsModel = view.model(Terms.name)
        has_term = use_of(batch)[1].index.sign().astype(np.int32)
        named = _named_labels(batch, terms, has_term)
        rules = [
            _rule(LG.NameRule, label, [label], context, 1.0, len(items)) for (label, context), items in named.items()
        ]
        members: dict[Term, list[int]] = {}
        for (label, _), items in named.items():
            # A label that is there only to group others, such as "body", is too vague to be worth predicting.
            if terms.numbers[label] < terms.concept_count:
                members[label] = items
        for row, item in enumerate(batch.items):
            for subject in item.subjects:
                members.setdefault(subject, []).append(row)
        rules += self._co_occurrence_rules(members, has_term, terms, Labels.read(view.knowledge()))
        notes = [] if rules else ["No rules were learned: no term predicts a label, whether learned or given."]
        return Fitted(RulesModel(len(rules)), (triple for rule in rules for triple in rule_triples(rule)), notes)

    def apply(self, model: RulesModel, batch: Batch) -> list[Triple]:
        return []

    def _co_occurrence_rules(
        self, members: dict[Term, list[int]], has_term: csr_array, terms: TermsModel, hierarchy: Labels
    ) -> Iterator[Rule]:
        labels = list(members)
        rows = np.array([row for items in members.values() for row in items], np.int64)
        columns = np.repeat(np.arange(len(labels)), [len(items) for items in members.values()])
        cells = np.ones(len(rows), np.int32)
        has_label = csr_array((cells, (rows, columns)), shape=(has_term.shape[0], len(labels))).sign()

        def is_implied(term: int, label: int) -> bool:
            return labels[label] == terms.iris[term] or labels[label] in hierarchy.ancestors(terms.iris[term])

        for found in learn_alpha_beta(has_term, has_label, self.settings.thresholds(has_term.shape[0]), is_implied):
            kind = LG.AlphaRule if found.is_alpha else LG.BetaRule
            body = [terms.iris[term] for term in found.terms]
            yield _rule(kind, labels[found.label], body, None, found.confidence, found.support)


def _named_labels(batch: Batch, terms: TermsModel, has_term: csr_array) -> dict[tuple[Term, Term | None], list[int]]:
    """The items that use each learned label's name, within its context if it needs one."""
    taxonomy: TaxonomyModel | None = batch.model(Taxonomy.name)
    if taxonomy is None:
        return {}
    tops = [taxonomy.paths[leaf][0] if leaf >= 0 else None for leaf in placement_of(batch)[0].tolist()]
    items_of = has_term.T.tocsr()
    found = {}
    for label, context in taxonomy.named:
        term = terms.numbers[label]
        items = items_of.indices[items_of.indptr[term] : items_of.indptr[term + 1]].tolist()
        found[label, context] = [row for row in items if context in (None, tops[row])]
    return found


def _rule(kind: Term, label: Term, terms: list[Term], topic: Term | None, confidence: float, support: int) -> Rule:
    body: list[Atom] = [(LG.hasTerm, "?item", term) for term in terms]
    body += [(LG.inTopic, "?item", topic)] if topic else []
    name = f"{slug(local_name(label))}-{KIND_NAMES[kind]}-{digest(label, *sorted(terms))[:8]}"
    return Rule(ID[f"rule/{name}"], tuple(body), ((LG.isClassified, "?item", label),), kind, confidence, support)
