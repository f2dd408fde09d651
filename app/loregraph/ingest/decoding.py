"""Turns bytes into text, or into an XML tree."""

import json
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.reading import Warn

Element = Any
"""An lxml element; lxml ships no types."""

# One code page for each script: among close relatives, a short text is too often taken for the wrong one.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp932", "cp949", "gb18030"]


def decode_document(data: bytes, warn: Warn) -> str:
    """For formats that may be saved in any encoding."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data)
    match = from_bytes(data, cp_isolation=[*_ENCODINGS, declared or "utf_8"]).best()
    if match is None or "\0" in str(match):
        raise UnreadableError("It is binary, or text in an unknown encoding. If it is text, save it as UTF-8.")
    if not match.encoding.startswith("utf") and match.encoding != declared and not data.isascii():
        warn(f"It is not UTF-8, and was read as {match.encoding}. If letters look wrong, save it as UTF-8.")
    return _with_unix_line_ends(str(match))


def decode_unicode(data: bytes) -> str:
    """For formats that are Unicode by definition: JSON, Turtle and their relatives."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from error


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_xml(data: bytes) -> Element:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"It is not well-formed XML: {error.msg}.") from error
