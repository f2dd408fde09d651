"""Reads Annif's corpora and vocabularies: TSV with no header, and TSV or CSV with one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import crosswalk
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.delimited import Row, rows_of
from loregraph.ingest.documents import unpacked_name
from loregraph.ingest.files import MAX_DOCUMENT_BYTES, read_file
from loregraph.ingest.json_lines import as_items, has_content
from loregraph.ingest.languages import language_tag
from loregraph.ingest.linked_data import label_marks
from loregraph.ingest.minting import Minter, iri_in
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import RDF, SKOS, Term, Triple, literal

SUBJECT_FILES = (".tsv", ".key")
"""Beside a .txt file of the same name, in order of precedence."""

_TEXT, _SUBJECTS, _URI, _LABEL, _NOTATION = "text", "subject_uris", "uri", "label", "notation"
_OTHER_NAMES = {"subjects": _SUBJECTS, "uris": _SUBJECTS, "id": "document_id", "iri": _URI}
_ROWS_SEARCHED = 20
_LISTED = re.compile(r"<[^<>]*>|\S+")

_Record = tuple[int, dict[str, str]]
"""A line's number, and its cells by column."""


class UnknownTableError(UnreadableError):
    """A data file that holds nothing to load, which in a folder is no fault."""


def read_annif_table(text: str, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    columns, rows = _with_header(text, warn) or _without_header(text, warn)
    records = _records(columns, rows)
    if _URI in columns:
        return _vocabulary(columns, records, unpacked_name(path).stem, warn)
    return _corpus(records, minter, warn)


def subjects_in(file: Path) -> list[str] | None:
    """Those of one document of a folder corpus. None for any other file: a .key may be a presentation, or a secret."""
    with suppress(UnreadableError, OSError):
        data = read_file(file, MAX_DOCUMENT_BYTES)
        subjects = [row.cells[0].strip() for row in rows_of(decode_document(data) if data else "", "\t")]
        if all(map(iri_in, subjects)):
            return subjects
    return None


def is_annif_header(cells: list[str]) -> bool:
    """Whether it has the very names that Annif gives to the columns of a corpus or a vocabulary."""
    names = _names(cells)
    return (_TEXT in names and _SUBJECTS in names) or (bool({_URI, "iri"} & set(names)) and any(map(_is_label, names)))


def _names(cells: list[str]) -> list[str]:
    return [one_line(cell).lower().replace(" ", "_") for cell in cells]


def _with_header(text: str, warn: Warn) -> tuple[list[str], Iterator[Row]] | None:
    for delimiter in "\t,;":
        rows = rows_of(text, delimiter)
        with suppress(UnreadableError):
            for above, row in enumerate(islice(rows, _ROWS_SEARCHED)):
                columns = [_OTHER_NAMES.get(name, name) for name in _names(row.cells)]
                if (unread := _unread_columns(columns)) is not None:
                    if above:
                        warn(f"What stands above the header, which is line {row.line}, was left out.")
                    if unread:
                        warn(f"These columns were left out: {some_of(unread)}.")
                    return columns, rows
                if any(map(_starts_with_iri, row.cells)):
                    break
    return None


def _unread_columns(columns: list[str]) -> list[str] | None:
    """None unless they are the header of a corpus or a vocabulary."""
    named = list(filter(None, columns))
    if _URI in named and any(map(_is_label, named)):
        return [name for name in named if name not in (_URI, _NOTATION) and not _is_label(name)]
    unread = [name for name in named if name not in crosswalk("annif-corpus").properties]
    return unread if _TEXT in named and (_SUBJECTS in named or not unread) else None


def _is_label(column: str) -> bool:
    return column.partition("_")[0] == _LABEL


def _starts_with_iri(cell: str) -> bool:
    first = _LISTED.search(cell)
    return bool(first and iri_in(first[0]))


def _without_header(text: str, warn: Warn) -> tuple[list[str], Iterator[Row]]:
    every_row = list(rows_of(text, "\t"))
    rows = [row for row in every_row if len(row.cells) > 1]
    filled = [row for row in rows if any(map(str.strip, row.cells[1:]))]
    # Only angle brackets show that a table under a header of its own is Annif's, and not a list of web addresses.
    bracketed = (row for row in filled[:_ROWS_SEARCHED] for cell in row.cells[:2] if _is_bracketed(cell))
    first = next(iter(filled or rows), None)
    if first and not any(map(_starts_with_iri, first.cells[:2])):
        first = next(bracketed, first)
    if first is None or (filled and not any(map(_starts_with_iri, first.cells[:2]))):
        raise UnknownTableError("It is not in one of Annif's formats.")
    is_vocabulary = iri_in(first.cells[0].strip()) and not _starts_with_iri(first.cells[1])
    headings = {row.line for row in (rows if is_vocabulary else filled) if row.line < first.line}
    if left_out := [str(row.line) for row in every_row if len(row.cells) == 1 or row.line in headings]:
        warn(f"Headings and lines with no tab were left out: line {some_of(left_out)}.")
    columns = [_URI, _LABEL, _NOTATION] if is_vocabulary else [_TEXT, _SUBJECTS]
    return columns, (row for row in rows if row.line not in headings)


def _is_bracketed(cell: str) -> bool:
    return cell.lstrip().startswith("<") and _starts_with_iri(cell)


def _records(columns: list[str], rows: Iterator[Row]) -> Iterator[_Record]:
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise UnreadableError(f'It has two columns called "{repeated[0]}".')
    for line, cells in rows:
        if columns[-1] == _SUBJECTS:  # Annif takes tabs between subjects too
            cells = [*cells[: len(columns) - 1], " ".join(cells[len(columns) - 1 :])]
        if any(map(str.strip, cells[len(columns) :])):
            raise UnreadableError(f"Line {line} has more cells than the {len(columns)} columns: {', '.join(columns)}.")
        yield line, dict(zip(columns, cells, strict=False))


def _corpus(records: Iterator[_Record], minter: Minter, warn: Warn) -> list[Triple]:
    described, textless, untagged = [], [], []
    known: set[str] = set()
    for position, (line, record) in enumerate(records, 1):
        subjects = _LISTED.findall(record.get(_SUBJECTS, ""))
        for subject in subjects:
            if subject not in known:
                _iri(subject, line)
                known.add(subject)
        description = minter.crosswalk("annif-corpus").describe_mapping({**record, _SUBJECTS: subjects}, warn)
        if not has_content(description):
            textless.append(str(line))
            continue
        described.append((position, description))
        untagged += [] if subjects else [str(line)]
    if not described:
        raise UnreadableError("No row has a text.")
    if textless:
        warn(f"Rows with no text were skipped: line {some_of(textless)}.")
    if untagged and known:
        warn(f"Rows with no subjects were loaded as they are: line {some_of(untagged)}.")
    return as_items(described, minter)


def _vocabulary(columns: list[str], records: Iterator[_Record], name: str, warn: Warn) -> list[Triple]:
    languages = {column: language_tag(column.partition("_")[2] or "und") for column in filter(_is_label, columns)}
    if unknown := [column for column, language in languages.items() if language is None]:
        raise UnreadableError(f'The column "{unknown[0]}" does not end in a language code, as label_en does.')
    triples: list[Triple] = []
    unnamed = []
    for line, record in records:
        labels = [literal(text, tag) for column, tag in languages.items() if (text := one_line(record.get(column, "")))]
        if not labels:
            unnamed.append(str(line))
            continue
        concept = _iri(record.get(_URI, "").strip(), line)
        triples += [(concept, RDF.type, SKOS.Concept), *((concept, SKOS.prefLabel, label) for label in labels)]
        if notation := one_line(record.get(_NOTATION, "")):
            triples.append((concept, SKOS.notation, literal(notation)))
    if not triples:
        raise UnreadableError("No row has a label.")
    if unnamed:
        warn(f"Rows with no label, which Annif takes for deprecated subjects, were skipped: line {some_of(unnamed)}.")
    return triples + label_marks(triples, name)


def _iri(cell: str, line: int) -> Term:
    found = iri_in(cell)
    if found is None:
        raise UnreadableError(f'Line {line} has "{cell[:60]}" where a URI should be, such as <http://example.org/1>.')
    return found
