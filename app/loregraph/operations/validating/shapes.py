"""Reads a file of shapes, and keeps them off the network."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from rdflib import OWL, RDF, RDFS, SH, BNode, Graph
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.algebra import traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.sparql import Query

from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest.files import MAX_DOCUMENT_BYTES, cause_of, read_file
from loregraph.ingest.linked_data import RDF_FORMATS
from loregraph.ingest.rdf import parse_rdf
from loregraph.store.rdflib_view import to_rdflib
from loregraph.store.terms import GENID, PREFIXES, Term, local_name

TARGETS = (SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf)

_UNCHECKED = {
    OWL.imports: "owl:imports is not followed. Put the imported shapes in the file itself.",
    SH.js: "JavaScript constraints (sh:js) are not run.",
    SH.rule: "SHACL rules (sh:rule) are not run.",
    SH.target: "Custom targets (sh:target) are not checked.",
    SH.expression: "Expression constraints (sh:expression) are not checked.",
}


def read_shapes(file: Path) -> Graph:
    syntax = RDF_FORMATS.get(file.suffix.lower(), RDF_FORMATS[".ttl"])
    try:
        triples = parse_rdf(read_file(file, MAX_DOCUMENT_BYTES), syntax, "shapes")
    except (UnreadableError, OSError, RecursionError) as error:
        raise UsageError(f"{file}: {cause_of(error)}") from error
    shapes = Graph(bind_namespaces="core")
    for prefix, base in PREFIXES.items():
        shapes.bind(prefix, base)
    for s, p, o in triples:
        shapes.add((_node(s), _node(p), _node(o)))
    if not any((None, target, None) in shapes for target in TARGETS) and not any(
        is_class(shapes, shape)
        for kind in (SH.NodeShape, SH.PropertyShape)
        for shape in shapes.subjects(RDF.type, kind)
    ):
        hint = "".join(f" {note}" for note in unchecked(shapes))
        raise UsageError(f"{file} has no shape with a target, such as sh:targetClass, so it would check nothing.{hint}")
    return shapes


def _node(term: Term) -> Any:
    return BNode("s" + local_name(term)) if GENID.holds(term) else to_rdflib(term)


def is_class(shapes: Graph, shape: Any) -> bool:
    """Such a shape has its own instances as targets."""
    return any(
        RDFS.Class in shapes.transitive_objects(kind, RDFS.subClassOf) for kind in shapes.objects(shape, RDF.type)
    )


def unchecked(shapes: Graph) -> list[str]:
    return [note for predicate, note in _UNCHECKED.items() if (None, predicate, None) in shapes]


def local_query(text: str, prefixes: dict[str, Any]) -> Query:
    """Sees each query as pySHACL has put it together, so no part of the shapes can get round it."""
    return _prepared(text, tuple(prefixes.items()))


@lru_cache(256)
def _prepared(text: str, prefixes: tuple[tuple[str, Any], ...]) -> Query:
    def refuse_outbound(part: Any) -> None:
        if getattr(part, "name", None) in ("ServiceGraphPattern", "DatasetClause"):
            raise UsageError("SERVICE and FROM are switched off: a shape's query cannot reach the network.")

    traverse(parseQuery(text)[1], visitPre=refuse_outbound)
    return prepareQuery(text, initNs=dict(prefixes))
