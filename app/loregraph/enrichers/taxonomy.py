"""`taxonomy`: learns a SKOS scheme of topics and concepts, and places each item among the topics."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from loregraph.enrichers.base import Batch, Earlier, Enricher, Fitted, View
from loregraph.enrichers.named_terms import index_term
from loregraph.enrichers.taxonomy_decisions import read_decisions
from loregraph.enrichers.taxonomy_learning import Learned, TaxonomySettings, learn
from loregraph.enrichers.taxonomy_triples import describe_scheme
from loregraph.enrichers.terms import Terms, TermsModel, use_of
from loregraph.store.items import Item, objects_by_subject
from loregraph.store.models import pack, unpack
from loregraph.store.terms import LG, Term, Triple, digest
from loregraph.taxonomy.curated import apply_decisions
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.leaves import Division, Seeds, divide
from loregraph.taxonomy.placement import place
from loregraph.taxonomy.scheme import Scheme
from loregraph.text.tokens import Array


@dataclass
class TaxonomyModel:
    paths: list[list[Term]]
    """From a top topic down to each leaf. Empty if the leaf is in no topic."""
    weights: csr_array
    """Leaves by terms."""
    typical: Array
    named: list[tuple[Term, Term | None]]
    """The labels that texts name, each with the top topic that the name needs for that meaning, if any."""
    terms: dict[Term, list[int]] = field(default_factory=dict)
    """The index terms of those labels."""
    phrases: dict[Term, list[str]] = field(default_factory=dict)
    """Their names that are no index terms."""
    divisions: list[Division] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)
    """Of the leaves: see `Leaves`."""
    decided: str = field(default="", compare=False)
    """The digest of the decisions that were applied."""
    packed_proposal: Array | None = field(default=None, compare=False)
    """Left as bytes, since classifying has no use for it."""

    @cached_property
    def proposal(self) -> Learned | None:
        """What the learner proposed, before people's decisions."""
        return None if self.packed_proposal is None else unpack(Learned, self.packed_proposal.tobytes())

    @cached_property
    def competing(self) -> int:
        """How many of the first leaves compete for items. The others are handed theirs."""
        return self.divisions[0].parts[0] if self.divisions else len(self.paths)

    @cached_property
    def weights_by_term(self) -> csr_array:
        return self.weights[: self.competing].T.tocsr()

    @cached_property
    def has_topic(self) -> Array:
        """For each leaf, and lastly for -1."""
        return np.array([*map(bool, self.paths), False])

    def final_paths(self) -> dict[str, list[Term]]:
        """By origin, for the leaves that keep their items."""
        divided = {division.leaf for division in self.divisions}
        return {origin: self.paths[leaf] for leaf, origin in enumerate(self.origins) if leaf not in divided}


def placement_of(batch: Batch) -> tuple[Array, Array]:
    """Each item's leaf, or -1, and its cosine with that leaf."""
    model: TaxonomyModel = batch.model(Taxonomy.name)

    def placed() -> tuple[Array, Array]:
        vectors = use_of(batch)[1].vectors
        leaves, cosines = place(vectors, model.weights_by_term)
        leaves = divide(leaves, vectors, model.divisions)
        return np.where(model.has_topic[leaves], leaves, -1), cosines

    return batch.shared("placement", placed)


class Taxonomy(Enricher[TaxonomySettings, TaxonomyModel]):
    name = "taxonomy"
    version = 4
    requires = (Terms.name,)
    by_default = True
    reads_only_texts = True
    outlasts_removal = True
    revises = True
    settings_type = TaxonomySettings
    model_type = TaxonomyModel

    def fit(self, view: View, previous: TaxonomyModel | None) -> Fitted[TaxonomyModel]:
        decisions = _decisions(view)
        # Told of a banned topic, the learner would bring the same items back under another name.
        topics = {label for label, known in decisions.remembered.items() if known.is_topic}
        told = replace(decisions, banned=decisions.banned - topics)
        learned = learn(view, self.settings, previous.proposal if previous else None, told)
        fitted = _decided(learned.model, decisions, view.model(Terms.name))
        fitted.model.packed_proposal = np.frombuffer(pack(learned.model), np.uint8) if learned.model else None
        return replace(fitted, notes=learned.notes)

    def revise(self, view: View, model: TaxonomyModel) -> Fitted[TaxonomyModel] | None:
        if _digest(decisions := _decisions(view)) == model.decided:
            return None
        fitted = _decided(model.proposal, decisions, view.model(Terms.name))
        fitted.model.packed_proposal = model.packed_proposal
        return fitted

    def apply(self, model: TaxonomyModel, batch: Batch) -> list[Triple]:
        leaves = zip(batch.items, placement_of(batch)[0].tolist(), strict=True)
        return [(item.iri, LG.inTopic, topic) for item, leaf in leaves if leaf >= 0 for topic in model.paths[leaf]]

    def reapply(self, model: TaxonomyModel, batch: Batch, earlier: Earlier[TaxonomyModel]) -> list[Triple]:
        """Reads only the texts of the items whose old topic does not tell their new one."""
        if not set(earlier.model.origins).issuperset(model.origins[: model.competing]):
            return self.apply(model, batch)
        now = {origin: tuple(path) for origin, path in model.final_paths().items()}
        options: dict[frozenset[Term], set[tuple[Term, ...] | None]] = {frozenset(): {()}}
        for origin, path in earlier.model.final_paths().items():
            options.setdefault(frozenset(path), set()).add(now.get(origin))
        triples: list[Triple] = []
        unsure: list[Item] = []
        topics_of = objects_by_subject(earlier.said, LG.inTopic)
        for item in batch.items:
            new, *others = options.get(frozenset(topics_of.get(item.iri, ())), [None])
            if new is None or others:
                unsure.append(item)
            else:
                triples += [(item.iri, LG.inTopic, topic) for topic in new]
        return triples + (self.apply(model, Batch(unsure, batch.model, [])) if unsure else [])


def _decisions(view: View) -> Decisions:
    return read_decisions(
        view.edited(), view.retracted(), view.model(Terms.name).language, partial(view.learned, Taxonomy.name)
    )


def _digest(decisions: Decisions) -> str:
    # What is remembered of a cited label follows the scheme, and is no decision.
    remembered = {label: known for label, known in decisions.remembered.items() if label not in decisions.cited}
    return digest(pack(replace(decisions, remembered=remembered)).hex())


def _decided(learned: Learned | None, decisions: Decisions, terms: TermsModel) -> Fitted[TaxonomyModel]:
    proposal = learned.scheme if learned else Scheme()
    weights = learned.weights if learned else csr_array((0, len(terms.names)), dtype=np.float32)
    seeds = Seeds(proposal, weights, decisions, terms.keys)
    curated = apply_decisions(proposal, decisions, cache(partial(index_term, terms)), seeds.route)
    leaves = seeds.leaves(curated, learned.typical if learned else np.empty(0))
    scheme = replace(curated.scheme, leaves=leaves.topics)
    paths = [path if path[-1] else [] for path in scheme.paths()]
    # A context that no item is in would keep a label from ever being found.
    tops = {path[0] for path in paths if path}
    named = [label for label in scheme.labels if label.terms or label.id in curated.phrases]
    model = TaxonomyModel(
        paths,
        leaves.weights,
        leaves.typical,
        [(label.id, label.context if label.context in tops else None) for label in named],
        {label.id: label.terms for label in named},
        curated.phrases,
        leaves.divisions,
        leaves.origins,
        _digest(decisions),
    )
    return Fitted(model, describe_scheme(scheme, terms) if scheme.labels else ())
