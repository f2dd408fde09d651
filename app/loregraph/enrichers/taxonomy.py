"""`taxonomy`: learns a SKOS scheme of topics and concepts, and places each item among the topics."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Enricher, Fitted, View
from loregraph.enrichers.taxonomy_learning import Learned, TaxonomySettings, learn
from loregraph.enrichers.taxonomy_triples import describe_scheme
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.store.models import pack, unpack
from loregraph.store.terms import LG, Term, Triple
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.placement import place
from loregraph.text.tokens import Array


@dataclass
class TaxonomyModel:
    paths: list[list[Term]]
    """From a top topic down to each leaf."""
    weights: csr_array
    """Leaves by terms."""
    typical: Array
    named: list[tuple[Term, Term | None]]
    """The labels that have terms, each with the top topic that they need for that meaning, if any."""
    terms: dict[Term, list[int]] = field(default_factory=dict)
    """Of those labels."""
    packed_proposal: Array | None = field(default=None, compare=False)
    """Left as bytes, since classifying has no use for it."""

    @cached_property
    def proposal(self) -> Learned | None:
        """What the learner proposed, before people's decisions."""
        return None if self.packed_proposal is None else unpack(Learned, self.packed_proposal.tobytes())

    @cached_property
    def weights_by_term(self) -> csr_array:
        return self.weights.T.tocsr()


def placement_of(batch: Batch) -> tuple[Array, Array]:
    """Each item's leaf, or -1, and its cosine with that leaf."""
    model: TaxonomyModel = batch.model(Taxonomy.name)
    return batch.shared("placement", lambda: place(use_of(batch)[1].vectors, model.weights_by_term))


class Taxonomy(Enricher[TaxonomySettings, TaxonomyModel]):
    name = "taxonomy"
    version = 3
    requires = (Terms.name,)
    by_default = True
    settings_type = TaxonomySettings
    model_type = TaxonomyModel

    def fit(self, view: View, previous: TaxonomyModel | None) -> Fitted[TaxonomyModel]:
        terms: TermsModel = view.model(Terms.name)
        fitted = learn(view, self.settings, previous.proposal if previous else None, Decisions())
        if (learned := fitted.model) is None:
            no_weights = csr_array((0, len(terms.names)), dtype=np.float32)
            return Fitted(TaxonomyModel([], no_weights, np.empty(0), []), notes=fitted.notes)
        scheme = learned.scheme
        named = [(label.id, label.context) for label in scheme.labels if label.terms]
        own_terms = {label.id: label.terms for label in scheme.labels if label.terms}
        packed = np.frombuffer(pack(learned), np.uint8)
        model = TaxonomyModel(scheme.paths(), learned.weights, learned.typical, named, own_terms, packed)
        return Fitted(model, describe_scheme(scheme, terms), fitted.notes)

    def apply(self, model: TaxonomyModel, batch: Batch) -> list[Triple]:
        leaves = zip(batch.items, placement_of(batch)[0].tolist(), strict=True)
        return [(item.iri, LG.inTopic, topic) for item, leaf in leaves if leaf >= 0 for topic in model.paths[leaf]]
