"""Describes one XML metadata record, alone or as OAI-PMH delivers it."""

from collections.abc import Callable
from dataclasses import dataclass

from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import Crosswalk, Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn
from loregraph.ingest.records.describing import Fields, describe_fields
from loregraph.ingest.records.marc import MarcRecord
from loregraph.ingest.records.xml_fields import (
    DUBLIN_CORE_HOLDERS,
    children,
    dublin_core_fields,
    is_dublin_core,
    lom_fields,
    name_of,
    path_fields,
    text_of,
)


@dataclass(frozen=True)
class OaiRecord:
    identifier: str
    datestamp: str
    sets: list[str]
    deleted: bool
    description: Description | None
    """None if it is deleted, or in a format that no crosswalk describes."""


def describe_record(element: Element, minter: Minter, warn: Warn) -> Description | None:
    """None if the element is no record. Its ids are `dct:identifier`, so that the caller names the item."""
    if (found := record_format(element, minter)) is None:
        return None
    crosswalk, flatten = found
    return describe_fields(crosswalk, flatten(element).get, warn)


def describe_oai_record(record: Element, minter: Minter, warn: Warn) -> OaiRecord:
    headers = children(record, "header")

    def stated(name: str) -> list[str]:
        return [one_line(text_of(child)) for header in headers for child in children(header, name)]

    deleted = any(header.get("status", "").lower() == "deleted" for header in headers)
    candidates = (inner for outer in children(record, "metadata") for inner in outer.iter())
    described = (describe_record(element, minter, warn) for element in candidates)
    description = None if deleted else next((found for found in described if found is not None), None)
    return OaiRecord(
        "".join(stated("identifier")[:1]), "".join(stated("datestamp")[:1]), stated("setspec"), deleted, description
    )


def record_format(
    element: Element, minter: Minter
) -> tuple[Crosswalk, Callable[[Element], Fields | MarcRecord]] | None:
    """Its crosswalk, and what gives its fields."""
    name = name_of(element)
    for added in minter.added_crosswalks:
        if added.record and added.record.lower() == name:
            return added, path_fields
    if name == "mods":
        return minter.crosswalk("mods"), path_fields
    if name == "record" and any(name_of(child) in ("leader", "controlfield", "datafield") for child in element):
        return minter.crosswalk("marc"), MarcRecord.from_xml
    # IMS MD 1.1 calls its root "record".
    if name == "lom" or (name == "record" and children(element, "general")):
        return minter.crosswalk("lom"), lom_fields
    if name in DUBLIN_CORE_HOLDERS or any(map(is_dublin_core, element)):
        return minter.crosswalk("dublin-core"), dublin_core_fields
    return None
