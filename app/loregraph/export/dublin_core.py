"""The items as oai_dc records, in an OAI-PMH ListRecords response."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from loregraph.export.records import Record, records
from loregraph.store.database import State
from loregraph.store.terms import ID, LG, SCHEMA, value_of

_ELEMENTS = {
    SCHEMA.name: "title",
    SCHEMA.author: "creator",
    SCHEMA.keywords: "subject",
    SCHEMA.description: "description",
    SCHEMA.publisher: "publisher",
    SCHEMA.contributor: "contributor",
    SCHEMA.datePublished: "date",
    SCHEMA.dateCreated: "date",
    SCHEMA.dateModified: "date",
    SCHEMA.learningResourceType: "type",
    SCHEMA.encodingFormat: "format",
    SCHEMA.identifier: "identifier",
    SCHEMA.url: "identifier",
    SCHEMA.inLanguage: "language",
    SCHEMA.license: "rights",
}
_OAI = "http://www.openarchives.org/OAI/2.0/"
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S+")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # which only a SPARQL update can have brought in


def dublin_core(state: State) -> Iterator[bytes]:
    time = state.log()[0].time.replace("+00:00", "Z")
    yield (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<OAI-PMH xmlns="{_OAI}">\n<responseDate>{time}</responseDate>\n'
        f'<request verb="ListRecords" metadataPrefix="oai_dc">{value_of(ID.library)}</request>\n<ListRecords>\n'
    ).encode()
    used: set[str] = set()
    for record in records(state):
        # OAI-PMH wants a URI that no other record has. A harvested item's id is one.
        item = record.item
        identifier = item.id if _URI.fullmatch(item.id) and item.id not in used else value_of(item.iri)
        used.add(identifier)
        yield _NOT_IN_XML.sub(" ", "\n".join(_lines(record, escape(identifier), time))).encode()
    yield b"</ListRecords>\n</OAI-PMH>\n"


def _lines(record: Record, identifier: str, time: str) -> Iterator[str]:
    assigned = record.assigned
    values = [(element, text) for predicate, element in _ELEMENTS.items() for text in record.texts(predicate)]
    values += [("subject", record.name(label)) for label in (*record.item.subjects, *assigned)]
    yield f"<record>\n  <header><identifier>{identifier}</identifier><datestamp>{time}</datestamp></header>"
    yield f'  <metadata><oai_dc:dc xmlns:oai_dc="{_OAI}oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
    yield from (f"    <dc:{element}>{escape(text)}</dc:{element}>" for element, text in dict.fromkeys(values))
    yield "  </oai_dc:dc></metadata>"
    # oai_dc allows no attribute that could say where a value came from, and OAI-PMH has `about` for that.
    yield f'  <about><enrichment xmlns="{LG.base}">'
    for origin, labels in (("given", record.item.subjects), ("assigned", assigned)):
        yield from (
            f"    <{origin} iri={quoteattr(value_of(at))}>{escape(record.name(at))}</{origin}>" for at in labels
        )
    yield from (f"    <inferred>{_ELEMENTS[at]}</inferred>" for at in record.inferred if at in _ELEMENTS)
    yield "  </enrichment></about>\n</record>\n"
