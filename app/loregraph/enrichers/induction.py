"""`induction`: short Boolean rules that show roughly what each weighted rule does."""

from dataclasses import dataclass

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.rules import Rules
from loregraph.settings import Settings
from loregraph.store.terms import Triple


@dataclass
class InductionModel:
    terms: list[int]


class Induction(Enricher[Settings, InductionModel]):
    name = "induction"
    requires = (Rules.name,)
    by_default = True
    settings_type = Settings
    model_type = InductionModel

    def fit(self, view: View, previous: InductionModel | None) -> Fitted[InductionModel]:
        return Fitted(InductionModel([]))

    def apply(self, model: InductionModel, batch: Batch) -> list[Triple]:
        return []
