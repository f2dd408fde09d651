"""`induction`: a few short Boolean rules for each label that has a weighted rule, to show roughly what that does."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.crisp_rules import membership, term_rule
from loregraph.enrichers.rules import Rules, RulesModel
from loregraph.enrichers.terms import Terms, TermsModel, describe_term, term_iri, use_of
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.mining.boolean_rules import induce_rules
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.swrl import rule_triples
from loregraph.settings import Settings
from loregraph.store.terms import LG, Term, Triple
from loregraph.text.vocabulary import row_of_cells


@dataclass
class InductionModel:
    terms: list[int]
    """Those that the rules use, and that are no index terms. An item has one if it mentions it at all."""


class Induction(Enricher[Settings, InductionModel]):
    name = "induction"
    requires = (Rules.name,)
    by_default = True
    settings_type = Settings
    model_type = InductionModel

    def fit(self, view: View, previous: InductionModel | None) -> Fitted[InductionModel]:
        learned: RulesModel = view.model(Rules.name)
        if learned.weighted is None:
            return Fitted(InductionModel([]))
        batch, knowledge = view.everything(), view.knowledge()
        terms: TermsModel = view.model(Terms.name)
        has_term = _has_term(batch, terms)
        vocabularies = read_vocabularies(knowledge, Labels.read(knowledge), batch.items, view.retracted())[0]
        tags = {vocabulary.scheme: vocabulary.tags for vocabulary in vocabularies}
        rules = {}
        used: set[int] = set()
        for scheme in learned.weighted.schemes:
            if scheme.indexer.is_calibrated and scheme.scheme in tags:
                rows = np.flatnonzero(np.diff(tags[scheme.scheme].indptr))
                has_label = tags[scheme.scheme][rows]
            else:
                # With no tags to measure against, the rules describe what the weighted ones conclude.
                found, rows = learned.weighted.suggested(batch, scheme), np.arange(len(batch.items))
                bounds = np.searchsorted(found.rows, rows[1:])
                has_label = membership(
                    [own.tolist() for own in np.split(found.labels, bounds)][: len(rows)], len(scheme.labels)
                )
            for clause in induce_rules(has_term[rows], has_label):
                body = [term_iri(terms.keys[term]) for term in clause.terms]
                rule = term_rule(
                    LG.InducedRule, scheme.labels[clause.label], body, None, clause.precision, clause.support
                )
                rules[rule.iri] = rule
                used.update(clause.terms)
        model = InductionModel(sorted(term for term in used if not terms.indexed[term]))
        triples = [triple for term in model.terms for triple in describe_term(terms, term)]
        return Fitted(model, triples + [triple for rule in rules.values() for triple in rule_triples(rule)])

    def apply(self, model: InductionModel, batch: Batch) -> list[Triple]:
        if not model.terms:
            return []
        terms: TermsModel = batch.model(Terms.name)
        vectors = use_of(batch)[1].vectors
        cells = np.flatnonzero(np.isin(vectors.indices, model.terms))
        rows, columns = row_of_cells(vectors)[cells].tolist(), vectors.indices[cells].tolist()
        iris: dict[int, Term] = {term: term_iri(terms.keys[term]) for term in set(columns)}
        return [(batch.items[row].iri, LG.hasTerm, iris[term]) for row, term in zip(rows, columns, strict=True)]


def _has_term(batch: Batch, terms: TermsModel) -> csr_array:
    """Exactly the `lg:hasTerm` that the rules will see."""
    use = use_of(batch)[1]
    mentioned = use.vectors.copy()
    mentioned.data = (~terms.indexed[mentioned.indices]).astype(np.float32)
    has_term: csr_array = (mentioned + use.index.sign()).astype(np.float32)
    has_term.eliminate_zeros()
    return has_term
