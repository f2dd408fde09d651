"""`rules`: learns crisp rules for the learned labels, and weighted rules for every other scheme."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

from pydantic import Field, model_validator

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.crisp_rules import learn_crisp_rules
from loregraph.enrichers.taxonomy import Taxonomy
from loregraph.enrichers.terms import Terms
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.enrichers.weighted_rules import WeightedRules, learn_weighted_rules
from loregraph.mining.alpha_beta import Thresholds
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.swrl import rule_triples
from loregraph.settings import Settings
from loregraph.store.terms import Triple


class RulesSettings(Settings):
    alpha: float = Field(0.9, gt=0, le=1)
    beta: float = Field(0.8, gt=0, le=1)
    most_terms: int = Field(5, ge=1, le=12)
    beta_share: float = Field(0.25, gt=0, le=1)
    least_beta_terms: int = Field(2, ge=1)
    least_beta_support: int = Field(3, ge=0)
    least_support: int | None = Field(None, ge=1)
    threshold: float | None = Field(None, gt=0, le=1)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.beta > self.alpha:
            raise ValueError("beta must not be above alpha")
        return self

    def thresholds(self, item_count: int) -> Thresholds:
        return Thresholds(
            **self.model_dump(exclude={"threshold"})
            | {"least_support": self.least_support or (3 if item_count < 500 else 5)}
        )


@dataclass
class RulesModel:
    """Crisp rules are not here but in the graph, as SWRL, where `classify` reads them."""

    weighted: WeightedRules | None


class Rules(Enricher[RulesSettings, RulesModel]):
    name = "rules"
    requires = (Terms.name,)
    after = (Taxonomy.name,)
    by_default = True
    settings_type = RulesSettings
    model_type = RulesModel

    def fit(self, view: View, previous: RulesModel | None) -> Fitted[RulesModel]:
        batch, knowledge, retracted = view.everything(), view.knowledge(), view.retracted()
        labels = Labels.read(knowledge)
        crisp = learn_crisp_rules(batch, labels, retracted, self.settings.thresholds(len(batch.items)))
        vocabularies, adopted = read_vocabularies(knowledge, labels, batch.items, retracted)
        weighted = learn_weighted_rules(batch, vocabularies, self.settings.threshold)
        if not crisp and not weighted.model:
            weighted.notes.append(
                "No rules were learned: there is no taxonomy, and no vocabulary or subjects were given."
            )
        triples = chain(*map(rule_triples, crisp), adopted, weighted.triples)
        return Fitted(RulesModel(weighted.model), triples, weighted.notes)

    def apply(self, model: RulesModel, batch: Batch) -> list[Triple]:
        return model.weighted.suggestions(batch) if model.weighted else []
