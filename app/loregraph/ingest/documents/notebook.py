"""Reads a Jupyter notebook: its prose and code, without outputs."""

import html
import json
import re
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.markdown import render_markdown, split_front_matter
from loregraph.ingest.reading import Warn

_DATA_URI = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")


def describe_notebook(data: bytes, warn: Warn) -> Description:
    try:
        notebook = json.loads(decode_unicode(data))
        # Format 3 keeps its cells in worksheets.
        sheets = notebook.get("worksheets", [notebook])
        cells = [(cell["cell_type"], _source(cell)) for sheet in sheets for cell in sheet["cells"]]
        stated = notebook.get("metadata") or {}
        fields = {"title": stated.get("title"), "author": list(map(_name, _listed(stated.get("authors"))))}
    except json.JSONDecodeError as error:
        raise UnreadableError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise UnreadableError("It is JSON, but has no list of cells as a notebook does.") from error
    metadata = crosswalk("front-matter").describe(fields.get, warn)
    if cells and cells[0][0] != "code":
        front_matter, rest = split_front_matter(cells[0][1], warn)
        metadata, cells[0] = metadata | front_matter, (cells[0][0], rest)
    return describe_fragment("".join(_markup(kind, source) for kind, source in cells)) | metadata


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _name(author: object) -> object:
    return author.get("name") if isinstance(author, dict) else author


def _source(cell: dict[str, Any]) -> str:
    return _DATA_URI.sub("", "".join(cell.get("source") or cell.get("input") or ""))


def _markup(kind: str, source: str) -> str:
    if kind == "code":
        return f"<pre>{html.escape(source)}</pre>"
    return "" if kind == "raw" else render_markdown(f"# {source}" if kind == "heading" else source)
