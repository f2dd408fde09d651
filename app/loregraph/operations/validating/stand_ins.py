"""Has pySHACL check one thing for all that a property shape cannot tell apart.

It takes a good part of a millisecond for each result, and a catalogue lacks the same things in thousands of records.
"""

from collections import defaultdict
from typing import Any

from rdflib import RDF, RDFS, SH, BNode, Graph, URIRef

from loregraph.ancestry import ancestors
from loregraph.operations.validating.shapes import TARGETS, is_class
from loregraph.store.items import objects_by_subject
from loregraph.store.rdflib_view import Match, to_rdflib, to_term
from loregraph.store.terms import Term

StoodFor = dict[tuple[Any, Term], list[Term]]
"""By a property shape and a stand-in: all the things that have its results, itself included."""

_COUNTING = {RDF.type, RDFS.label, RDFS.comment} | {
    SH[name]
    for name in ("path", "message", "severity", "name", "description", "order", "group", "minCount", "maxCount")
}
_OF_VALUES_ALONE = """
    class datatype nodeKind minExclusive minInclusive maxExclusive maxInclusive minLength maxLength pattern flags
    languageIn uniqueLang not and or xone node hasValue in
"""
_BLIND_TO_THE_FOCUS = _COUNTING | {SH[name] for name in _OF_VALUES_ALONE.split()}


def use_stand_ins(shapes: Graph, match: Match) -> StoodFor:
    """Moves each property shape that it can to a new node shape, whose targets are the stand-ins."""
    stood_for: StoodFor = {}
    for shape in [shape for shape in set(shapes.subjects(SH.targetClass)) if _may_lose_properties(shapes, shape)]:
        things = _instances(match, list(map(to_term, shapes.objects(shape, SH.targetClass))))
        for part in list(shapes.objects(shape, SH.property)):
            used, paths = set(shapes.predicates(part)), _plain_paths(shapes, part)
            if not paths or not used <= _BLIND_TO_THE_FOCUS or len(list(shapes.subject_predicates(part))) > 1:
                continue
            holder = BNode()
            shapes.remove((shape, SH.property, part))
            shapes.add((holder, SH.property, part))
            for alike in _alike(match, things, paths, by_count=used <= _COUNTING):
                shapes.add((holder, SH.targetNode, to_rdflib(alike[0])))
                stood_for[part, alike[0]] = alike
    return stood_for


def _may_lose_properties(shapes: Graph, shape: Any) -> bool:
    others = (SH.closed, SH.deactivated, SH.path, *(target for target in TARGETS if target != SH.targetClass))
    is_referred_to = (None, None, shape) in shapes
    return not is_referred_to and not is_class(shapes, shape) and set(shapes.predicates(shape)).isdisjoint(others)


def _plain_paths(shapes: Graph, part: Any) -> list[Term]:
    """The property of its path, or the alternative ones. Empty for any other path."""
    paths = list(shapes.objects(part, SH.path))
    if len(paths) != 1:
        return []
    if isinstance(paths[0], BNode) and (alternatives := shapes.value(paths[0], SH.alternativePath)):
        paths = list(shapes.items(alternatives))
    return list(map(to_term, paths)) if all(isinstance(path, URIRef) for path in paths) else []


def _instances(match: Match, classes: list[Term]) -> list[Term]:
    is_a, below = to_term(RDF.type), to_term(RDFS.subClassOf)
    subclasses = objects_by_subject(((o, p, s) for s, p, o in match((None, below, None))), below)
    kinds = set(classes).union(*(ancestors(kind, subclasses) for kind in classes))
    return sorted({s for kind in kinds for s, _, _ in match((None, is_a, kind))})


def _alike(match: Match, things: list[Term], paths: list[Term], by_count: bool) -> list[list[Term]]:
    values: dict[Term, set[Term]] = defaultdict(set)
    for path in paths:
        for s, _, o in match((None, path, None)):
            values[s].add(o)
    groups: dict[object, list[Term]] = defaultdict(list)
    for thing in things:
        own = values.get(thing, ())
        groups[len(own) if by_count else frozenset(own)].append(thing)
    return list(groups.values())
