"""Parses RDF into canonical triples, with no blank nodes and nothing fetched."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, RdfFormat, parse

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.decoding import decode_unicode, parse_xml
from loregraph.store.terms import GENID, OWL, SCHEMA, Term, Triple, digest, literal, mint, value_of

MAX_JSON_DEPTH = 100
_XML_START = re.compile(rb"[^\w#<@]*<(?:[?!]|[\w:.-]+\s)")
_JSON_START = re.compile(rb'[^\w#<@{\[]*(?:\[\s*)?\{\s*["}]')
_MAX_TRIPLE_TERM_OPENINGS = 1000
_OLD_SCHEMA = "<http://schema.org/"
_TRIPLE_TERMS = "It uses the triple terms of RDF 1.2, which are not supported."
_OWL_SYNTAXES = {
    "the OBO format": re.compile(rb"^(?:format-version:|\[Term\])", re.MULTILINE),
    "OWL functional syntax": re.compile(rb"^\s*(?:Prefix|Ontology)\s*\(", re.MULTILINE),
    "OWL Manchester syntax": re.compile(rb"^\s*(?:Prefix|Ontology):\s", re.MULTILINE),
}


def syntax_of(data: bytes, named: RdfFormat) -> RdfFormat:
    """The content decides, since editors call a file .owl or .rdf whatever its syntax."""
    start = data[:4000].replace(b"\0", b"")
    if _XML_START.match(start):
        return RdfFormat.RDF_XML
    if _JSON_START.match(start):
        return RdfFormat.JSON_LD
    return RdfFormat.TURTLE if named == RdfFormat.RDF_XML else named


def parse_leniently(data: bytes, format: RdfFormat, scope: str) -> list[Triple]:
    """As `parse_rdf`, but Turtle and its relatives may pass for one another."""
    try:
        return parse_rdf(data, format, scope)
    except UnreadableError:
        if format not in (RdfFormat.RDF_XML, RdfFormat.JSON_LD):
            # Between them, these two take all that the others do.
            for wider in (RdfFormat.TRIG, RdfFormat.N_QUADS):
                with suppress(UnreadableError):
                    return parse_rdf(data, wider, scope)
        raise


def parse_rdf(data: bytes, format: RdfFormat, scope: str) -> list[Triple]:
    """The distinct triples in file order, without graph names. Raises UnreadableError.

    `scope` names the file, such as "source/folder/file.ttl". Blank nodes and relative IRIs get their IRIs from it.
    """
    skolems: dict[BlankNode, Term] = {}

    def term(node: object) -> Term:
        if isinstance(node, NamedNode):
            named = str(node)
            return SCHEMA[named[len(_OLD_SCHEMA) : -1]] if named.startswith(_OLD_SCHEMA) else named
        if isinstance(node, Literal):
            text = printable(node.value)
            return literal(text, node.language) if node.language else str(Literal(text, datatype=node.datatype))
        if isinstance(node, BlankNode):
            # The parser's labels are random for anonymous nodes; the order of appearance is not.
            if node not in skolems:
                skolems[node] = GENID[digest(scope, str(len(skolems)))]
            return skolems[node]
        raise UnreadableError(_TRIPLE_TERMS)

    try:
        quads = parse(_checked(data, format), format, base_iri=value_of(mint("file", *scope.split("/"))))
        # N3 quotes a formula without asserting it.
        asserted = (q for q in quads if isinstance(q.graph_name, DefaultGraph)) if format == RdfFormat.N3 else quads
        return list(dict.fromkeys((term(quad.subject), term(quad.predicate), term(quad.object)) for quad in asserted))
    except SyntaxError as error:
        raise UnreadableError(_explain(error, data, format)) from error


def parse_exported_quads(data: bytes) -> Iterator[tuple[Term, Term, Term, Term]]:
    """N-Quads that Loregraph wrote, with the blank nodes under the IRIs that they had. Raises UnreadableError."""
    try:
        for quad in parse(_checked(data, RdfFormat.N_QUADS), RdfFormat.N_QUADS):
            s, p, o, graph = (GENID[node.value] if isinstance(node, BlankNode) else str(node) for node in quad)
            if o[0] not in '<"' or " " in s or (o[0] == "<" and " " in o):
                raise UnreadableError(_TRIPLE_TERMS)
            yield s, p, o, graph
    except SyntaxError as error:
        raise UnreadableError(_explain(error, data, RdfFormat.N_QUADS)) from error


def _checked(data: bytes, format: RdfFormat) -> bytes | str:
    """The document as Oxigraph can take it: it reads only UTF-8, and deep nesting crashes the process."""
    if format == RdfFormat.RDF_XML:
        return _plain_rdf_xml(data)
    text = decode_unicode(data)
    if format == RdfFormat.JSON_LD:
        _check_json_depth(text)
    elif text.count("<<(") > _MAX_TRIPLE_TERM_OPENINGS:
        raise UnreadableError(_TRIPLE_TERMS)
    return text


def _plain_rdf_xml(data: bytes) -> bytes:
    from lxml import etree

    root = parse_xml(data)
    if root.tag == f"{{{OWL.base}}}Ontology" and root.find(f"{{{OWL.base}}}*") is not None:
        raise UnreadableError(_not_rdf("OWL/XML"))
    return bytes(etree.tostring(root, encoding="utf-8"))


def _check_json_depth(text: str) -> None:
    try:
        level = [json.loads(text, parse_int=str)]
    except json.JSONDecodeError as error:
        raise UnreadableError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    for _ in range(MAX_JSON_DEPTH):
        containers = (
            node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)
        )
        level = [child for container in containers for child in container]
    if level:
        raise UnreadableError(f"It is nested more than {MAX_JSON_DEPTH} levels deep.")


def _explain(error: SyntaxError, data: bytes, format: RdfFormat) -> str:
    for name, opening in _OWL_SYNTAXES.items():
        if opening.search(data[:10_000]):
            return _not_rdf(name)
    if format == RdfFormat.N3 and "ariable" in error.msg:
        return "It has N3 rules with variables, which are not RDF. Take them out, or write them in SWRL."
    if "remote context" in error.msg:
        return "Its @context is a web address, and nothing is fetched. Put the context itself in the file."
    return f"It is not valid {format.name}: {error.msg.rstrip('.')}."


def _not_rdf(syntax: str) -> str:
    return f"It is in {syntax}, which is not RDF. Save it as RDF/XML or Turtle, with Protégé or `robot convert`."
