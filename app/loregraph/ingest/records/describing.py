"""What every kind of record goes through, between its fields and its triples."""

import html
import re
from collections.abc import Callable, Iterable

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line, tidy_lines
from loregraph.ingest.crosswalk import Crosswalk, Description
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.licences import creative_commons
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import DCT, SCHEMA, Triple

Fields = dict[str, list[str]]
"""A record's values, by the names that its crosswalk uses."""

# A lone opening tag is no sign of markup: a record may be about "the <table> element".
_MARKUP = re.compile(r"</(?:p|div|span|a|b|i|u|em|strong|su[bp]|li|h\d|td|font|jats:\w+)>|<br ?/?>|^<p[ >]", re.I)
_ENTITY = re.compile(r"&#?\w+;")
CONTENT = (SCHEMA.name, SCHEMA.description, SCHEMA.text)


def describe_fields(crosswalk: Crosswalk, value_of_field: Callable[[str], object], warn: Warn) -> Description:
    description = crosswalk.describe(value_of_field, warn)
    for predicate, tidy in ((SCHEMA.name, one_line), (SCHEMA.description, tidy_lines)):
        for stated in description.get(predicate, ()):
            if "<" in stated or "&" in stated:
                description[predicate] = [tidy(without_markup(stated))]
                if not description[predicate][0]:
                    del description[predicate]
    if licences := list(filter(None, map(creative_commons, description.get(DCT.rights, ())))):
        description.setdefault(SCHEMA.license, [max(licences, key=len)])
    identifiers = (*description.get(SCHEMA.identifier, ()), *description.get(DCT.identifier, ()))
    if address := next(filter(is_web_address, identifiers), None):
        description.setdefault(SCHEMA.url, [address])
    return description


def without_markup(text: str) -> str:
    if _MARKUP.search(text):
        markup = text.replace("jats:", "").replace("\n", "<br>")
        return "".join(describe_fragment(markup).get(SCHEMA.text, ()))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def own_identifier(description: Description, fallback: str) -> str:
    return description.get(DCT.identifier, [fallback])[0]


def is_web_address(text: str) -> bool:
    return text.startswith(("http://", "https://")) and " " not in text


def state_records(records: Iterable[tuple[str, Description]], minter: Minter, warn: Warn) -> list[Triple]:
    """Each record comes with the id that it gets if it states none."""
    triples: list[Triple] = []
    seen: set[str] = set()
    repeated, bare = [], []
    for fallback, description in records:
        identifier = description.get(SCHEMA.identifier, [fallback])[0]
        if not any(predicate in description for predicate in CONTENT):
            bare.append(identifier)
        if identifier in seen:
            repeated.append(identifier)
        seen.add(identifier)
        triples += minter.item(identifier, description)[1]
    if not seen:
        raise UnreadableError("It holds no records.")
    if bare:
        warn(f"Records with no title, description or text were loaded as they are: {some_of(bare)}.")
    if repeated:
        warn(f"Records that repeat an id were loaded as items of their own: {some_of(repeated)}.")
    return triples
