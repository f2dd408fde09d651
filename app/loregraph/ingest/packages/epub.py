"""Reads an EPUB 2 or 3: one item for each document of the spine, nested and titled as in the table of contents."""

import posixpath
from dataclasses import dataclass

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.decoding import Element, parse_xml
from loregraph.ingest.documents import is_document
from loregraph.ingest.packages.markup import with_plain_tags
from loregraph.ingest.packages.tree import Tree, as_xml, overlay
from loregraph.store.terms import SCHEMA, Term

INDEX = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"
_NCX = "application/x-dtbncx+xml"


@dataclass
class _Heading:
    """An entry of the table of contents."""

    title: str
    name: str
    """Of the file that it leads to, if any."""
    parent: "_Heading | None"
    node: Term | None = None


def grow(tree: Tree) -> None:
    rootfiles = tree.require(INDEX, as_xml).xpath("//rootfile/@full-path")
    if not rootfiles:
        raise UnreadableError(f"{INDEX} names no package document.")
    name = tree.locate(rootfiles[0])
    root = tree.require(name, parse_xml)
    metadata = root.find("{*}metadata")
    # The oldest books wrap their Dublin Core once more.
    description = {} if metadata is None else tree.record(next(metadata.iterfind("{*}dc-metadata"), metadata))
    with_plain_tags(root)
    listed = {item.get("id"): item for item in root.iterfind("manifest/item")}
    names = {key: tree.locate(item.get("href", ""), posixpath.dirname(name)) for key, item in listed.items()}
    navigation = [names[key] for key, item in listed.items() if "nav" in item.get("properties", "").split()]
    navigation += [names[key] for key, item in listed.items() if item.get("media-type") == _NCX]
    spine: dict[str, str] = {}
    for key in root.xpath("spine/itemref/@idref"):
        if key not in listed:
            tree.warn(f"The spine refers to {key}, which is not in the manifest.")
        elif names[key] not in navigation and not listed[key].get("media-type", "").startswith("image/"):
            spine[names[key]] = "" if is_document(names[key]) else f"{names[key]}.xhtml"
    _refuse_if_locked(tree, spine)
    headings = next(filter(None, (_headings(tree, name) for name in navigation)), {})
    _add_chapters(tree, tree.package(description), spine, headings)


def _refuse_if_locked(tree: Tree, spine: dict[str, str]) -> None:
    if _ENCRYPTION in tree.files and (root := tree.attempt(_ENCRYPTION, as_xml)) is not None:
        # Many open books encrypt their fonts alone.
        locked = map(tree.locate, root.xpath("//cipherreference/@URI"))
        if any(name in spine for name in locked):
            raise UnreadableError("Its text is encrypted (DRM).")


def _add_chapters(tree: Tree, package: Term, spine: dict[str, str], headings: dict[str, _Heading]) -> None:
    def node_of(heading: _Heading | None) -> Term:
        if heading is None:
            return package
        if heading.node is None and heading.name and headings[heading.name].node:
            return headings[heading.name].node or package
        if heading.node is None:
            heading.node = tree.module(heading.name or heading.title, _titled(heading))
            tree.attach(node_of(heading.parent), heading.node)
        return heading.node

    parent = package
    for name, known_as in spine.items():
        heading = headings.get(name)
        # A file that the contents omit stays beside the one before it.
        parent = node_of(heading.parent) if heading else parent
        content = tree.document(name, known_as)
        if SCHEMA.text in content:
            item = tree.item(name, overlay(content, _titled(heading)))
            tree.attach(parent, item)
            if heading:
                heading.node = item


def _titled(heading: _Heading | None) -> dict[Term, list[str]]:
    return {SCHEMA.name: [heading.title]} if heading and heading.title else {}


def _headings(tree: Tree, name: str) -> dict[str, _Heading]:
    """The first entry that leads to each file, from an EPUB 3 navigation document or an NCX."""
    root = tree.attempt(name, as_xml)
    if root is None:
        return {}
    navs = [nav for nav in root.iter("nav") if "toc" in nav.get(_EPUB_TYPE, "").split()] or list(root.iter("nav"))
    by_element: dict[Element, _Heading] = {}
    first: dict[str, _Heading] = {}
    for entry in navs[0].iter("li") if navs else root.iter("navpoint"):
        href = entry.xpath("string(a/@href | content/@src)")
        heading = by_element[entry] = _Heading(
            one_line(entry.xpath("string(a | span | navlabel)")),
            tree.locate(href, posixpath.dirname(name)) if href else "",
            by_element.get(next(entry.iterancestors(entry.tag), None)),
        )
        first.setdefault(heading.name, heading)
    return first
