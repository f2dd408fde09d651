"""Runs the taxonomy learner on a library."""

import numpy as np

from loregraph.enrichers.base import Fitted, View
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.store.terms import ID, slug
from loregraph.taxonomy.changes import describe_changes
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.options import TaxonomySettings
from loregraph.taxonomy.proposal import Learned

__all__ = ["Learned", "TaxonomySettings", "learn"]

_LEAST_ITEMS = 4


def learn(
    view: View, settings: TaxonomySettings, previous: Learned | None, decisions: Decisions
) -> Fitted[Learned | None]:
    from loregraph.taxonomy.collection import Collection
    from loregraph.taxonomy.learner import learn_taxonomy

    batch = view.everything()
    terms: TermsModel = view.model(Terms.name)
    tokens, use = use_of(batch)
    if len(batch.items) < _LEAST_ITEMS:
        return _nothing(f"it takes at least {_LEAST_ITEMS} items, and the library has {len(batch.items)}")
    collection = Collection(terms, tokens, use, [item.iri for item in batch.items], terms.iris, _mint)
    has_enough = np.count_nonzero(np.diff(use.index.indptr)) >= _LEAST_ITEMS
    if not (learned := learn_taxonomy(collection, settings, decisions, previous) if has_enough else None):
        return _nothing("no terms set some items apart from the others")
    hidden = decisions.banned | decisions.merged.keys()
    return Fitted(
        learned,
        notes=describe_changes(previous.scheme, learned.scheme, hidden, collection.has_words) if previous else [],
    )


def _mint(kind: str, name: str) -> str:
    return ID[f"{kind}/{slug(name)}"]


def _nothing(why: str) -> Fitted[Learned | None]:
    return Fitted(None, notes=[f"No taxonomy was learned: {why}."])
