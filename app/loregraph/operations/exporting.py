"""Writes a library out."""

from collections.abc import Iterator

from loregraph.edition import Edition
from loregraph.export.formats import exported


def export(
    edition: Edition,
    format: str,
    private: bool = False,
    inferences: bool = True,
    branch: str | None = None,
    sample: int | None = None,
) -> Iterator[bytes]:
    return exported(edition.state, format, private, inferences)
