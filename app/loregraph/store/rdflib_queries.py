"""Evaluates SPARQL with rdflib, which, unlike Oxigraph, can ask code of ours for each triple pattern.

It changes rdflib's global settings, so only worker processes use it.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import rdflib
from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat, Store, parse_query_results
from rdflib import BNode, Graph, URIRef, Variable
from rdflib.plugins.sparql import CUSTOM_EVALS, prepareQuery
from rdflib.plugins.sparql.evaluate import evalAggregateJoin, evalBGP, evalPart, evalQuery
from rdflib.plugins.sparql.results.jsonresults import termToJSON
from rdflib.plugins.sparql.sparql import FrozenBindings

from loregraph.errors import LoregraphError, UsageError
from loregraph.store.rdflib_view import Match, graph_of
from loregraph.store.terms import PREFIXES, Term, iri, value_of


def evaluate(request: dict[str, Any], match_in: Callable[[Term | None], Match], graphs: Sequence[Term]) -> Any:
    """The result as Oxigraph would give it. `match_in` is given a named graph, or None for the default graph."""
    # So that a malformed query is refused in the same words, and `SELECT *` has its columns in the same order.
    outline = Store().query(request["text"], prefixes=PREFIXES)
    rdflib.NORMALIZE_LITERALS = False
    try:
        query = prepareQuery(request["text"], initNs=PREFIXES)
        default, named = _dataset(request, query.algebra.datasetClause, graphs)
        query.algebra["datasetClause"] = None  # or rdflib might fetch them
        CUSTOM_EVALS["loregraph"] = partial(_evaluate_part, {URIRef(value_of(g)): graph_of(match_in(g)) for g in named})
        graph = graph_of(_union([match_in(name) for name in default]))
        return _converted(evalQuery(graph, query), outline)
    except (LoregraphError, MemoryError, OSError):
        raise
    except Exception as error:  # rdflib raises plain Exceptions
        raise UsageError(f"The query can be answered only with stored reasoning: {error!r:.200}.") from None


def _dataset(request: dict[str, Any], clauses: Any, graphs: Sequence[Term]) -> tuple[list[Term | None], list[Term]]:
    """The protocol's graphs outrank those after FROM."""
    default, named = request["default"], request["named"]
    if not default and not named:
        if not clauses:
            return [None], list(graphs)
        default, named = ([str(clause[side]) for clause in clauses if side in clause] for side in ("default", "named"))
    return list(map(iri, default)), list(map(iri, named))


def _union(matches: list[Match]) -> Match:
    if len(matches) == 1:
        return matches[0]
    return lambda pattern: dict.fromkeys(chain.from_iterable(match(pattern) for match in matches))


def _evaluate_part(named: dict[URIRef, Graph], context: Any, part: Any) -> Any:
    if part.name == "ServiceGraphPattern":
        raise UsageError("SERVICE is switched off.")  # the guard has refused it already, unless the parsers differ
    if part.name == "Graph":
        return _in_graphs(named, context, part)
    if part.name == "BGP":
        return evalBGP(context, _joined_order(context, part.triples))
    if part.name == "AggregateJoin" and part.p.expr is not None:
        # For GROUP BY over nothing, rdflib gives one empty row.
        return (row for row in evalAggregateJoin(context, part) if len(row))
    raise NotImplementedError  # which leaves the part to rdflib


def _in_graphs(named: dict[URIRef, Graph], context: Any, part: Any) -> Iterator[FrozenBindings]:
    wanted = context[part.term]
    for name in named if wanted is None else named.keys() & {wanted}:
        binding = {part.term: name} if wanted is None else {}
        for row in evalPart(context.pushGraph(named[name]), part.p):
            if row.compatible(binding):
                yield FrozenBindings(context, {**row, **binding})


def _joined_order(context: Any, patterns: list[Any]) -> list[Any]:
    """Each pattern as well bound as can be by those before it, so that the goals asked are narrow."""
    waiting, ordered = list(patterns), []
    variables = {node for pattern in patterns for node in pattern if isinstance(node, Variable | BNode)}
    unbound = {variable for variable in variables if context[variable] is None}

    def vagueness(pattern: Any) -> tuple[int, bool, bool]:
        is_apart = all(node in unbound or node not in variables for node in pattern)
        return sum(node in unbound for node in pattern), is_apart, pattern[1] == rdflib.RDF.type

    while waiting:
        ordered.append(best := min(waiting, key=vagueness))
        waiting.remove(best)
        unbound -= set(best)
    return ordered


def _converted(result: Any, outline: Any) -> Any:
    if isinstance(outline, QuerySolutions):
        names = [variable.value for variable in outline.variables]
        # rdflib binds an unbound key of GROUP BY to None.
        bound = ({name: value for name, value in row.items() if value is not None} for row in result["bindings"])
        rows = [{str(name): termToJSON(None, row[name]) for name in row} for row in bound]  # type: ignore[arg-type]
        table = {"head": {"vars": names}, "results": {"bindings": rows}}
        return parse_query_results(json.dumps(table), QueryResultsFormat.JSON)
    store = Store()
    if "askAnswer" in result:
        return store.query(f"ASK {{ FILTER({json.dumps(result['askAnswer'])}) }}")
    store.load(result["graph"].serialize(format="nt"), RdfFormat.N_TRIPLES)
    return store.query("CONSTRUCT WHERE { ?s ?p ?o }")
