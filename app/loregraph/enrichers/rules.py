"""`rules`: learns crisp rules for the learned labels, and weighted rules for every other scheme."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

from pydantic import Field, model_validator

from loregraph.enrichers.base import Batch, Earlier, Enricher, Fitted, View
from loregraph.enrichers.crisp_rules import (
    ItemFacts,
    learn_crisp_rules,
    phrase_triples,
    unsettled_labels,
    without_rules,
)
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel
from loregraph.enrichers.terms import Terms, TermsModel
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.enrichers.weighted_rules import WeightedRules, learn_weighted_rules
from loregraph.ingest.gone_labels import gone_labels
from loregraph.mining.alpha_beta import Thresholds
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.swrl import rule_triples
from loregraph.settings import Settings
from loregraph.store.terms import ID, LEARNED_LABEL_PREFIXES, LG, Term, Triple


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
    version = 2
    requires = (Terms.name,)
    after = (Taxonomy.name,)
    by_default = True
    reads_only_texts = True
    revises = True
    settings_type = RulesSettings
    model_type = RulesModel

    def fit(self, view: View, previous: RulesModel | None) -> Fitted[RulesModel]:
        batch, knowledge, retracted = view.everything(), view.knowledge(), view.retracted()
        labels = Labels.read(knowledge)
        crisp = self._crisp(view, ItemFacts.analysed(batch), labels) if view.model(Taxonomy.name) else []
        vocabularies, adopted = read_vocabularies(knowledge, labels, batch.items, retracted)
        weighted = learn_weighted_rules(batch, vocabularies, self.settings.threshold)
        if not crisp and not weighted.model:
            weighted.notes.append(
                "No rules were learned: there is no taxonomy, and no vocabulary or subjects were given."
            )
        if model := weighted.model:
            model = model.following(gone_labels(view.edited(), retracted)) or model
        return Fitted(RulesModel(model), chain(crisp, adopted, model.triples() if model else ()), weighted.notes)

    def _crisp(self, view: View, facts: ItemFacts, labels: Labels, only: set[Term] | None = None) -> list[Triple]:
        batch = view.everything()
        thresholds = self.settings.thresholds(len(batch.items))
        rules = learn_crisp_rules(batch, facts, labels, view.retracted(), thresholds, only)
        words = phrase_triples(view.model(Taxonomy.name), view.model(Terms.name).language)
        return list(chain(words, *map(rule_triples, rules)))

    def revise(self, view: View, model: RulesModel) -> Fitted[RulesModel] | None:
        """Weighted rules are not trained again. Those of a label that is gone conclude its successor, or nothing."""
        gone = gone_labels(view.edited(), view.retracted())
        triples = self._revised_crisp(view, gone)
        if model.weighted and (weighted := model.weighted.following(gone)):
            triples = without_rules(view.learned(self.name) if triples is None else triples, model.weighted.concluded())
            return Fitted(replace(model, weighted=weighted), chain(triples, weighted.triples()))
        return None if triples is None else Fitted(model, triples)

    def _revised_crisp(self, view: View, gone: dict[Term, Term | None]) -> list[Triple] | None:
        """All its triples, if some crisp rules had to be learned again."""
        old, new = view.model_before(Taxonomy.name), view.model(Taxonomy.name)
        if not isinstance(new, TaxonomyModel) or old is new:
            return None
        terms: TermsModel = view.model(Terms.name)
        triples = view.learned(self.name)
        # A topic has crisp rules too, if people have tagged items with it.
        tagged = {o for _, p, o in triples if p == LG.concludes and o in gone and o.startswith(LEARNED_LABEL_PREFIXES)}
        if not (labels := unsettled_labels(old, new, triples, terms) | tagged):
            return None
        kept = [triple for triple in without_rules(triples, labels) if not triple[0].startswith(f"<{ID.base}word/")]
        facts = ItemFacts.stored(view, terms.numbers, Terms.name)
        return kept + self._crisp(view, facts, Labels.read(view.learned(Taxonomy.name)), labels)

    def apply(self, model: RulesModel, batch: Batch) -> list[Triple]:
        return model.weighted.suggestions(batch) if model.weighted else []

    def reapply(self, model: RulesModel, batch: Batch, earlier: Earlier[RulesModel]) -> list[Triple]:
        if not model.weighted or not earlier.model.weighted:
            return self.apply(model, batch)
        was, now = earlier.model.weighted.successors(), model.weighted.successors()
        # What was suggested for a label that has come back cannot be told from what was said.
        if any(label not in now or (new and now.get(new, new)) != now[label] for label, new in was.items()):
            return self.apply(model, batch)
        return list(dict.fromkeys((s, p, new) for s, p, o in earlier.said if (new := now.get(o, o))))
