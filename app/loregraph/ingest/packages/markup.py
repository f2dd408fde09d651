"""Gets text and fields out of the XML that packages are made of."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from html import escape

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Crosswalk, Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.reading import Warn
from loregraph.store.terms import SCHEMA

_MOODLE_NULL = "$@NULL@$"
_MOODLE_PLAIN_FORMAT = "2"


def with_plain_tags(root: Element) -> Element:
    """Producers disagree on namespaces and letter case."""
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def attribute(element: Element, name: str) -> str:
    return next((str(value).strip() for key, value in element.items() if key.lower() == name), "")


def child_text(element: Element, path: str) -> str:
    text = element.findtext(path, "").strip()
    return "" if text == _MOODLE_NULL else str(text)


def describe_element(element: Element, mapping: Crosswalk, warn: Warn) -> Description:
    """By a crosswalk whose fields are XPath expressions. What fills a text or description may hold HTML."""
    links: list[str] = []

    def values(path: str) -> list[str]:
        found = [node for node in _select(element, path) if _string(node).strip() not in ("", _MOODLE_NULL)]
        if not found or mapping.properties[path] not in (SCHEMA.text, SCHEMA.description):
            return list(map(_string, found))
        content = joined(describe_fragment(_embedded_html(node)) for node in found)
        links.extend(content.get(SCHEMA.mentions, []))
        return content.get(SCHEMA.text, [])

    return mapping.describe(values, warn) | ({SCHEMA.mentions: links} if links else {})


def describe_body(element: Element, dropped: Collection[str], blocks: Collection[str]) -> Description:
    """For XHTML that is mixed with a format's own elements, of which `blocks` get a line each."""
    from lxml import etree

    body = deepcopy(element)
    etree.strip_elements(body, *dropped, with_tail=False)
    for block in body.iter(*blocks):
        block.tag = "div"
    return joined([describe_fragment(etree.tostring(body, method="html", encoding="unicode", with_tail=False))])


def joined(parts: Iterable[Description]) -> Description:
    """The parts' texts, one after another, and their links."""
    texts: list[str] = []
    links: list[str] = []
    for part in parts:
        texts += part.get(SCHEMA.text, [])
        links += part.get(SCHEMA.mentions, [])
    return ({SCHEMA.text: ["\n".join(texts)]} if texts else {}) | ({SCHEMA.mentions: links} if links else {})


def _select(element: Element, path: str) -> list[Element]:
    from lxml import etree

    try:
        found = element.xpath(path)
    except etree.XPathError as error:
        raise UnreadableError(f'The crosswalk field "{path}" is not an XPath expression.') from error
    return found if isinstance(found, list) else [str(found)]


def _string(node: Element) -> str:
    return str(node) if isinstance(node, str) else "".join(node.itertext())


def _embedded_html(node: Element) -> str:
    if isinstance(node, str):
        return str(node)
    if len(node):
        from lxml import etree

        return str(etree.tostring(node, method="html", encoding="unicode", with_tail=False))
    following = node.getnext()
    is_plain = node.get("texttype", "").lower() == "text/plain" or (
        following is not None and (following.tag, following.text) == (f"{node.tag}format", _MOODLE_PLAIN_FORMAT)
    )
    return f"<pre>{escape(node.text)}</pre>" if is_plain else str(node.text)
