"""Splits TSV and CSV text into rows."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from loregraph.errors import UnreadableError
from loregraph.ingest.files import MAX_DOCUMENT_BYTES

# TSV has no quoting, but spreadsheets add it. A quoted cell cannot hold a tab, so a stray quote swallows no row.
_TSV_CELL = re.compile(r'(?:"((?:[^"\t]++|"")*+)"|([^\t\n]*+))(\t|\n|\Z)')


class Row(NamedTuple):
    line: int
    cells: list[str]


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    """Those that are not blank."""
    rows = _tsv_rows(text) if delimiter == "\t" else _csv_rows(text, delimiter)
    return (row for row in rows if any(map(str.strip, row.cells)))


def _tsv_rows(text: str) -> Iterator[Row]:
    row, line = Row(1, []), 1
    for quoted, bare, end in map(re.Match.groups, _TSV_CELL.finditer(text)):
        row.cells.append(bare if quoted is None else quoted.replace('""', '"'))
        line += quoted.count("\n") if quoted else 0
        if end != "\t":
            yield row
            line += 1
            row = Row(line, [])


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"Line {line} is not valid CSV: {error}. Check its quotation marks.") from error
