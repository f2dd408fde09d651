"""Turns bytes into text, or into an XML tree."""

import json
from typing import Any

from loregraph.errors import UnreadableError

Element = Any
"""An lxml element; lxml ships no types."""

XML_OPTIONS = {"resolve_entities": "internal", "no_network": True, "remove_comments": True, "remove_pis": True}


def decode_document(data: bytes) -> str:
    from chardet import EncodingEra, detect

    in_use = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO
    encoding = detect(data, encoding_era=in_use, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    try:
        return _with_unix_line_ends(data.decode(encoding or "binary"))
    except (LookupError, UnicodeDecodeError):
        raise UnreadableError(
            "It is binary, or text in an unknown encoding. If it is text, save it as UTF-8."
        ) from None


def decode_unicode(data: bytes) -> str:
    """For formats that are Unicode by definition: JSON, Turtle and their relatives."""
    try:
        return _with_unix_line_ends(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from error


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_xml(data: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(**XML_OPTIONS)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"It is not well-formed XML: {error.msg}.") from error
