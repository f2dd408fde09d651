"""Reads OpenDocument texts and presentations, by giving their elements the names that they have in HTML."""

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.documents.parts import local_name, parts_of, remove
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import opening_title, titled_text, with_embedded
from loregraph.store.terms import SCHEMA

_HTML_NAMES = {"p": "div", "h": "h2", "line-break": "br", "table": "table", "table-row": "tr", "table-cell": "td"}
_NOT_TEXT = ("tracked-changes", "annotation", "note-citation", "table-of-content", "binary-data", "title", "desc")
_SLIDE_FURNITURE = {"page-number", "date-time", "footer", "header"}


def describe_opendocument(data: bytes, warn: Warn) -> Description:
    with parts_of(data, warn) as parts:
        manifest = parts.optional("META-INF/manifest.xml") if "META-INF/manifest.xml" in parts else None
        if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
            raise UnreadableError("It is protected by a password. Save it again without one.")
        body = parts.required("content.xml").find("{*}body")
        content = {} if body is None else describe_fragment(_as_html(body))
        if SCHEMA.text not in content:
            return {}
        text = content[SCHEMA.text][0]
        return with_embedded(titled_text(opening_title(text), text) | content, parts.metadata("meta.xml", "odf-meta"))


def _as_html(body: Element) -> str:
    from lxml import etree

    remove(body, *_NOT_TEXT)
    # A footnote stands in the middle of its sentence.
    for note in body.findall(".//{*}note-body"):
        body.append(note)
    for element in list(body.iter("{*}*")):
        name, attributes = local_name(element), {key.rpartition("}")[2]: value for key, value in element.items()}
        element.attrib.clear()
        element.tag = "template" if attributes.get("class") in _SLIDE_FURNITURE else _HTML_NAMES.get(name, "span")
        if name in ("s", "tab"):
            element.text = " "
        elif name == "a" and "href" in attributes:
            element.tag = "a"
            # Relative links start inside the zip.
            element.set("href", attributes["href"].removeprefix("../"))
    markup: str = etree.tostring(body, method="html", encoding="unicode")
    return markup
