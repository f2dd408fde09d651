"""Reads schema.org, LRMI and AMB JSON-LD, with the bundled contexts in place of their addresses."""

import json
import re
from functools import cache
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.dates import DATE_PROPERTIES
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.linked_data import read_linked_data
from loregraph.ingest.minting import Minter, term_for
from loregraph.ingest.reading import Warn
from loregraph.ingest.records.describing import without_markup
from loregraph.knowledge import knowledge_path
from loregraph.store.terms import GENID, SCHEMA, Term, Triple, is_iri, language_of, literal, local_name, value_of

_NORMALISED = DATE_PROPERTIES | {SCHEMA.license, SCHEMA.url}


def read_json_ld(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    addresses: list[str] = []

    def with_context_inline(node: dict[str, Any]) -> dict[str, Any]:
        if "@context" in node:
            node["@context"] = _inline(node["@context"], addresses)
        return node

    try:
        document = json.loads(decode_unicode(data), object_hook=with_context_inline, strict=False)
    except (ValueError, RecursionError):
        addresses.clear()  # the RDF reader says what is wrong
    if not addresses:
        return read_linked_data(data, path, minter, warn)
    _fill_gaps(document, minter.crosswalk("schema-org").properties)
    triples = read_linked_data(json.dumps(document).encode(), path, minter, warn)
    return [(subject, predicate, _normalised(predicate, value)) for subject, predicate, value in triples]


def _inline(context: object, addresses: list[str]) -> object:
    """Adds to `addresses` those that it replaced."""
    if isinstance(context, list):
        parts = [_inline(part, addresses) for part in context]
        return [inner for part in parts for inner in (part if isinstance(part, list) else [part])]
    if not isinstance(context, str):
        return context
    bundled = _contexts().get(re.sub(r"^https?://(?:www\.)?|[/#]+$", "", context.strip().lower()))
    if bundled is None:
        raise UnreadableError(
            f"Its @context {context[:200]} is a web address, and nothing is fetched."
            " Only those of schema.org and AMB are bundled. Put the context itself in the file."
        )
    addresses.append(context)
    return _inline(bundled, addresses)


def _fill_gaps(node: object, properties: dict[str, Term]) -> None:
    if isinstance(node, list):
        for part in node:
            _fill_gaps(part, properties)
    elif isinstance(node, dict):
        stated = {key.lower(): value for key, value in node.items() if key != "@context"}
        _fill_gaps(list(stated.values()), properties)
        for key, predicate in properties.items():
            if key in stated and local_name(predicate).lower() not in stated:
                node.setdefault(value_of(predicate), _names_in(stated[key]))


def _names_in(value: object) -> object:
    """A person stands for their name, since a copy of the node would be another person."""
    if isinstance(value, list):
        return list(map(_names_in, value))
    return value.get("name", value) if isinstance(value, dict) else value


@cache
def _contexts() -> dict[str, object]:
    files = (json.loads(file.read_bytes()) for file in knowledge_path("ontology/contexts").glob("*.jsonld"))
    return {address: file["@context"] for file in files for address in file["addresses"]}


def _normalised(predicate: Term, value: Term) -> Term:
    if predicate in _NORMALISED and not GENID.holds(value):
        term = term_for(predicate, one_line(value_of(value)))
        return term if is_iri(term) or not is_iri(value) else value
    if predicate == SCHEMA.description and not is_iri(value):
        return literal(without_markup(value_of(value)), language_of(value))
    return value
