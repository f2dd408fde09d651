"""Reads a .json file by what it holds: JSON-LD, or plain records."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import UnknownTableError
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.discussions.forum import Forum
from loregraph.ingest.json_lines import read_json_lines
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.columns import NEEDED, Cell, Columns
from loregraph.ingest.records.describing import CONTENT, state_records
from loregraph.ingest.records.json_ld import read_json_ld
from loregraph.store.terms import SCHEMA, Triple

MAX_KEYS = 2000
_Object = dict[str, Any]
_NAMING_KEYS = ("name", "label", "title", "value")


def read_json(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    if not data.strip():
        raise UnknownTableError("It is empty.")
    try:
        text = decode_unicode(data)
    except UnreadableError as error:
        raise _fault(str(error), data) from error
    try:
        document = json.loads(text, strict=False, parse_int=str, parse_constant=lambda name: None)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().partition("\n")[0].rstrip().endswith("}"):
            try:
                return read_json_lines(data, path, minter, warn)
            except UnreadableError as refusal:
                raise _fault(str(refusal), data) from refusal
        raise _fault(f"Line {error.lineno} is not valid JSON: {error.msg}.", data) from error
    if any(node.keys() & {"@context", "@graph", "@id"} for node in _objects(document)):
        return read_json_ld(data, path, minter, warn)
    columns = Columns(path, minter)
    lists, forum = list(_lists(document, columns)), Forum(path, minter, warn)
    if messages := [node for objects in lists for node in objects if forum.takes(node)]:
        return read_json_lines("\n".join(map(json.dumps, messages)).encode(), path, minter, warn)
    if records := _records(document, lists, columns):
        names = _names(records)
        return state_records(columns.describe(names, _rows(records, names), warn), minter, warn)
    keys = some_of([key for node in _objects(document)[:1] for key in node], shown=12) or "none"
    raise UnknownTableError(f"It is neither JSON-LD nor a list of records with {NEEDED}. Its keys are: {keys}.")


def _fault(cause: str, data: bytes) -> UnreadableError:
    """A broken file of settings in a course's folder is no fault of the source."""
    is_meant = any(sign in data.lower() for sign in (b'"@context"', b'"title"', b'"text"'))
    return UnreadableError(cause) if is_meant else UnknownTableError(cause)


def _objects(value: object) -> list[_Object]:
    return [node for node in (value if isinstance(value, list) else [value]) if isinstance(node, dict)]


def _lists(document: object, columns: Columns) -> Iterator[list[_Object]]:
    """The document itself, or else those in an envelope such as {"results": [...]}."""
    if not isinstance(document, dict):
        yield _objects(document)
        return
    for holder in (document, *_objects(list(document.values()))):
        named = (value for key, value in holder.items() if not columns.recognised([key]))
        yield from (_objects(value) for value in named if isinstance(value, list))


def _records(document: object, lists: list[list[_Object]], columns: Columns) -> list[dict[str, Cell]]:
    """Those of every list that holds some, and the document itself if it is one."""

    def content(names: Iterable[str]) -> int:
        # Settings and schemas have a name and a description too, and people a name and a title.
        return len(set(columns.recognised([name for name in names if name.lower() != "name"])) & set(CONTENT))

    whole = document if isinstance(document, dict) and "$schema" not in document else {}
    is_record, found = content(whole) > 1, []
    for records in ([*map(_flattened, objects)] for objects in lists):
        names = _names(records)
        is_detail = is_record and content(names) < 2 and "name" in map(str.lower, names)
        found += records if columns.hold_records(names) and not is_detail else []
    # A feed has a title and a description, but no id.
    is_wanted = is_record and (not found or SCHEMA.identifier in columns.recognised(list(whole)))
    return [_flattened(whole), *found] if is_wanted and columns.hold_records(list(whole)) else found


def _names(records: list[dict[str, Cell]]) -> list[str]:
    return list({name: None for record in records for name in record})


def _flattened(record: _Object) -> dict[str, Cell]:
    """An object with a name stands for that name. The keys of any other are joined by dots."""
    fields: dict[str, list[str]] = defaultdict(list)

    def visit(name: str, value: object) -> None:
        if isinstance(value, list):
            for part in value:
                visit(name, part)
        elif isinstance(value, dict):
            naming = next((key for key in _NAMING_KEYS if key in value), None) if name != "metadata" else None
            for key, part in value.items():
                visit(name if key == naming else key if name == "metadata" else f"{name}.{key}", part)
        elif isinstance(value, float) and value.is_integer():
            fields[name].append(str(int(value)))
        elif value is not None:
            fields[name].append(value if isinstance(value, str) else json.dumps(value))

    for key, value in record.items():
        visit(key, value)
    return {name: values[0] if isinstance(record.get(name), str) else values for name, values in fields.items()}


def _rows(records: list[dict[str, Cell]], names: list[str]) -> list[list[Cell]]:
    if len(names) > MAX_KEYS:
        raise UnreadableError(f"Its records have more than the limit of {MAX_KEYS:,} different keys.")
    return [[record.get(name, "") for name in names] for record in records if record]
