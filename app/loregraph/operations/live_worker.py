"""The process that answers SPARQL without the stored inferences: with live ones, or with none.

It is started, guarded and stopped as `loregraph.store.worker` is.
"""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from pyoxigraph import Store

from loregraph.edition import Edition
from loregraph.enrichers.classify import Classify, ClassifyModel
from loregraph.enrichers.view import LibraryView
from loregraph.operations.inferring import INFERENCES, Asserted
from loregraph.reasoning.backward import Program, Prover
from loregraph.reasoning.values import canonical
from loregraph.store import graphs, rdflib_queries
from loregraph.store.database import Database
from loregraph.store.patterns import Pattern
from loregraph.store.terms import Term, Triple
from loregraph.store.worker import serve


@cache
def _opened(store: Store, library: str, commit: int) -> tuple[Asserted, Program]:
    state = Database(Path(library)).head().at(commit)
    record = graphs.records(state).get(INFERENCES)
    if record and record.version == Classify.version:  # then the other enrichers' models need not be loaded
        model: ClassifyModel = LibraryView(state).model(Classify.name)
    else:
        model = Edition(Path(library), state).classifier.model
    return Asserted(store, state, model), Program(model.rules_and_axioms)


def _match(asserted: Asserted, prover: Prover | None, graph: Term | None, pattern: Pattern) -> Iterator[Triple]:
    yield from asserted.match_in(graph, pattern) if graph else asserted.match(pattern)
    if prover and graph in (None, INFERENCES):
        subject, predicate, value = pattern
        for inferred in prover.predicates if predicate is None else prover.predicates & {predicate}:
            found = prover.solve((subject, inferred, value and canonical(value)))
            yield from (triple for triple in found if not asserted.origins(triple))


def evaluate(store: Store, request: dict[str, Any]) -> Any:
    asserted, program = _opened(store, request["library"], request["commit"])
    prover = asserted.prover(program) if request["infer"] else None
    return rdflib_queries.evaluate(request, lambda graph: partial(_match, asserted, prover, graph), asserted.graphs)


if __name__ == "__main__":
    serve(evaluate)
