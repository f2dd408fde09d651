"""The items as CSV for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from loregraph.export.records import Record, records
from loregraph.results.cells import inert
from loregraph.store.database import State
from loregraph.store.terms import SCHEMA, Term, local_name, value_of

LONGEST_CELL = 32_767
"""Excel's limit, in UTF-16 code units. It spills a longer cell into the next rows."""

_COLUMNS = {
    SCHEMA.description: "description",
    SCHEMA.inLanguage: "language",
    SCHEMA.keywords: "keywords",
    SCHEMA.author: "author",
    SCHEMA.publisher: "publisher",
    SCHEMA.datePublished: "date_published",
    SCHEMA.dateCreated: "date_created",
    SCHEMA.dateModified: "date_modified",
    SCHEMA.license: "license",
    SCHEMA.url: "url",
    SCHEMA.encodingFormat: "format",
    SCHEMA.learningResourceType: "learning_resource_type",
    SCHEMA.educationalLevel: "educational_level",
}
_LABEL_COLUMNS = ("subjects", "given_iris", "assigned_labels", "assigned_iris")
_INFERABLE = _COLUMNS | {SCHEMA.name: "title"}


def table(state: State) -> Iterator[bytes]:
    # Without the mark, Excel takes UTF-8 for the local code page.
    yield "\ufeff".encode() + _line(["id", "title", *_LABEL_COLUMNS, *_COLUMNS.values(), "inferred", "iri", "text"])
    for record in records(state):
        item = record.item
        lists = [
            *_names_and_iris(record, item.subjects),
            *_names_and_iris(record, record.assigned),
            *map(record.texts, _COLUMNS),
            [_INFERABLE.get(predicate) or local_name(predicate) for predicate in record.inferred],
        ]
        yield _line([item.id, item.title, *map("||".join, lists), value_of(item.iri), item.text])


def _names_and_iris(record: Record, labels: list[Term]) -> tuple[list[str], list[str]]:
    return list(map(record.name, labels)), list(map(value_of, labels))


def _line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    # All in quotes, so that a spreadsheet which also splits at semicolons or tabs finds no new cell inside one.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow([_fitted(inert(cell)) for cell in cells])
    return line.getvalue().encode()


def _fitted(cell: str) -> str:
    if 2 * len(cell) <= LONGEST_CELL or len(units := cell.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return cell
    return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"
