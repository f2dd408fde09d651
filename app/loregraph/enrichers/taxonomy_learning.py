"""Runs the taxonomy learner on a library."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from loregraph.enrichers.base import Fitted, View
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.settings import Settings
from loregraph.store.terms import ID, slug
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.scheme import Edge, Label, Scheme
from loregraph.text.tokens import Array

_LEAST_ITEMS = 4


class TaxonomySettings(Settings):
    most_top_topics: int = Field(25, ge=2)
    depth: int = Field(3, ge=1)
    subsumption: float = Field(0.8, gt=0, le=1)


@dataclass
class Learned:
    """What the learner proposes, before people's decisions are applied."""

    scheme: Scheme
    weights: csr_array
    """The scheme's leaves by terms."""
    typical: Array
    """For each leaf, the median cosine of its items."""


def learn(
    view: View, settings: TaxonomySettings, previous: Learned | None, decisions: Decisions
) -> Fitted[Learned | None]:
    from loregraph.taxonomy.learner import learn_taxonomy

    batch = view.everything()
    terms: TermsModel = view.model(Terms.name)
    tokens, use = use_of(batch)
    if len(batch.items) < _LEAST_ITEMS:
        return _nothing(f"it takes at least {_LEAST_ITEMS} items, and the library has {len(batch.items)}")
    too_alike = _nothing("no terms set some items apart from the others")
    if np.count_nonzero(np.diff(use.index.indptr)) < _LEAST_ITEMS:
        return too_alike
    learned, outline = learn_taxonomy(
        terms, use, use.in_titles(tokens), settings.most_top_topics, settings.depth, settings.subsumption
    )
    if not learned.leaves:
        return too_alike
    ids = [ID[f"topic/{slug(at.name)}"] if at.term is None else terms.iris[at.term] for at in learned.labels]
    labels = [
        Label(
            id,
            at.name,
            at.is_topic,
            [] if at.term is None else [at.term],
            sense=at.sense,
            context=None if at.context is None else ids[at.context],
        )
        for id, at in zip(ids, learned.labels, strict=True)
    ]
    edges = [Edge(ids[child], ids[parent], [basis], 1, basis.is_a) for child, parent, basis in learned.edges]
    scheme = Scheme(labels, edges, [], [ids[path[-1]] for path in learned.leaves])
    return Fitted(Learned(scheme, outline.weights, outline.typical))


def _nothing(why: str) -> Fitted[Learned | None]:
    return Fitted(None, notes=[f"No taxonomy was learned: {why}."])
