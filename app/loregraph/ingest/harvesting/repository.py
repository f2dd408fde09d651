"""What a repository says of itself: its clock, its formats and its sets."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest.decoding import Element
from loregraph.ingest.harvesting.client import Client, ProtocolError
from loregraph.ingest.reading import some_of
from loregraph.ingest.records.xml_fields import children, text_of

_RICHEST_FIRST = [
    re.compile(namespace, re.IGNORECASE)
    for namespace in (
        r"ltsc\.ieee\.org/xsd/LOM|imsglobal\.org/xsd/imsmd",
        r"dspace\.org/xmlns/dspace/dim",
        r"loc\.gov/MARC21/slim",
        r"loc\.gov/mods",
        r"purl\.org/dc/terms|qdc",
    )
]
_REQUIRED_OF_ALL = "oai_dc"


@dataclass(frozen=True)
class Identity:
    now: str
    """By its own clock."""
    earliest: str
    has_seconds: bool
    """Whether it takes times as well as days."""
    keeps_deletions: bool


def stated(element: Element, name: str) -> str:
    return next(map(text_of, children(element, name)), "")


def moment(text: str, end_of_day: bool = False) -> str | None:
    """In UTC and to the second, so that moments compare as strings."""
    with suppress(ValueError, OverflowError):
        found = datetime.fromisoformat(f"{text}T23:59:59" if end_of_day and len(text) <= len("2000-01-01") else text)
        found = found.astimezone(UTC) if found.tzinfo else found
        return found.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
    return None


def identify(client: Client) -> Identity:
    answer = client.ask("Identify")
    now = moment(stated(answer.getparent(), "responsedate"))
    if now is None:
        raise UnreadableError("Its answer has no responseDate, which OAI-PMH requires.")
    return Identity(
        now,
        moment(stated(answer, "earliestdatestamp")) or "1970-01-01T00:00:00Z",
        "hh" in stated(answer, "granularity"),
        stated(answer, "deletedrecord") == "persistent",
    )


def choose_format(client: Client, wanted: str | None) -> str:
    try:
        listed = children(client.ask("ListMetadataFormats"), "metadataformat")
    except ProtocolError:
        listed = []
    offered = {stated(format, "metadataprefix"): stated(format, "metadatanamespace") for format in listed}
    if wanted and offered and wanted not in offered:
        raise UsageError(f"The repository has no format “{wanted}”. It has: {some_of(list(offered), 30)}.")
    richest = (prefix for known in _RICHEST_FIRST for prefix, namespace in offered.items() if known.search(namespace))
    return wanted or next(richest, _REQUIRED_OF_ALL)


def some_sets(client: Client) -> list[str]:
    """The first page of them."""
    try:
        return [stated(found, "setspec") for found in children(client.ask("ListSets"), "set")]
    except UnreadableError:
        return []
