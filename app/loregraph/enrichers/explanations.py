"""Classifies items with the present models, and says why each label was given."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from loregraph.enrichers.base import AnyEnricher, Batch
from loregraph.enrichers.classify import Classify, ClassifyModel, label_closure_of
from loregraph.enrichers.crisp_evidence import CrispReasons, TermPlaces
from loregraph.enrichers.rules import Rules
from loregraph.enrichers.taxonomy import Taxonomy
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.enrichers.terms import Terms, TermsModel
from loregraph.enrichers.view import LibraryView
from loregraph.enrichers.weighted_evidence import missing_terms, weighted_evidence
from loregraph.enrichers.weighted_rules import SchemeRules, WeightedRules
from loregraph.errors import StorageError
from loregraph.mining.indexer import Scores
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule
from loregraph.results import Classification, Evidence, Named, Tag, Weighing
from loregraph.store import graphs
from loregraph.store.items import objects_by_subject, read_items
from loregraph.store.terms import LG, Term, Triple, value_of

_VETOED = LG.vetoed


class Selection(NamedTuple):
    """Which labels to give."""

    scheme: Term | None = None
    limit: int | None = None
    threshold: float | None = None
    language: str | None = None
    without: frozenset[Term] = frozenset()
    evidence: bool = True
    abstain: bool = True
    """Whether a text from outside the library's fields gets no learned label, unless a threshold is given."""


class Classifier:
    """Holds the models of one commit. Safe to share between threads."""

    def __init__(self, view: LibraryView, enrichers: dict[str, AnyEnricher]) -> None:
        self._view = view
        versions = {r.name: r.version for r in graphs.records(view.state).values() if r.kind == "enricher"}
        view.upstream = [name for name in takewhile(Classify.name.__ne__, enrichers) if name in versions]
        # Another version's triples still hold, and the next change fits it again.
        is_readable = all(_is_readable(view, enrichers[name], versions[name]) for name in view.upstream)
        self._enrichers = [enrichers[name] for name in view.upstream] if is_readable else []
        self._models = {enricher.name: view.model(enricher.name) for enricher in self._enrichers}
        self.model: ClassifyModel = (
            view.model(Classify.name)
            if versions.get(Classify.name) == Classify.version
            else enrichers[Classify.name].fit(view, None).model
        )
        self.labels: Labels = self.model.labels
        self._weighted: WeightedRules | None = self._models[Rules.name].weighted if Rules.name in self._models else None
        self._schemes = {rules.scheme: rules for rules in self._weighted.schemes} if self._weighted else {}
        self._paths: dict[tuple[Term, str], list[Named]] = {}

    def model_of(self, enricher: str) -> Any:
        """None if it has not run."""
        return self._models.get(enricher)

    @property
    def has_learned(self) -> bool:
        return bool(self._enrichers) or (self.model.has_label_rules and not self._view.upstream)

    @cached_property
    def trained_schemes(self) -> set[Term]:
        taxonomy = self._models.get(Taxonomy.name)
        return {*self._schemes, *([LEARNED] if taxonomy and taxonomy.paths else [])}

    def threshold(self, scheme: Term) -> float:
        """The score that a scheme's labels need by default."""
        return self._schemes[scheme].indexer.threshold if scheme in self._schemes else 0.0

    @cached_property
    def language(self) -> str:
        terms: TermsModel | None = self._models.get(Terms.name)
        return terms.language if terms else "en"

    def classify(self, triples: list[Triple], selection: Selection) -> Iterator[Classification]:
        batch = Batch(read_items(triples), self._models.get, list(triples))
        fired, withheld = self._reason(batch)
        places = TermPlaces(batch, self.model, LG.inTopic in self._classifying)
        stated = objects_by_subject(triples, LG.isClassified)
        crisp = [
            CrispReasons(places, self.labels, row, fired[item.iri], [*item.subjects, *stated.get(item.iri, ())])
            for row, item in enumerate(batch.items)
        ]
        abstain, least = selection.abstain and selection.threshold is None, selection.threshold or 0
        scores = [{label: s for label, s in reasons.scores(abstain).items() if s >= least} for reasons in crisp]
        weighed = [(rules, self._weigh(batch, rules, selection)) for rules in self._chosen(selection)]
        for rules, found in weighed:
            for row, label, score in _listed(rules, found):
                if label not in self.model.muted:
                    scores[row][label] = max(score, scores[row].get(label, 0))

        best = [self._best(item.iri, own, withheld, selection) for item, own in zip(batch.items, scores, strict=True)]
        evidence = self._evidence(batch, best, crisp, weighed) if selection.evidence else None
        language = selection.language or self.language
        for row, item in enumerate(batch.items):
            tags = [self._tag(at, scores[row][at], evidence[row][at] if evidence else [], language) for at in best[row]]
            yield Classification(item.id, tags)

    def _evidence(
        self, batch: Batch, best: list[list[Term]], crisp: list[CrispReasons], weighed: list[tuple[SchemeRules, Scores]]
    ) -> list[dict[Term, list[Evidence]]]:
        evidence = [{label: reasons.evidence(label) for label in own} for reasons, own in zip(crisp, best, strict=True)]
        for rules, found in weighed:
            assert self._weighted
            chosen = [
                label in evidence[row] and label not in self.model.muted for row, label, _ in _listed(rules, found)
            ]
            shown = found.where(np.flatnonzero(chosen))
            weighted = weighted_evidence(self._weighted, rules, batch, shown)
            for (row, label, _), more in zip(_listed(rules, shown), weighted, strict=True):
                evidence[row][label] += more
        return evidence

    def weigh(self, triples: list[Triple], label: Term) -> Weighing | None:
        """What the label's weighted rule makes of one item. None if it has no such rule."""
        rules = next((rules for rules in self._schemes.values() if rules.rules_for(label)), None)
        if rules is None or self._weighted is None:
            return None
        batch = Batch(read_items(triples), self._models.get, list(triples))
        found = self._weighted.scores(batch, rules, 0, None)
        # A label has the rules of those that were merged into it too, and the best counts.
        found = found.where(np.flatnonzero(np.isin(found.labels, rules.rules_for(label)))[:1])
        rule = int(found.labels[0]) if len(found.labels) else rules.rules_for(label)[0]
        evidence = weighted_evidence(self._weighted, rules, batch, found)
        return Weighing(
            value_of(rules.rule_iri(rule)),
            round(float(found.scores.sum()), 4),
            rules.indexer.threshold,
            evidence[0] if evidence else [],
            missing_terms(self._weighted, rules, batch, rule),
        )

    def _reason(self, batch: Batch) -> tuple[dict[Term, dict[Term, list[Rule]]], set[Triple]]:
        """The rules that concluded each label of each item, and the classifications that are vetoed or retracted."""
        fired: dict[Term, dict[Term, list[Rule]]] = defaultdict(dict)
        if not self.model.has_label_rules and all(triple[1] != _VETOED for triple in batch.facts):
            return fired, set()
        for enricher in self._enrichers:
            batch.facts += self._view.visible(list(enricher.apply(self._models[enricher.name], batch)))
        closure = label_closure_of(batch, self.model)
        for rule, (subject, predicate, label) in closure.firings:
            if predicate == LG.isClassified:
                fired[subject].setdefault(label, []).append(rule)
        return fired, closure.withheld

    def _chosen(self, selection: Selection) -> list[SchemeRules]:
        schemes = self._schemes.items() if LG.suggested in self._classifying else ()
        return [rules for scheme, rules in schemes if selection.scheme in (None, scheme)]

    @cached_property
    def _classifying(self) -> set[Term]:
        """What the standing rules conclude labels from. A person may have switched one off."""
        return {atom[0] for rule in self.model.label_rules if rule.kind == LG.StandingRule for atom in rule.body}

    def _weigh(self, batch: Batch, rules: SchemeRules, selection: Selection) -> Scores:
        assert self._weighted
        if selection.threshold is None:
            return self._weighted.suggested(batch, rules)
        may_lose_some = selection.without or self.model.has_label_rules
        return self._weighted.scores(batch, rules, selection.threshold, None if may_lose_some else selection.limit)

    def _best(self, item: Term, scores: dict[Term, float], withheld: set[Triple], selection: Selection) -> list[Term]:
        scheme, without, labels = selection.scheme, selection.without, self.labels
        allowed = [
            label
            for label in scores
            if (item, LG.isClassified, label) not in withheld
            and (scheme is None or scheme in labels.schemes.get(label, ()))
            and (not without or without.isdisjoint({label, *labels.ancestors(label)}))
        ]
        return sorted(allowed, key=lambda label: (-scores[label], label))[: selection.limit]

    def _tag(self, label: Term, score: float, evidence: list[Evidence], language: str) -> Tag:
        if (path := self._paths.get((label, language))) is None:
            path = [Named(value_of(above), self.labels.name(above, language)) for above in self.labels.path(label)]
            if language == self.language:
                self._paths[label, language] = path
        scheme = next((self.labels.name(scheme, language) for scheme in self.labels.schemes.get(label, ())), "")
        return Tag(path[-1].iri, path[-1].label, scheme, round(score, 4), list(path), evidence)


def _is_readable(view: LibraryView, enricher: AnyEnricher, version: int) -> bool:
    """An earlier version's model serves if it has the fields that this one needs."""
    if version >= enricher.version:
        return version == enricher.version
    try:
        view.model(enricher.name)
    except StorageError:
        return False
    return True


def _listed(rules: SchemeRules, found: Scores) -> Iterator[tuple[int, Term, float]]:
    labels = map(rules.concluded.__getitem__, found.labels.tolist())
    return zip(found.rows.tolist(), labels, found.scores.tolist(), strict=True)
