"""Reads HTML: a page's metadata, and the text of its main content."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from loregraph.ingest.cleaning import one_line, tidy_lines
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.links import describe_links
from loregraph.ingest.paragraphs import table_row
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import inferred_title, with_embedded
from loregraph.store.terms import SCHEMA

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_NEVER_TEXT = "script, style, title, noscript, template, svg, iframe, button, select, annotation, rt, a.headerlink"
_CHROME = (
    "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], footer, "
    ":is(header, aside:has(a)):not(main *, article *, section *, [role=main] *), "
    ":is(div, ul, ol):is(#nav, #navigation, #siteNav, #footer, .navbar, .breadcrumb, .pagination)"
)
_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_CELL_END = "\0"
# XHTML may close these at once; to an HTML parser they would stay open and swallow the page.
_SELF_CLOSED = re.compile(r"<(script|title|style|textarea|iframe)\b([^<>]*)/>", re.IGNORECASE)


def describe_html(markup: str, warn: Warn) -> Description:
    page = _parse(markup)
    metadata = crosswalk("html-meta").describe(_meta_fields(page).get, warn)
    # Many pages keep their only heading in the banner.
    banner_heading = _first_heading(page.css("h1"))
    for chrome in reversed(page.css(_CHROME)):
        chrome.remove()
    content = page.css_first("main:not([hidden]), [role=main]") or page.body
    base = page.css_first("base[href]")
    described = _describe_content(content, base.attributes["href"] or "" if base else "")
    return with_embedded(banner_heading | described, metadata)


def describe_fragment(markup: str) -> Description:
    """For markup that is all content."""
    return _describe_content(_parse(markup).body)


def _parse(markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", markup))


def _meta_fields(page: "LexborHTMLParser") -> dict[str, object]:
    contents: dict[str, list[str]] = {}
    for meta in page.css("meta[content]"):
        attributes = meta.attributes
        name = attributes.get("name") or attributes.get("property") or attributes.get("http-equiv") or ""
        contents.setdefault(name.lower(), []).append(attributes["content"] or "")
    fields: dict[str, object] = {name: values[0] if len(values) == 1 else values for name, values in contents.items()}
    if title := page.css_first("title:not(svg *)"):
        fields["<title>"] = title.text()
    if root := page.css_first("html"):
        fields["<html lang>"] = root.attributes.get("lang") or root.attributes.get("xml:lang")
    return fields


def _describe_content(content: "LexborNode | None", base: str = "") -> Description:
    if content is None:
        return {}
    for node in reversed(content.css(_NEVER_TEXT)):
        node.remove()
    text = tidy_lines(_text_of(content))
    heading = _first_heading(content.css("h1, h2, h3, h4, h5, h6"))
    # A lesser heading further down, such as "Exercises", names only its section.
    if heading and not text.startswith(heading[SCHEMA.name][0]):
        heading = _first_heading(content.css("h1"))
    return heading | ({SCHEMA.text: [text]} if text else {}) | describe_links(_links(content, base))


def _links(content: "LexborNode", base: str) -> list[str]:
    links = []
    for anchor in content.css("a[href]:not([href^='#'])"):
        with suppress(ValueError):
            links.append(urljoin(base, anchor.attributes["href"] or ""))
    return links


def _first_heading(headings: "list[LexborNode]") -> Description:
    return inferred_title(next(filter(None, (one_line(_text_of(heading)) for heading in headings)), ""))


def _text_of(root: "LexborNode") -> str:
    """One line for each block. Not recursive, since unclosed tags nest thousands deep."""
    pieces: list[str] = []
    open_rows: list[int] = []
    open_pres = 0
    pending: list[LexborNode | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            if node == "tr":
                start = open_rows.pop()
                pieces[start:] = [table_row("".join(pieces[start:]).split(_CELL_END))]
            open_pres -= node == "pre"
            pieces.append("\n" if node in _BLOCKS else _CELL_END if node in ("td", "th") else "")
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            pieces.append(text if open_pres else text.replace("\n", " "))
        else:
            pieces.append("\n" if tag in _BLOCKS else "")
            if tag == "tr":
                open_rows.append(len(pieces))
            open_pres += tag == "pre"
            pending += [tag, *reversed(list(node.iter(include_text=True)))]
    return "".join(pieces)
