"""A repository's base URL, apart from its credentials."""

import re
from dataclasses import dataclass, field

import httpx

from loregraph.errors import UsageError
from loregraph.store.terms import digest

_PROTOCOL_ARGUMENTS = {"verb", "metadataPrefix", "set", "from", "until", "resumptionToken", "identifier"}
_CREDENTIAL = re.compile("key|token|secret|pass|pwd|auth|sig|user|login|session", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    url: httpx.URL
    """With no user, password or query, and so fit to be shown and stored."""
    login: tuple[str, str] | None = field(repr=False)
    query: list[tuple[str, str]] = field(repr=False)
    dropped: list[str]
    """The protocol's own arguments that the URL came with, other than the verb."""

    @classmethod
    def parse(cls, text: str) -> "Address":
        try:
            url = httpx.URL(text.strip())
            is_usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
        except (httpx.InvalidURL, ValueError):
            is_usable = False
        if not is_usable:
            raise UsageError("A repository's address is a URL such as https://example.org/oai.")
        return cls(
            url.copy_with(userinfo=b"", query=None, fragment=None),
            (url.username, url.password) if url.userinfo else None,
            [(key, value) for key, value in url.params.multi_items() if key not in _PROTOCOL_ARGUMENTS],
            [key for key in url.params if key in _PROTOCOL_ARGUMENTS and key != "verb"],
        )

    def fingerprint(self, sets: list[str]) -> str:
        """The same after a change of credentials, or a move to https."""
        query = sorted(f"{key}={value}" for key, value in self.query if not _CREDENTIAL.search(key))
        return digest(self.url.netloc.decode(), self.url.path.rstrip("/"), "&".join(query), *sets)

    def without_secrets(self, text: str) -> str:
        """For a server's own words, which may quote the request."""
        secrets = [*(self.login or ())[1:], *(value for key, value in self.query if _CREDENTIAL.search(key))]
        for secret in filter(None, secrets):
            text = text.replace(secret, "…")
        return text
