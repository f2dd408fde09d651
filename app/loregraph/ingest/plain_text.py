"""Reads plain text."""

import re

from loregraph.ingest.cleaning import one_line, tidy_lines
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import opening_title, titled_text

_WRAPPED_WIDTHS = range(40, 101)
_LIST_MARKER = re.compile(r"(?:[-*•–]|\d{1,2}[.)]) ")
_RULE = re.compile(r"[-=_*~ ]{3,}")


def describe_plain_text(text: str, warn: Warn) -> Description:
    lines = ["" if _RULE.fullmatch(line) else line for line in map(one_line, text.splitlines())]
    paragraphs = tidy_lines(_unwrap(lines))
    return titled_text(opening_title(paragraphs), paragraphs)


def _unwrap(lines: list[str]) -> str:
    """Joins lines that were broken only to fit a width."""
    has_blank_lines = "\n\n" in "\n".join(lines).strip()
    pieces = []
    for index, (previous, line) in enumerate(zip(["", *lines], lines, strict=False)):
        if marker := _LIST_MARKER.match(line):
            pieces += ["\n", line[marker.end() :]]
            continue
        # A capital starts a new line too if the line before could be the title, or a whole paragraph.
        runs_on = line[:1].islower() or has_blank_lines or (index > 1 and not previous.endswith((".", "!", "?", ":")))
        pieces += [" " if line and runs_on and len(previous) in _WRAPPED_WIDTHS else "\n", line]
    return "".join(pieces)
