"""Puts a document's pieces together as lines of text."""

import re

from loregraph.ingest.cleaning import tidy_lines

_FULL_STOPS = tuple(".!?…。！？؟।")
_UNSPACED = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]"
_BREAK_WITHOUT_SPACE = re.compile(rf"\n(?<={_UNSPACED}\n)(?={_UNSPACED})")


def table_row(cells: list[str]) -> str:
    cells = list(filter(None, map(tidy_lines, cells)))
    # A cell with several paragraphs belongs to a table that lays out the page.
    return ("\n" if any("\n" in cell for cell in cells) else "; ").join(cells)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’»)」").endswith(_FULL_STOPS)


def join_lines(lines: list[str]) -> str:
    """With spaces, except within Chinese and Japanese, which have none."""
    return _BREAK_WITHOUT_SPACE.sub("", "\n".join(lines)).replace("\n", " ")
