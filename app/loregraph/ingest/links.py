"""Turns a document's links into IRIs."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit

from loregraph.ingest.crosswalk import Description
from loregraph.store.terms import SCHEMA, Term, iri, value_of

_KEPT_AS_WRITTEN = "%/:?#@!$&'()*+,;="
_ABSOLUTE = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_WEB = re.compile(r"https?://[\w\[]", re.IGNORECASE)


def describe_links(hrefs: Iterable[str]) -> Description:
    """Web addresses as valid IRIs, and relative links as they are. No others, such as mailto:."""
    found = []
    for href in dict.fromkeys(map(str.strip, hrefs)):
        if address := web_iri(href):
            found.append(value_of(address))
        elif href and not href.startswith("#") and not _ABSOLUTE.match(href):
            found.append(href)
    return {SCHEMA.mentions: found} if found else {}


def web_iri(href: str) -> Term | None:
    address = f"https:{href}" if href.startswith("//") else href
    if _WEB.match(address):
        with suppress(ValueError):
            return iri(address)
        with suppress(ValueError):
            return iri(quote(address, _KEPT_AS_WRITTEN)) if urlsplit(address).hostname else None
    return None


def linked_path(href: str, origin: str) -> str | None:
    """The path inside the source that a relative link leads to from the file at `origin`, if it is another's."""
    with suppress(ValueError):
        parts = urlsplit(href.replace("\\", "/"))
        if parts.path and not (parts.scheme or parts.netloc):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(parts.path)))
            return None if path == origin or path.startswith(("/", "../")) else path
    return None
