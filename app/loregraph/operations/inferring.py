"""A commit's asserted facts without its stored inferences, and provers over them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from pyoxigraph import Store

from loregraph.enrichers.classify import Classify, ClassifyModel
from loregraph.reasoning.backward import Goal, Program, Prover
from loregraph.reasoning.values import canonical_triple
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.patterns import Pattern, graphs_holding, matching
from loregraph.store.terms import ID, ITEM_PREFIX, LG, RDF, Term, Triple

INFERENCES = graphs.graph_iri("enricher", Classify.name)
_PROVENANCE = (f"<{ID.base}graph/", f"<{ID.base}activity/")


class Asserted:
    """The default graph, less what only the reasoner put there."""

    def __init__(self, store: Store, state: State, model: ClassifyModel) -> None:
        self._store, self._state, self._model = store, state, model
        self.graphs = graphs.public_graphs(state)
        provenance = graphs.graph_triples(state, [INFERENCES], graphs.PROVENANCE)
        self._kept_beside_inferences = {LG.hasTerm, *(triple[1] for triple in provenance)}
        self._holders: dict[Term, list[Term] | None] = {}
        self._presence: dict[Term, bool] = {}

    def match(self, pattern: Pattern) -> Iterable[Triple]:
        if pattern[1] is None:
            return (triple for triple in matching(self._store, pattern) if self.origins(triple))
        holders = self._graphs_asserting(pattern[1])
        if holders is None:
            return matching(self._store, pattern)
        found = dict.fromkeys(chain.from_iterable(self.match_in(graph, pattern) for graph in holders))
        return (triple for triple in found if triple not in self.retracted)

    def match_in(self, graph: Term, pattern: Pattern) -> Iterator[Triple]:
        found = matching(self._store, pattern, graph)
        return filter(self._is_no_inference, found) if graph == INFERENCES else found

    def origins(self, triple: Triple) -> list[Term]:
        """The graphs that assert it."""
        return [g for g in graphs_holding(self._store, triple) if g != INFERENCES or self._is_no_inference(triple)]

    @cached_property
    def retracted(self) -> set[Triple]:
        return set(map(canonical_triple, graphs.retractions(self._state)))

    def prover(self, program: Program) -> Prover:
        return Prover(program, self._for_rules, self.retracted)

    def _is_no_inference(self, triple: Triple) -> bool:
        return triple[0].startswith(_PROVENANCE) or (triple[1] == LG.hasTerm and triple[2] in self._model.phrases)

    def _graphs_asserting(self, predicate: Term) -> list[Term] | None:
        """None if no inference is stored with the predicate, so that the default graph will do."""
        if predicate not in self._holders:
            holders = [graph for graph in self.graphs if any(matching(self._store, (None, predicate, None), graph))]
            asserting = [g for g in holders if g != INFERENCES or predicate in self._kept_beside_inferences]
            self._holders[predicate] = asserting if INFERENCES in holders else None
        return self._holders[predicate]

    def _for_rules(self, goal: Goal) -> Iterator[Triple]:
        """As for stored inferences: no muted suggestions, no provenance, and nothing of items that are gone."""
        muted = self._model.muted if goal[1] == LG.suggested else ()
        return (triple for triple in self.match(goal) if triple[2] not in muted and self._is_present(triple[0]))

    def _is_present(self, subject: Term) -> bool:
        if subject not in self._presence:
            is_gone = subject.startswith(ITEM_PREFIX) and not self.origins((subject, RDF.type, LG.Item))
            self._presence[subject] = not is_gone and not subject.startswith(_PROVENANCE)
        return self._presence[subject]
