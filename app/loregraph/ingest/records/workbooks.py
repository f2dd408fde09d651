"""Reads the sheets of an Excel or OpenDocument workbook that hold records."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time
from functools import reduce

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.delimited import Row
from loregraph.ingest.files import MAX_DATA_BYTES, check_size
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.columns import Columns
from loregraph.ingest.records.describing import state_records
from loregraph.ingest.records.tables import ROWS_SEARCHED, describe_rows, find_header, no_records, read_table
from loregraph.store.terms import Triple

MAX_CELLS = 20_000_000
_ZIP, _COMPOUND_FILE = b"PK", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*? r="([A-Z]{1,7})(\d{1,10})"[^<>]*(?<!/)>')
_DAMAGED = "It is not a workbook, or it is damaged or protected by a password"


def read_workbook(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    if not data.startswith((_ZIP, _COMPOUND_FILE)):
        return read_table(data, path, minter, warn)  # many systems export TSV under the name .xls
    columns, sheets = Columns(path, minter), dict(_sheets(data, warn))
    headers = {name: found for name, rows in sheets.items() if (found := find_header(rows[:ROWS_SEARCHED], columns))}
    if not headers:
        raise no_records(next((rows[0].cells for rows in sheets.values()), []))
    if others := [name for name in sheets if name not in headers]:
        warn(f"Sheets with no records were left out: {some_of(others)}.")

    def records() -> Iterator[tuple[str, Description]]:
        for position, (name, header) in enumerate(headers.items()):

            def warn_of_sheet(warning: str, name: str = name) -> None:
                warn(f"Sheet {name}: {warning}")

            for number, description in describe_rows(sheets.pop(name), header.row, columns, warn_of_sheet):
                yield f"{name}/{number}" if position else number, description

    return state_records(records(), minter, warn)


def _sheets(data: bytes, warn: Warn) -> Iterator[tuple[str, list[Row]]]:
    """The rows that are not blank, of the sheets that have any."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            _check_limits(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                warn(f"The hidden sheet {sheet.name} was left out.")
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                grid = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                first = grid.start[0] + 1 if grid.start else 1
                every_row = (Row(line, list(map(_text, cells))) for line, cells in enumerate(grid.to_python(), first))
                if rows := [row for row in every_row if any(map(str.strip, row.cells))]:
                    yield sheet.name, rows
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise UnreadableError(f"{_DAMAGED}: {str(error).rstrip('.')}.") from error


def _check_limits(data: bytes) -> None:
    """A sheet is read as a full grid, so one stray cell far away would take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(info.file_size for info in archive.infolist()), MAX_DATA_BYTES)
        for info in archive.infolist():
            if "worksheets/" in info.filename.lower():
                letters, height = set(), 0
                for cell in _FILLED_CELL.finditer(archive.read(info)):
                    letters.add(cell[1])
                    height = max(height, int(cell[2]))
                widths = (reduce(lambda width, letter: width * 26 + letter - 64, column, 0) for column in letters)
                if max(widths, default=0) * height > MAX_CELLS:
                    raise UnreadableError(f"A sheet spans more than the limit of {MAX_CELLS:,} cells.")


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        # Excel itself shows 15 digits, which hides the noise of binary fractions.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
