"""Turns a document's links into IRIs."""

import posixpath
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit

from loregraph.store.terms import iri

_KEPT_AS_WRITTEN = "%/:?#@!$&'()*+,;="


def web_address(href: str) -> str | None:
    address = f"https:{href}" if href.startswith("//") else href
    if address.lower().startswith(("http://", "https://")):
        for spelling in (address, quote(address, _KEPT_AS_WRITTEN)):
            with suppress(ValueError):
                return iri(spelling)[1:-1]
    return None


def linked_path(href: str, origin: str) -> str | None:
    """The path inside the source that a relative link leads to from the file at `origin`, if it is another's."""
    with suppress(ValueError):
        parts = urlsplit(href.replace("\\", "/"))
        if parts.path and not (parts.scheme or parts.netloc):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(parts.path)))
            return None if path == origin or path.startswith(("/", "../")) else path
    return None
