"""Reads records with an id, title, text, language and subjects: from JSON Lines, or from a caller."""

import json
from collections.abc import Iterable, Iterator, Mapping

from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.discussions.forum import Forum
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import LG, SCHEMA, Triple

_TAKEN_FOR_TEXT = {"abstract", "body", "content", "contents", "description", "fulltext", "summary"}
_ONE_A_LINE = "Each line must be one whole record."
# Not strict: exporters leave tabs and control characters unescaped, and their meaning is not in doubt.
_parse_json = json.JSONDecoder(strict=False).decode


def read_json_lines(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    triples: list[Triple] = []
    forum, fields = Forum(path, minter, warn), minter.crosswalk("json-lines")
    skipped_lines: list[str] = []
    keys_found: dict[str, None] = {}
    unread: dict[str, None] = {}
    for position, (line, record) in enumerate(_parse_lines(decode_unicode(data)), 1):
        try:
            description = fields.describe_mapping(record, warn)
        except UnreadableError as error:
            raise UnreadableError(f"Line {line}: {error}") from error
        if forum.takes(record):
            forum.add(record, description, position)
        elif has_content(description):
            triples += as_items([(position, description)], minter)
            if SCHEMA.text not in description:
                unread |= dict.fromkeys(key for key in record if key.lower() in _TAKEN_FOR_TEXT and record[key])
        else:
            skipped_lines.append(str(line))
            keys_found |= dict.fromkeys(record)
    triples += forum.triples()
    if not skipped_lines and not triples:
        raise UnreadableError("It is empty.")
    if not triples:
        found = some_of(list(keys_found), shown=20) or "none"
        raise UnreadableError(f'No record has a "title" or a "text". The keys found are: {found}.')
    if unread:
        warn(f'Some records have no "text", and these keys are not read: {some_of(list(unread))}.')
    if skipped_lines:
        warn(f"Records with neither title nor text were skipped: line {some_of(skipped_lines)}.")
    return triples


def read_texts(records: Iterable[Mapping[str, object]], name: str) -> list[Triple]:
    """The triples of records that are shaped like JSON Lines rows. Raises UsageError for a bad one."""
    described = []
    for position, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise UsageError(f'Record {position} is not an object with a "title" or a "text".')
        try:
            description = crosswalk("json-lines").describe_mapping(record, lambda warning: None)
        except UnreadableError as error:
            raise UsageError(f"Record {position}: {error}") from error
        if not has_content(description):
            raise UsageError(f'Record {position} has neither a "title" nor a "text".')
        described.append((position, description))
    return list(dict.fromkeys(as_items(described, Minter(name))))


def _parse_lines(text: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined with `cat` have byte order marks in the middle.
        if not (content := line.lstrip("\ufeff").strip()):
            continue
        try:
            record = _parse_json(content)
        except (ValueError, RecursionError) as error:
            reason = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
            raise UnreadableError(f"Line {number} is not valid JSON ({reason}). {_ONE_A_LINE}") from error
        if not isinstance(record, dict):
            raise UnreadableError(f"Line {number} is not a JSON object. {_ONE_A_LINE}")
        yield number, record


def has_content(description: Description) -> bool:
    return SCHEMA.name in description or SCHEMA.text in description


def as_items(records: list[tuple[int, Description]], minter: Minter) -> list[Triple]:
    triples: list[Triple] = []
    for position, description in records:
        identifier = description.get(SCHEMA.identifier, [str(position)])[0]
        triples += minter.state(
            minter.mint("item", identifier), LG.Item, {SCHEMA.identifier: [identifier], **description}
        )
    return triples
