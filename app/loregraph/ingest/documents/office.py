"""Reads Word and PowerPoint files. Elements are found by local name, which covers the strict form too."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line, tidy_lines
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.documents.parts import Parts, local_name, parts_of, remove
from loregraph.ingest.links import describe_links
from loregraph.ingest.paragraphs import table_row
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import opening_title, titled_text, with_embedded

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WALKED = [f"{{*}}{name}" for name in ("p", "t", "tr", "tc", *_CHARACTERS)]
_CONTENTS_STYLE = re.compile(r"toc \d")
_SLIDE_FURNITURE = {"sldNum", "dt", "ftr", "hdr", "sldImg"}
_SLIDE_TITLES = {"title", "ctrTitle"}
_OFF = {"0", "false", "off"}


class _Relation(NamedTuple):
    kind: str
    target: str


def describe_docx(data: bytes, warn: Warn) -> Description:
    with parts_of(data, warn) as parts:
        name, document = _main_part(parts, "word/document.xml", "Word")
        relations = _relations(parts, name)
        # Fallback repeats a text box for older programs; rt is the reading shown above Japanese text.
        remove(document, "Fallback", "rt")
        styled = _paragraphs_by_style(document, _related(parts, relations, "styles"))
        for style in filter(_CONTENTS_STYLE.fullmatch, styled):
            for entry in styled[style]:
                entry.clear()
        notes = _related(parts, relations, "footnotes", "endnotes")
        text = tidy_lines("\n".join(_text_of(_as_it_reads(root)) for root in (document, *notes)))
        title = _first_text(styled.get("title", [])) or opening_title(text) or _first_text(styled.get("heading 1", []))
        return _described(parts, title, text, _links(relations))


def describe_pptx(data: bytes, warn: Warn) -> Description:
    with parts_of(data, warn) as parts:
        name, presentation = _main_part(parts, "ppt/presentation.xml", "PowerPoint")
        slides = _relations(parts, name)
        texts: list[str] = []
        title, links = "", []
        for entry in presentation.iterfind("{*}sldIdLst/{*}sldId"):
            found = slides.get(next((value for key, value in entry.items() if key.endswith("}id")), ""))
            if found is None or (slide := parts.optional(found.target)) is None:
                continue
            relations = _relations(parts, found.target)
            heading, body = _heading_and_body(slide)
            title = title if any(texts) else heading
            diagrams = map(_text_of, _related(parts, relations, "diagramData"))
            notes = (text for page in _related(parts, relations, "notesSlide") for text in _heading_and_body(page))
            texts += [heading, body, *diagrams, *notes]
            links += _links(relations)
        text = tidy_lines("\n".join(texts))
        return _described(parts, title or opening_title(text), text, links)


def _described(parts: Parts, title: str, text: str, links: list[str]) -> Description:
    if not text:
        return {}
    content = titled_text(title, text) | describe_links(links)
    return with_embedded(content, parts.metadata("docProps/core.xml", "office-properties"))


def _main_part(parts: Parts, usual_name: str, program: str) -> tuple[str, Element]:
    # Word on the web calls it document2.xml.
    name = next(filter(parts.__contains__, (usual_name, usual_name.replace(".xml", "2.xml"))), None)
    if name is None:
        raise UnreadableError(f"It is a zip, but not a {program} file: it has no {usual_name}.")
    return name, parts.required(name)


def _relations(parts: Parts, name: str) -> dict[str, _Relation]:
    folder, file = posixpath.split(name)
    listing = f"{folder}/_rels/{file}.rels"
    root = parts.optional(listing) if listing in parts else None
    found = {}
    for relation in () if root is None else root:
        target = relation.get("Target", "")
        if relation.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
        found[relation.get("Id")] = _Relation(relation.get("Type", "").rpartition("/")[2], target)
    return found


def _related(parts: Parts, relations: dict[str, _Relation], *kinds: str) -> list[Element]:
    roots = (parts.optional(target) for wanted in kinds for kind, target in relations.values() if kind == wanted)
    return [root for root in roots if root is not None]


def _links(relations: dict[str, _Relation]) -> list[str]:
    return [target for kind, target in relations.values() if kind == "hyperlink"]


def _attribute(element: Element, name: str) -> str:
    """In the element's own namespace, as Word has them."""
    value: str = element.get(element.tag.removesuffix(local_name(element)) + name, "")
    return value


def _paragraphs_by_style(document: Element, style_sheets: list[Element]) -> dict[str, list[Element]]:
    """By the styles' names, which unlike their ids are English in every edition of Word."""
    names = {
        _attribute(name.getparent(), "styleId"): _attribute(name, "val")
        for sheet in style_sheets
        for name in sheet.iterfind("{*}style/{*}name")
    }
    remove(document, "pPrChange", "rPrChange")
    found: dict[str, list[Element]] = {}
    for style in document.iterfind(".//{*}p/{*}pPr/{*}pStyle"):
        id_ = _attribute(style, "val")
        found.setdefault(names.get(id_, id_).lower(), []).append(style.getparent().getparent())
    return found


def _as_it_reads(root: Element) -> Element:
    """With tracked changes accepted, and without hidden text."""
    remove(root, "del", "moveFrom", "Fallback")
    for mark in root.findall(".//{*}r/{*}rPr/{*}vanish"):
        if _attribute(mark, "val") not in _OFF:
            remove(mark.getparent().getparent(), "t")
    return root


def _first_text(paragraphs: list[Element]) -> str:
    return next(filter(None, (one_line(_text_of(paragraph)) for paragraph in paragraphs)), "")


def _heading_and_body(slide: Element) -> tuple[str, str]:
    # A Fallback shows a picture in place of the formula or shape that its Choice holds.
    remove(slide, "Fallback")
    headings = []
    for placeholder in slide.findall(".//{*}sp/{*}nvSpPr/{*}nvPr/{*}ph"):
        shape, kind = next(placeholder.iterancestors("{*}sp"), None), placeholder.get("type")
        if shape is not None and kind in _SLIDE_TITLES | _SLIDE_FURNITURE:
            headings += [_text_of(shape)] if kind in _SLIDE_TITLES else []
            shape.clear()
    return one_line(" ".join(headings)), _text_of(slide)


def _text_of(root: Element) -> str:
    """A line for each paragraph or table row. A text box comes before the paragraph that it is anchored in."""
    from lxml import etree

    blocks: list[list[str]] = [[]]
    """The finished parts of the root, and of each open row and cell."""
    paragraphs: list[list[str]] = [[]]
    for event, element in etree.iterwalk(root, ("start", "end"), tag=_WALKED):
        name = local_name(element)
        if event == "start":
            if name == "p":
                paragraphs.append([])
            elif name in ("tr", "tc"):
                blocks.append([])
            else:
                paragraphs[-1].append(_CHARACTERS.get(name) or element.text or "")
        elif name == "p":
            blocks[-1].append("".join(paragraphs.pop()))
        elif name in ("tr", "tc"):
            inner = blocks.pop()
            blocks[-1].append(table_row(inner) if name == "tr" else "\n".join(inner))
    return "\n".join(blocks[0]).strip()
