"""Writes a library out."""

from collections.abc import Iterator

from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.export.baseline import OwlOptions
from loregraph.export.formats import exported
from loregraph.operations.lookups import find_label
from loregraph.results import Verification
from loregraph.store.terms import Term


def export(
    edition: Edition,
    format: str,
    private: bool = False,
    inferences: bool = True,
    branch: str | None = None,
    sample: int | None = None,
) -> Iterator[bytes]:
    return exported(edition.state, format, private, OwlOptions(inferences, *_part(edition, branch, sample)))


def verify(edition: Edition, branch: str | None = None, sample: int | None = None) -> Verification:
    from loregraph.export import hermit

    return hermit.verify(edition.state, *_part(edition, branch, sample))


def _part(edition: Edition, branch: str | None, sample: int | None) -> tuple[Term | None, int | None]:
    if sample is not None and sample < 0:
        raise UsageError("A sample cannot have fewer than 0 items.")
    return None if branch is None else find_label(edition, branch), sample
