"""`induction`: a few short Boolean rules for each topic and vocabulary label, to show roughly what its weights do."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.crisp_rules import ItemFacts, term_rule, without_rules
from loregraph.enrichers.rules import Rules, RulesModel
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel
from loregraph.enrichers.terms import Terms, TermsModel, describe_term, term_iri, use_of
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.ingest.gone_labels import gone_labels
from loregraph.mining.boolean_rules import induce_rules
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.swrl import rule_triples
from loregraph.settings import Settings
from loregraph.store.terms import LG, Term, Triple
from loregraph.text.matrices import ones_at, row_of_cells
from loregraph.text.tokens import Array


@dataclass
class InductionModel:
    terms: list[int]
    """Those that the rules use, and that are no index terms. An item has one if it mentions it at all."""


class Induction(Enricher[Settings, InductionModel]):
    name = "induction"
    requires = (Rules.name,)
    after = (Taxonomy.name,)
    by_default = True
    reads_only_texts = True
    revises = True
    settings_type = Settings
    model_type = InductionModel

    def fit(self, view: View, previous: InductionModel | None) -> Fitted[InductionModel]:
        batch = view.everything()
        terms: TermsModel = view.model(Terms.name)
        topics = [_topics(ItemFacts.analysed(batch))] if view.model(Taxonomy.name) else []
        rules, used = _induced(_has_term(batch, terms), (*topics, *_schemes(view, batch)), terms)
        model = InductionModel(sorted(term for term in used if not terms.indexed[term]))
        return Fitted(model, [triple for term in model.terms for triple in describe_term(terms, term)] + rules)

    def revise(self, view: View, model: InductionModel) -> Fitted[InductionModel] | None:
        """A topic that has other items now gets new rules, from the terms that are in the graph already."""
        changed = _changed_topics(view.model_before(Taxonomy.name), view.model(Taxonomy.name))
        gone = gone_labels(view.edited(), view.retracted())
        if not changed and not gone:
            return None
        triples = view.learned(self.name)
        kept = without_rules(triples, changed | gone.keys())
        if changed:
            terms: TermsModel = view.model(Terms.name)
            numbers = terms.numbers | {term_iri(terms.keys[term]): term for term in model.terms}
            facts = ItemFacts.stored(view, numbers, Terms.name, self.name)
            kept += _induced(facts.has_term, [_topics(facts, changed)], terms)[0]
        return Fitted(model, kept) if kept != triples else None

    def apply(self, model: InductionModel, batch: Batch) -> list[Triple]:
        if not model.terms:
            return []
        terms: TermsModel = batch.model(Terms.name)
        vectors = use_of(batch)[1].vectors
        cells = np.flatnonzero(np.isin(vectors.indices, model.terms))
        rows, columns = row_of_cells(vectors)[cells].tolist(), vectors.indices[cells].tolist()
        iris: dict[int, Term] = {term: term_iri(terms.keys[term]) for term in set(columns)}
        return [(batch.items[row].iri, LG.hasTerm, iris[term]) for row, term in zip(rows, columns, strict=True)]


class _Examples(NamedTuple):
    """What rules are induced from, and measured against."""

    labels: list[Term]
    rows: Array
    has_label: csr_array
    """For those rows of the batch."""


def _induced(has_term: csr_array, examples: Iterable[_Examples], terms: TermsModel) -> tuple[list[Triple], set[int]]:
    """The rules, and the terms that they use."""
    rules = {}
    used: set[int] = set()
    for labels, rows, has_label in examples:
        for clause in induce_rules(has_term[rows], has_label):
            body = [term_iri(terms.keys[term]) for term in clause.terms]
            rule = term_rule(LG.InducedRule, labels[clause.label], body, None, clause.precision, clause.support)
            rules[rule.iri] = rule
            used.update(clause.terms)
    return [triple for rule in rules.values() for triple in rule_triples(rule)], used


def _topics(facts: ItemFacts, only: set[Term] | None = None) -> _Examples:
    topics = sorted({topic for path in facts.topics for topic in path} if only is None else only)
    number = {topic: at for at, topic in enumerate(topics)}
    rows = [row for row, path in enumerate(facts.topics) if path]
    members = [sorted(number[topic] for topic in facts.topics[row] if topic in number) for row in rows]
    return _Examples(topics, np.array(rows, np.int64), ones_at(members, len(topics)))


def _changed_topics(old: TaxonomyModel | None, new: TaxonomyModel | None) -> set[Term]:
    if not old or not new or old is new:
        return set()
    was, now = ({(at, origin) for origin, path in side.final_paths().items() for at in path} for side in (old, new))
    return {topic for topic, _ in was ^ now}


def _schemes(view: View, batch: Batch) -> Iterator[_Examples]:
    learned: RulesModel = view.model(Rules.name)
    if learned.weighted is None:
        return
    knowledge = view.knowledge()
    vocabularies = read_vocabularies(knowledge, Labels.read(knowledge), batch.items, view.retracted())[0]
    tags = {vocabulary.scheme: vocabulary for vocabulary in vocabularies}
    for scheme in learned.weighted.schemes:
        if scheme.indexer.is_calibrated and (vocabulary := tags.get(scheme.scheme)):
            rows = np.flatnonzero(np.diff(vocabulary.tags.indptr))
            yield _Examples(vocabulary.labels, rows, vocabulary.tags[rows])
        else:
            # With no tags to measure against, the rules describe what the weighted ones conclude.
            found, shape = learned.weighted.suggested(batch, scheme), (len(batch.items), len(scheme.labels))
            has_label = csr_array((np.ones(len(found.rows), np.float32), (found.rows, found.labels)), shape=shape)
            yield _Examples(scheme.labels, np.arange(len(batch.items)), has_label)


def _has_term(batch: Batch, terms: TermsModel) -> csr_array:
    """Exactly the `lg:hasTerm` that the rules will see."""
    use = use_of(batch)[1]
    mentioned = use.vectors.copy()
    mentioned.data = (~terms.indexed[mentioned.indices]).astype(np.float32)
    has_term: csr_array = (mentioned + use.index.sign()).astype(np.float32)
    has_term.eliminate_zeros()
    return has_term
