"""Looks up the fields of a MARC 21 record, and reads binary MARC."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn
from loregraph.ingest.records.describing import describe_fields, own_identifier, state_records
from loregraph.ingest.records.xml_fields import name_of
from loregraph.store.terms import Triple

_FIELD = re.compile(r"(\w{3})(?:/(\d+)-(\d+)|(?:\[(\w)\])?\$(\w+))?")
# The punctuation that leads to the next subfield. A full stop after an initial belongs to the name.
_CLOSING = re.compile(r"(?:\s*[/:;,=]|(?<!\b\w)(?<!\.)\.)$")
_SUBDIVISIONS = "vxyz"
_RECORD_END = b"\x1d"


class MarcRecord:
    def __init__(self) -> None:
        self.control: dict[str, str] = {}
        self.data: dict[str, list[tuple[str, list[tuple[str, str]]]]] = defaultdict(list)
        """By tag: each field's second indicator, and the codes and texts of its subfields."""

    @classmethod
    def from_xml(cls, element: Element) -> "MarcRecord":
        record = cls()
        for field in element:
            if name_of(field) == "datafield":
                subfields = [(subfield.get("code", ""), subfield.text or "") for subfield in field]
                record.data[field.get("tag")].append((field.get("ind2", "").strip() or "_", subfields))
            elif name_of(field) == "controlfield":
                record.control[field.get("tag")] = field.text or ""
        return record

    def get(self, field: str) -> list[str] | None:
        """For "001", "008/35-37", "245$ab" or, with a second indicator, "264[1]$c"."""
        tag, start, end, indicator, codes = _parsed(field)
        if tag in self.control:
            text = self.control[tag][int(start) : int(end) + 1] if start else self.control[tag]
            # Bars, blanks and "u" fill the positions that a cataloguer left open.
            return None if (start and not (text.isalpha() or text.isdigit())) or set(text) <= {"u"} else [text]
        if tag not in self.data:
            return None
        values = []
        for stated, subfields in self.data[tag]:
            if indicator in ("", stated):
                values += _values(tag, subfields, codes)
        return values


def read_binary_marc(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    return state_records(_binary_records(data, path, minter, warn), minter, warn)


def _binary_records(data: bytes, path: str, minter: Minter, warn: Warn) -> Iterator[tuple[str, Description]]:
    from pymarc import MARCReader

    # One at a time, since a wrong length would otherwise lose all the records that follow.
    for number, raw in enumerate(filter(None, map(bytes.lstrip, data.split(_RECORD_END))), 1):
        parsed = next(MARCReader(raw + _RECORD_END, hide_utf8_warnings=True), None) if raw[:5].isdigit() else None
        if parsed is None:
            warn(f"Record {number} is not valid MARC, and was left out.")
            continue
        record = MarcRecord()
        for field in parsed.fields:
            if field.is_control_field():
                record.control[field.tag] = field.data or ""
            else:
                record.data[field.tag].append((field.indicator2.strip() or "_", list(field.subfields)))
        description = describe_fields(minter.crosswalk("marc"), record.get, warn)
        yield own_identifier(description, f"{path}#{number}"), description


def _values(tag: str, subfields: list[tuple[str, str]], codes: str) -> list[str]:
    chosen = [(code, text.strip()) for code, text in subfields if (code in codes if codes else code.isalpha())]
    if tag[0] == "6":
        for code, text in subfields:
            if code == "0" and (address := text.removeprefix("(uri)").strip()).startswith(("http://", "https://")):
                return [address]
        heading = "".join(f" -- {text}" if code in _SUBDIVISIONS else f" {text}" for code, text in chosen)
        texts = [heading.removeprefix(" -- ")]
    else:
        texts = [text for _, text in chosen] if len(codes) == 1 else [" ".join(text for _, text in chosen)]
    return texts if tag[0] == "5" or tag == "856" else list(map(_unpunctuated, texts))


@cache
def _parsed(field: str) -> tuple[str, ...]:
    if found := _FIELD.fullmatch(field):
        return found.groups("")
    raise UnreadableError(f'The crosswalk marc.toml cannot be used: "{field}" is not like 001, 008/35-37 or 245$ab.')


def _unpunctuated(text: str) -> str:
    closing = _CLOSING.search(text, max(len(text) - 3, 0))
    return text[: closing.start()] if closing else text
