"""Name, alpha and beta rules for the labels of the learned taxonomy."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, View
from loregraph.enrichers.named_terms import phrase_iri
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel, placement_of
from loregraph.enrichers.taxonomy_triples import SCHEME
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.mining.alpha_beta import Thresholds, learn_alpha_beta
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import KIND_NAMES, Atom, Rule
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import GENID, ID, LG, RDF, RDFS, Term, Triple, digest, literal, local_name, slug
from loregraph.text.matrices import columns_of, ones_at


class ItemFacts(NamedTuple):
    """What rules can test, for each item of a batch."""

    has_term: csr_array
    topics: list[list[Term]]

    @classmethod
    def analysed(cls, batch: Batch) -> "ItemFacts":
        taxonomy: TaxonomyModel = batch.model(Taxonomy.name)
        paths = [taxonomy.paths[leaf] if leaf >= 0 else [] for leaf in placement_of(batch)[0].tolist()]
        return cls(use_of(batch)[1].index.sign(), paths)

    @classmethod
    def stored(cls, view: View, numbers: dict[Term, int], *enrichers: str) -> "ItemFacts":
        """As the graph has them, which saves reading the texts. `numbers` has the terms that the enrichers state."""
        items = view.everything().items
        terms = objects_by_subject((triple for name in enrichers for triple in view.said(name)), LG.hasTerm)
        topics = objects_by_subject(view.said(Taxonomy.name), LG.inTopic)
        rows = [[numbers[term] for term in terms.get(item.iri, ()) if term in numbers] for item in items]
        return cls(ones_at(rows, len(view.model(Terms.name).names)), [topics.get(item.iri, []) for item in items])


def learn_crisp_rules(
    batch: Batch,
    facts: ItemFacts,
    hierarchy: Labels,
    retracted: set[Triple],
    thresholds: Thresholds,
    only: Container[Term] | None = None,
) -> list[Rule]:
    """For all the labels, or `only` some."""
    terms: TermsModel = batch.model(Terms.name)
    taxonomy: TaxonomyModel = batch.model(Taxonomy.name)
    has_term = facts.has_term.astype(np.int32)
    items_of = has_term.T.tocsr()
    rules: list[Rule] = []
    members: dict[Term, set[int]] = {}
    contexts = dict(taxonomy.named)
    label_of = {term: label for label in contexts for term in taxonomy.terms[label]}
    wanted = {at for at, schemes in hierarchy.schemes.items() if SCHEME in schemes and (only is None or at in only)}
    for label, context in (named for named in taxonomy.named if named[0] in wanted):
        for term in taxonomy.terms[label]:
            named = [row for row in columns_of(items_of, term).tolist() if not context or context in facts.topics[row]]
            kept = {row for row in named if (batch.items[row].iri, LG.isClassified, label) not in retracted}
            confidence = len(kept) / len(named) if named else 1
            rules.append(term_rule(LG.NameRule, label, [terms.iris[term]], context, confidence, len(named)))
            # A label that is there only to group others, such as "body", is too vague to be worth predicting.
            if min(taxonomy.terms[label]) < terms.concept_count:
                members.setdefault(label, set()).update(kept)
        for word in dict.fromkeys(phrase_iri(phrase, terms.language) for phrase in taxonomy.phrases.get(label, ())):
            rules.append(term_rule(LG.NameRule, label, [word], context, 1, None))
    for row, item in enumerate(batch.items):
        for subject in wanted.intersection(item.subjects):
            members.setdefault(subject, set()).add(row)

    labels, topics = sorted(members), set(hierarchy.topics)

    def needs_no_rule(term: int, at: int) -> bool:
        """The hierarchy gives what is above a term's own label; and what is below or beside it does not follow."""
        own, label = label_of.get(term, terms.iris[term]), labels[at]
        siblings = bool({*hierarchy.parents.get(own, ())}.intersection(hierarchy.parents.get(label, ())) - topics)
        return own == label or siblings or label in hierarchy.ancestors(own) or own in hierarchy.ancestors(label)

    has_label = ones_at([sorted(members[label]) for label in labels], len(batch.items)).T.tocsr().astype(np.int32)
    for found in learn_alpha_beta(has_term, has_label, thresholds, needs_no_rule):
        kind, body = LG.AlphaRule if found.is_alpha else LG.BetaRule, [terms.iris[term] for term in found.terms]
        # A term that means its own label only within a topic predicts others only there too.
        context = next(filter(None, (contexts[label_of[term]] for term in found.terms if term in label_of)), None)
        rules.append(term_rule(kind, labels[found.label], body, context, found.confidence, found.support))
    return rules


def phrase_triples(taxonomy: TaxonomyModel, language: str) -> Iterator[Triple]:
    """They spell the words that name rules look for."""
    words = {phrase_iri(phrase, language): phrase for phrases in taxonomy.phrases.values() for phrase in phrases}
    for word, phrase in words.items():
        yield from ((word, RDF.type, LG.Term), (word, RDFS.label, literal(phrase, language)))


def unsettled_labels(old: TaxonomyModel, new: TaxonomyModel, rules: list[Triple], terms: TermsModel) -> set[Term]:
    """Those whose crisp rules no longer fit, after people's decisions made one model of the other."""

    def meanings(model: TaxonomyModel) -> dict[Term, tuple[Term | None, list[int], list[str] | None]]:
        return {label: (context, model.terms[label], model.phrases.get(label)) for label, context in model.named}

    was, now = meanings(old), meanings(new)
    changed = {label for label in was.keys() | now.keys() if was.get(label) != now.get(label)}
    # Rules for other labels take the context of the terms that they use.
    contexts = [
        {(term, context) for context, own, _ in side.values() for term in own if context} for side in (was, now)
    ]
    shifted = {terms.iris[term] for term, _ in contexts[0] ^ contexts[1]}
    borrowing = {s for s, p, o in rules if o in shifted and p == LG.usesTerm}
    return changed | {o for s, p, o in rules if s in borrowing and p == LG.concludes}


def without_rules(triples: list[Triple], labels: Container[Term]) -> list[Triple]:
    """Less the rules that conclude the labels, with their lists."""
    rules = {s for s, p, o in triples if p == LG.concludes and o in labels}
    # See `rule_triples` for how a rule's nodes are named.
    nodes = {GENID[digest(rule)][:-1] for rule in rules}
    return [triple for triple in triples if triple[0] not in rules and triple[0].rpartition("-")[0] not in nodes]


def term_rule(
    kind: Term, label: Term, terms: list[Term], topic: Term | None, confidence: float, support: int | None
) -> Rule:
    body: list[Atom] = [(LG.hasTerm, "?item", term) for term in terms]
    body += [(LG.inTopic, "?item", topic)] if topic else []
    head = (LG.approximates if kind == LG.InducedRule else LG.isClassified, "?item", label)
    return Rule(rule_iri(label, KIND_NAMES[kind], *sorted(terms)), tuple(body), (head,), kind, confidence, support)


def rule_iri(label: Term, kind: str, *terms: Term) -> Term:
    """The same in every build, so that a rule that was switched off stays off."""
    return ID[f"rule/{slug(local_name(label))}-{kind}-{digest(label, *terms)[:8]}"]
