"""Reads CSV and TSV files of records, and finds the header of any table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import UnknownTableError, is_annif_header, read_annif_table
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.delimited import Row, rows_of
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.columns import NEEDED, Columns
from loregraph.ingest.records.describing import state_records
from loregraph.store.terms import Triple

ROWS_SEARCHED = 30
_DELIMITERS = "\t,;|"
_CHARACTERS_SEARCHED = 2**20
_STATED_DELIMITER = re.compile(r'"?sep=([^\n"])"?[,;\t]*(?=\n)', re.IGNORECASE)


class Header(NamedTuple):
    recognised: int
    row: Row


def read_table(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    # Files that were joined with `cat` have byte order marks in the middle.
    text = decode_document(data).replace("\ufeff", "") if data else ""
    if not text or text.isspace():
        raise UnreadableError("It is empty.")
    delimiters = _DELIMITERS
    if stated := _STATED_DELIMITER.match(text):
        text, delimiters = text[stated.end() :], stated[1]
    columns = Columns(path, minter)
    openings = {delimiter: _opening(text, delimiter) for delimiter in delimiters}
    headers = {delimiter: found for delimiter, rows in openings.items() if (found := find_header(rows, columns))}
    if not headers:
        try:
            return read_annif_table(text, path, minter, warn)
        except UnknownTableError:
            raise no_records(max((rows[0].cells for rows in openings.values() if rows), key=len, default=[])) from None
    delimiter = max(headers, key=lambda delimiter: (headers[delimiter].recognised, len(headers[delimiter].row.cells)))
    header = headers[delimiter].row
    if (triples := _as_annif(text, header, delimiter, path, minter, warn)) is not None:
        return triples
    rows = list(rows_of(text, delimiter))
    del text
    return state_records(describe_rows(rows, header, columns, warn), minter, warn)


def no_records(first_row: list[str]) -> UnknownTableError:
    found = some_of([cell.strip()[:40] for cell in first_row if cell.strip()], shown=12) or "nothing"
    return UnknownTableError(
        f"It is not a table of records, nor in one of Annif's formats. Its header needs {NEEDED},"
        f" or a crosswalk that names one; lists of people are not read. Its first row has: {found}."
    )


def find_header(opening: list[Row], columns: Columns) -> Header | None:
    """The row that names the most known columns, since a title or notes may stand above it."""
    found = []
    widest = 0
    for row in opening:
        recognised, width = len(columns.recognised(row.cells)), sum(bool(cell.strip()) for cell in row.cells)
        if columns.hold_records(row.cells) and (recognised > 1 or width > widest):
            found.append(Header(recognised, row))
        widest = max(widest, width)
    best = max(found, key=lambda header: header.recognised, default=None)
    # A cover sheet has "Title" and "Author" one below the other.
    if best and best.recognised == 1 and len(set(columns.recognised([row.cells[0] for row in opening]))) > 2:
        return None
    return best


def describe_rows(rows: Iterable[Row], header: Row, columns: Columns, warn: Warn) -> Iterator[tuple[str, Description]]:
    body, overlong = [], []
    for line, cells in rows:
        if line < header.line:
            warn(f"What stands above the header, which is line {header.line}, was left out.")
        elif cells != header.cells:
            body.append(cells)
            overlong += [str(line)] if any(map(str.strip, cells[len(header.cells) :])) else []
    if overlong:
        warn(f"Rows with more cells than the header may have values in the wrong columns: line {some_of(overlong)}.")
    unnamed = max(map(len, body), default=0) - len(header.cells)
    return columns.describe(header.cells + [""] * unnamed, body, warn)


def _opening(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(UnreadableError):
        rows.extend(islice(rows_of(text[:_CHARACTERS_SEARCHED], delimiter), ROWS_SEARCHED))
    return rows


def _as_annif(text: str, header: Row, delimiter: str, path: str, minter: Minter, warn: Warn) -> list[Triple] | None:
    """Annif's formats come first, and their headings may be anything."""
    names = {cell.strip().lower() for cell in header.cells} - {""}
    if is_annif_header(header.cells):
        return read_annif_table(text, path, minter, warn)
    if "text" in names or (delimiter == "\t" and len(names) <= 3):
        warnings: list[str] = []
        with suppress(UnreadableError):
            triples = read_annif_table(text, path, minter, warnings.append)
            for warning in warnings:
                warn(warning)
            return triples
    return None
