"""Name, alpha and beta rules for the labels of the learned taxonomy."""

import numpy as np

from loregraph.enrichers.base import Batch
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel, placement_of
from loregraph.enrichers.taxonomy_triples import SCHEME
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.mining.alpha_beta import Thresholds, learn_alpha_beta
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import KIND_NAMES, Atom, Rule
from loregraph.store.terms import ID, LG, Term, Triple, digest, local_name, slug
from loregraph.text.matrices import columns_of, ones_at


def learn_crisp_rules(batch: Batch, hierarchy: Labels, retracted: set[Triple], thresholds: Thresholds) -> list[Rule]:
    terms: TermsModel = batch.model(Terms.name)
    taxonomy: TaxonomyModel | None = batch.model(Taxonomy.name)
    if taxonomy is None:
        return []
    has_term = use_of(batch)[1].index.sign().astype(np.int32)
    items_of = has_term.T.tocsr()
    tops = [taxonomy.paths[leaf][0] if leaf >= 0 else None for leaf in placement_of(batch)[0].tolist()]
    rules: list[Rule] = []
    members: dict[Term, set[int]] = {}
    # A label that a person deleted is in no scheme.
    contexts = {label: context for label, context in taxonomy.named if label in hierarchy.schemes}
    label_of = {term: label for label in contexts for term in taxonomy.terms[label]}
    for label, context in contexts.items():
        for term in taxonomy.terms[label]:
            having = columns_of(items_of, term).tolist()
            named = [row for row in having if context in (None, tops[row])]
            kept = {row for row in named if (batch.items[row].iri, LG.isClassified, label) not in retracted}
            confidence = len(kept) / len(named) if named else 1
            rules.append(term_rule(LG.NameRule, label, [terms.iris[term]], context, confidence, len(named)))
            # A label that is there only to group others, such as "body", is too vague to be worth predicting.
            if min(taxonomy.terms[label]) < terms.concept_count:
                members.setdefault(label, set()).update(kept)
    learned = {label for label, schemes in hierarchy.schemes.items() if SCHEME in schemes}
    for row, item in enumerate(batch.items):
        for subject in learned.intersection(item.subjects):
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


def term_rule(kind: Term, label: Term, terms: list[Term], topic: Term | None, confidence: float, support: int) -> Rule:
    body: list[Atom] = [(LG.hasTerm, "?item", term) for term in terms]
    body += [(LG.inTopic, "?item", topic)] if topic else []
    head = (LG.approximates if kind == LG.InducedRule else LG.isClassified, "?item", label)
    return Rule(rule_iri(label, KIND_NAMES[kind], *sorted(terms)), tuple(body), (head,), kind, confidence, support)


def rule_iri(label: Term, kind: str, *terms: Term) -> Term:
    """The same in every build, so that a rule that was switched off stays off."""
    return ID[f"rule/{slug(local_name(label))}-{kind}-{digest(label, *terms)[:8]}"]
