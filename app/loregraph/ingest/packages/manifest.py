"""Parses an IMS manifest, of any version, into trees of entries."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.decoding import Element, parse_xml
from loregraph.ingest.reading import Warn

MANIFEST_NAME = "imsmanifest.xml"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ABSOLUTE = re.compile(r"[a-z][a-z\d+.-]+://|//", re.IGNORECASE)


@dataclass
class Resource:
    description: Description
    hrefs: list[str]
    """With their bases applied. The first is the one to open."""


@dataclass
class Entry:
    """An organization, or an item of one."""

    identifier: str
    description: Description
    reference: str
    children: list["Entry"]


@dataclass
class Manifest:
    description: Description
    organizations: list[Entry]
    resources: dict[str, Resource]


def parse_manifest(data: bytes, warn: Warn) -> Manifest:
    root = parse_xml(data)
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag != "manifest":
        raise UnreadableError(f"Its root element is <{root.tag}>, not <manifest>.")
    organizations = root.xpath("//organizations/organization | //organizations/tableofcontents")
    resources = {
        _attribute(element, "identifier") or f"#{index}": _resource(element, warn)
        for index, element in enumerate(root.iterfind(".//resources/resource"))
    }
    return Manifest(_describe(root, warn), [_entry(element, warn) for element in organizations], resources)


def is_web_address(href: str) -> bool:
    return bool(_ABSOLUTE.match(href))


def paths_of(href: str) -> list[str]:
    """The paths that an href may mean: as a URL, and as some tools write it, unescaped."""
    as_url = unquote(re.split("[?#]", href)[0]).replace("\\", "/")
    return [printable(posixpath.normpath(path.lstrip("/"))) for path in (as_url, href)]


def _attribute(element: Element, name: str) -> str:
    return next((str(value).strip() for key, value in element.items() if key.lower() == name), "")


def _describe(element: Element, warn: Warn) -> Description:
    def texts(path: str) -> list[str]:
        return [text for found in element.iterfind(path) for text in found.itertext()]

    return crosswalk("ims-manifest").describe(texts, warn)


def _entry(element: Element, warn: Warn) -> Entry:
    return Entry(
        _attribute(element, "identifier"),
        _describe(element, warn),
        _attribute(element, "identifierref"),
        [_entry(child, warn) for child in element.iterfind("item")],
    )


def _resource(element: Element, warn: Warn) -> Resource:
    holders = [holder for holder in (element, *element.iterfind("file")) if _attribute(holder, "href")]
    return Resource(_describe(element, warn), [_href(holder) for holder in holders])


def _href(element: Element) -> str:
    href = _attribute(element, "href")
    for holder in (element, *element.iterancestors()):
        # Strictly a base ends in "/", but a manifest that omits it still means a folder.
        if (base := holder.get(_XML_BASE, "").strip()) and not is_web_address(href):
            href = posixpath.join(base, href)
    return href.replace("\\", "/")
