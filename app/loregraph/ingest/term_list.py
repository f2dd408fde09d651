"""Reads a list of terms: one a line, or a table's column headed "term"."""

import re
from pathlib import Path
from typing import IO

from loregraph.errors import UnreadableError
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.delimited import Row, rows_of
from loregraph.ingest.files import MEGABYTE, cause_of, check_size, read_file

_MAX_BYTES = 8 * MEGABYTE
_HEADINGS = ("term", "terms")
_HEADER = re.compile(r'(?:.*?([\t;,]))?"?terms?"?(?:([\t;,])(?! ).*)?', re.IGNORECASE)
# Above a header: a title and then an empty row, or remarks, or Excel's note of the separator.
_PREAMBLE = re.compile(r'(?:(?:.*\n){1,5}?(?:[\t;," ]*\n)++|(?:(?:#|sep=).*\n)++)(.{1,1000})')
_ONE_COLUMN = "Give one term a line, or head the terms' column “term”."


def read_terms(source: Path | IO[bytes]) -> list[str]:
    name = str(source) if isinstance(source, Path) else "The list"
    try:
        data = read_file(source, _MAX_BYTES) if isinstance(source, Path) else source.read(_MAX_BYTES + 1)
        check_size(len(data), _MAX_BYTES)
        return _terms(decode_document(data), name.lower().removesuffix(".gz").endswith(".csv"))
    except (UnreadableError, OSError) as error:
        raise UnreadableError(f"{name}: {cause_of(error)}") from None


def _terms(text: str, is_csv: bool) -> list[str]:
    if (preamble := _PREAMBLE.match(text)) and _HEADER.fullmatch(preamble[1]):
        text = "\n" * text.count("\n", 0, preamble.start(1)) + text[preamble.start(1) :]  # lines keep their numbers
    first_line = text.lstrip("\t;, \n").partition("\n")[0][:1000]
    header = _HEADER.fullmatch(first_line)
    stated = header and (header[1] or header[2])
    # Terms have commas, so these part cells only in what is known to be a table.
    delimiter = stated or (next((mark for mark in "\t;" if mark in first_line), ",") if is_csv else "\t")
    rows = list(rows_of(text, delimiter))
    headings = [cell.strip().lower() for cell in rows[0].cells] if rows else []
    column = next((at for at, heading in enumerate(headings) if heading in _HEADINGS), None)
    if column is None:
        return [_only_cell(row) for row in rows]
    if sum(map(bool, headings)) == 1:
        return [_only_cell(row) for row in rows[1:]]
    return [row.cells[column] for row in rows[1:] if column < len(row.cells)]


def _only_cell(row: Row) -> str:
    term, *others = filter(str.strip, row.cells)
    if others:
        raise UnreadableError(f"Line {row.line} has more than one column. {_ONE_COLUMN}")
    return term
