"""Turns bytes into text, or into an XML tree."""

import json
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.reading import Warn

Element = Any
"""An lxml element; lxml ships no types."""

# As in browsers, these declarations stand for the Western code page of Windows.
_WESTERN = (None, "ascii", "latin_1", "utf_8", "utf_16", "utf_32")


def decode_document(data: bytes, warn: Warn) -> str:
    """Unicode if the bytes are valid as such; else the declared encoding; else Windows-1252."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(data)
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252" if declared in _WESTERN else str(declared)]
    # With no sample to judge, validity alone decides. By its statistics, UTF-8 formulae pass for other encodings.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise UnreadableError("It is binary, or text in an unknown encoding. If it is text, save it as UTF-8.")
    if match.encoding == "cp1252" and declared not in ("cp1252", "latin_1"):
        warn("It is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as UTF-8.")
    return _with_unix_line_ends(str(match))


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

    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"It is not well-formed XML: {error.msg}.") from error
