"""Reads an .xml file by what it holds: RDF, a saved OAI-PMH response, or records in any envelope."""

import io
import re
from collections.abc import Iterator
from itertools import chain

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import UnknownTableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import XML_OPTIONS, Element
from loregraph.ingest.files import MEGABYTE
from loregraph.ingest.linked_data import read_linked_data
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.describing import CONTENT, own_identifier, state_records
from loregraph.ingest.records.xml_fields import name_of, text_of
from loregraph.ingest.records.xml_records import describe_oai_record, describe_record, record_format
from loregraph.store.terms import OWL, RDF, SKOS, Triple

_RECORD_ROOTS = ("oai-pmh", "lom", "collection", "record", "records", "dc", "dublin_core", "mods", "modscollection")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));", re.IGNORECASE)


def read_xml(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    from lxml import etree

    root = None
    try:
        _, root = next(etree.iterparse(io.BytesIO(next(_chunks(data))), events=("start",), **XML_OPTIONS))
        if root.tag.startswith(tuple(f"{{{namespace.base}}}" for namespace in (RDF, OWL, SKOS))):
            return read_linked_data(data, path, minter, warn)
        if name_of(root) == "manifest":
            raise UnknownTableError("It is a package's manifest. Add the folder that holds it.")
        return _Document(root.tag, path, minter, warn).read(data)
    except etree.XMLSyntaxError as error:
        is_meant = root is not None and name_of(root) in _RECORD_ROOTS
        cause = f"It is not well-formed XML: {error.msg}." if data.strip() else "It is empty."
        raise (UnreadableError if is_meant else UnknownTableError)(cause) from error


def _chunks(data: bytes) -> Iterator[bytes]:
    """Without the control characters that XML forbids and repositories send all the same."""
    if b"\0" in data[:4] or data.startswith((b"\xff\xfe", b"\xfe\xff")):  # in UTF-16, those bytes are text
        yield data
        return
    start = len(data[:1000]) - len(data[:1000].lstrip())
    while True:
        end = data.find(b">", start + MEGABYTE) + 1 or len(data)
        yield _CONTROL_REFERENCE.sub(b"", data[start:end].translate(None, _CONTROLS))
        if (start := end) == len(data):
            return


class _Document:
    """Holds only as much of the tree as it has not yet described."""

    def __init__(self, root_tag: str, path: str, minter: Minter, warn: Warn) -> None:
        self.root_tag, self.path, self.minter, self.warn = root_tag, path, minter, warn
        self.deleted: list[str] = []
        self.undescribed: list[str] = []
        self.count = 0

    def read(self, data: bytes) -> list[Triple]:
        records = self._records(data)
        first = next(records, None)
        triples = state_records(chain([first], records), self.minter, self.warn) if first else []
        if self.deleted:
            self.warn(f"Records that are marked as deleted were left out: {some_of(self.deleted)}.")
        if self.undescribed:
            self.warn(f"Records with no metadata in a known format were left out: {some_of(self.undescribed)}.")
        if not first and not self.deleted:
            raise UnknownTableError(
                "It holds no LOM, Dublin Core, MARC or MODS records, and is not RDF. Its root element is"
                f" <{self.root_tag.rpartition('}')[2]}>. Other XML needs a crosswalk of your own."
            )
        return triples

    def _records(self, data: bytes) -> Iterator[tuple[str, Description]]:
        from lxml import etree

        parser, root = etree.XMLPullParser(events=("start",), tag=self.root_tag, **XML_OPTIONS), None
        for chunk in _chunks(data):
            parser.feed(chunk)
            started = [element for _, element in parser.read_events()]
            root = unfinished = started[0] if root is None else root
            # Only an element's last child can still be open.
            while len(unfinished) and not self._is_record(unfinished):
                for finished in unfinished[:-1]:
                    yield from self._within(finished)
                    finished.clear()
                del unfinished[:-1]
                unfinished = unfinished[-1]
        yield from self._within(parser.close())

    def _is_record(self, element: Element) -> bool:
        return _is_oai_record(element) or record_format(element, self.minter) is not None

    def _within(self, element: Element) -> Iterator[tuple[str, Description]]:
        if _is_oai_record(element):
            record = describe_oai_record(element, self.minter, self.warn)
            if record.description is None:
                (self.deleted if record.deleted else self.undescribed).append(record.identifier)
            else:
                yield record.identifier or self._next_id(), record.description
        elif (description := describe_record(element, self.minter, self.warn)) is not None:
            # Feeds and drawings borrow a term or two of Dublin Core.
            if name_of(element) in _RECORD_ROOTS or any(predicate in description for predicate in CONTENT):
                yield own_identifier(description, self._next_id()), description
        elif name_of(element) == "error" and self.root_tag.lower().endswith("oai-pmh"):
            reason = " ".join([element.get("code", "unknown"), *text_of(element).split()[:40]])
            raise UnknownTableError(f"It is an OAI-PMH error response, with no records: {reason.rstrip('.')}.")
        elif name_of(element) == "resumptiontoken" and text_of(element):
            self.warn("It is one page of a longer OAI-PMH list. `loregraph harvest` fetches all of them.")
        else:
            for child in element:
                yield from self._within(child)

    def _next_id(self) -> str:
        self.count += 1
        return self.path if self.count == 1 else f"{self.path}#{self.count}"


def _is_oai_record(element: Element) -> bool:
    return name_of(element) == "record" and len(element) > 0 and name_of(element[0]) == "header"
