"""Turns pySHACL's results into problems, or into the standard report of everything that was checked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pyoxigraph import RdfFormat
from rdflib import RDF, SH, BNode, Graph, Literal, URIRef

from loregraph.export.rdf import serialised
from loregraph.operations.validating.stand_ins import StoodFor
from loregraph.results.validation import Case, Problem
from loregraph.store.rdflib_view import Match, to_term
from loregraph.store.terms import SCHEMA, SKOS, Term, Triple, local_name, value_of

_GRAVEST_FIRST = {"violation": 0, "warning": 1, "info": 2}
_KIND_OF_PROBLEM = (SH.sourceShape, SH.sourceConstraint, SH.sourceConstraintComponent, SH.resultSeverity)
_WORDING = {
    "minCount": "{path} has too few values: it needs at least {limit}.",
    "maxCount": "{path} has too many values: it may have at most {limit}.",
    "class": "{path} is not a {limit}.",
    "datatype": "{path} is not of the datatype {limit}.",
    "pattern": "{path} does not match the pattern {limit}.",
    "minLength": "{path} is shorter than {limit} characters.",
    "maxLength": "{path} is longer than {limit} characters.",
    "hasValue": "{path} lacks the value {limit}.",
    "in": "{path} is not one of the values allowed.",
    "closed": "{path} is not a property that the shape allows.",
}


class Report:
    def __init__(self, results: Graph, shapes: Graph, stood_for: StoodFor) -> None:
        self._graph, self._shapes = results, shapes
        self._things: dict[Any, list[Term]] = {}
        """For each result, all the things that have it."""
        for result in results.objects(None, SH.result):
            focus = to_term(results.value(result, SH.focusNode))
            self._things[result] = stood_for.get((results.value(result, SH.sourceShape), focus), [focus])

    def problems(self, match: Match) -> list[Problem]:
        kinds = defaultdict(list)
        for result in self._things:
            kinds[self._path(result), *(self._graph.value(result, key) for key in _KIND_OF_PROBLEM)].append(result)
        naming = (SKOS.prefLabel, SCHEMA.identifier) if kinds else ()
        ids = {s: value_of(o) for predicate in naming for s, _, o in sorted(match((None, predicate, None)))}
        found = [self._problem(results, ids) for results in kinds.values()]
        return sorted(found, key=lambda p: (_GRAVEST_FIRST.get(p.severity, 1), -p.count, p.message))

    def _problem(self, results: list[Any], ids: dict[Term, str]) -> Problem:
        cases = []
        for result in results:
            value = self._graph.value(result, SH.value)
            shown = None if value is None else str(value)
            cases += [Case(at := value_of(thing), ids.get(thing, at), shown) for thing in self._things[result]]
        cases.sort(key=lambda case: (case.id, case.iri, case.value or ""))
        severity = local_name(to_term(self._graph.value(results[0], SH.resultSeverity))).lower()
        path = self._path(results[0])
        return Problem(severity, self._message(results[0]), path and str(path), len({c.iri for c in cases}), cases)

    def _path(self, result: Any) -> URIRef | None:
        path = self._graph.value(result, SH.resultPath)
        return path if isinstance(path, URIRef) else None

    def _message(self, result: Any) -> str:
        """pySHACL's own wording names one focus node, so it cannot speak for a group."""
        shape, constraint, component, _ = (self._graph.value(result, key) for key in _KIND_OF_PROBLEM)
        for owner in filter(None, (constraint, shape, component)):
            if messages := [m for m in self._shapes.objects(owner, SH.message) if isinstance(m, Literal)]:
                return str(min(messages, key=lambda text: (not (text.language or "en").startswith("en"), str(text))))
        name = local_name(to_term(component)).removesuffix("ConstraintComponent")
        name = name.lower() if name.isupper() else name[:1].lower() + name[1:]
        limit = self._shapes.value(shape, URIRef(f"{SH}{name}"))
        wording = _WORDING.get(name, "{path} does not meet the constraint {name} {limit}")
        path = self._short(self._path(result)) or "A value"
        return wording.format(path=path, name=name, limit=self._short(limit)).rstrip(". ") + "."

    def _short(self, node: Any) -> str:
        if isinstance(node, URIRef):
            return node.n3(self._shapes.namespace_manager)
        return str(node) if isinstance(node, Literal) else ""

    def as_turtle(self) -> bytes:
        return serialised(self._triples(), RdfFormat.TURTLE, {"sh": str(SH)})

    def _triples(self) -> Iterator[Triple]:
        graph, focus_node, has_result = self._graph, to_term(SH.focusNode), to_term(SH.result)
        yield "_:report", to_term(RDF.type), to_term(SH.ValidationReport)
        yield "_:report", to_term(SH.conforms), to_term(Literal(not self._things))
        total = sum(map(len, self._things.values()))
        yield from (("_:report", has_result, f"_:result{number}") for number in range(total))
        numbers = iter(range(total))
        for result, things in self._things.items():
            said = {(_term(p), _term(o)) for p, o in graph.predicate_objects(result) if p != SH.focusNode}
            if len(things) > 1 and (graph.value(result, SH.sourceShape), SH.message, None) not in self._shapes:
                message = to_term(SH.resultMessage)
                said = {(p, o) for p, o in said if p != message} | {(message, _term(Literal(self._message(result))))}
            ordered = sorted(said)
            for thing in things:
                node = f"_:result{next(numbers)}"
                yield from ((node, p, o) for p, o in ordered)
                yield node, focus_node, thing
        yield from sorted(self._details())

    def _details(self) -> set[Triple]:
        """Nested results, and the blank nodes of the shapes. pySHACL's own copies of those repeat their lists."""
        found: set[Triple] = set()
        waiting = {o for result in self._things for o in self._graph.objects(result) if isinstance(o, BNode)}
        seen = set(waiting)
        while waiting:
            node = waiting.pop()
            for p, o in (self._shapes if (node, None, None) in self._shapes else self._graph).predicate_objects(node):
                found.add((_term(node), _term(p), _term(o)))
                if isinstance(o, BNode) and o not in seen:
                    seen.add(o)
                    waiting.add(o)
        return found


def _term(node: Any) -> Term:
    return f"_:{node}" if isinstance(node, BNode) else to_term(node)
