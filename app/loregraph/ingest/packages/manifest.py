"""Parses an IMS manifest, of any version, into trees of entries."""

import posixpath
from dataclasses import dataclass

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element, parse_xml
from loregraph.ingest.packages.hrefs import is_web_address
from loregraph.ingest.packages.markup import attribute, with_plain_tags
from loregraph.ingest.packages.tree import Tree, overlay

MANIFEST_NAME = "imsmanifest.xml"
_RECORD_NAME = "imslrm.xml"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


@dataclass
class Resource:
    description: Description
    names: list[str]
    """Of its files, or web addresses. The first is the one to open."""
    dependencies: list[str]
    variants: list[str]
    """Resources with the same content in a newer form."""
    inline: Element | None
    """A cartridge may hold an activity's XML in place of a file."""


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


def read_manifest(tree: Tree) -> Manifest:
    return _Parser(tree).manifest(tree.require(MANIFEST_NAME, _manifest_root))


def _manifest_root(data: bytes) -> Element:
    root = parse_xml(data)
    if (tag := root.tag.rpartition("}")[2].lower()) != "manifest":
        raise UnreadableError(f"Its root element is <{tag}>, not <manifest>.")
    return root


class _Parser:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.inline_records: dict[Element, Description] = {}
        self.record_files: dict[str, Description] = {}

    def manifest(self, root: Element) -> Manifest:
        # Records are read while they still have their namespaces.
        for metadata in root.iter("{*}metadata"):
            records = [self.tree.record(child) for child in metadata.iterchildren("*") if len(child)]
            self.inline_records[metadata] = overlay(*reversed(records or [self.tree.record(metadata)]))
        with_plain_tags(root)
        organizations = root.xpath("//organizations/organization | //organizations/tableofcontents")
        resources = {
            attribute(element, "identifier") or f"#{index}": self._resource(element)
            for index, element in enumerate(root.iterfind(".//resources/resource"))
        }
        beside = self.tree.locate(_RECORD_NAME)
        description = overlay(self._record_file(beside) if beside in self.tree.files else {}, self._describe(root))
        return Manifest(description, list(map(self._entry, organizations)), resources)

    def _describe(self, element: Element) -> Description:
        locations = (location for location in element.iterfind("metadata/location") if (location.text or "").strip())
        return overlay(
            *(self._record_file(self._name(location, location.text.strip())) for location in locations),
            *(self.inline_records.get(metadata, {}) for metadata in element.iterfind("metadata")),
            self.tree.describe(element, "ims-manifest"),
        )

    def _record_file(self, name: str) -> Description:
        if name not in self.record_files:
            root = self.tree.attempt(name, parse_xml)
            self.record_files[name] = {} if root is None else self.tree.record(root)
        return self.record_files[name]

    def _entry(self, element: Element) -> Entry:
        return Entry(
            attribute(element, "identifier"),
            self._describe(element),
            attribute(element, "identifierref"),
            list(map(self._entry, element.iterfind("item"))),
        )

    def _resource(self, element: Element) -> Resource:
        holders = (element, *element.iterfind("file"))
        return Resource(
            self._describe(element),
            [self._name(holder, href) for holder in holders if (href := attribute(holder, "href"))],
            [attribute(dependency, "identifierref") for dependency in element.iterfind("dependency")],
            [attribute(variant, "identifierref") for variant in element.iterfind("variant")],
            next((child for child in element if child.tag not in ("file", "metadata", "dependency", "variant")), None),
        )

    def _name(self, element: Element, href: str) -> str:
        for holder in (element, *element.iterancestors()):
            # Strictly a base ends in "/", but a manifest that omits it still means a folder.
            if (base := holder.get(_XML_BASE, "").strip()) and not is_web_address(href):
                href = posixpath.join(base, href)
        return self.tree.locate(href.replace("\\", "/"))
