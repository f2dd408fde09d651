"""Finds what a SPARQL update would change in a snapshot, which itself stays as it is."""

import re
from itertools import zip_longest
from pathlib import Path

from pyoxigraph import CanonicalizationAlgorithm, Dataset, Quad, RdfFormat, Store, parse

from loregraph.store.guard import code_of
from loregraph.store.terms import PREFIXES

_ONLY_DATA = re.compile(r"(?:\s|;|base|prefix\s*[^\s:]*:|(?:insert|delete)\s*data\s*\{[^{}]*\})*+", re.IGNORECASE)
_DELETE_DATA = re.compile(r"delete(?=\s*data\s*\{)", re.IGNORECASE)


def changes(store: Store, update: str, scratch: Path) -> tuple[str, str]:
    """The deleted and the inserted quads, as N-Quads. The same update gives the same text."""
    only_data = _ONLY_DATA.fullmatch(code_of(update))
    deleted, inserted = _stated_changes(store, update) if only_data else _changes_to_copy(store, update, scratch)
    inserted.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return _lines(deleted), _lines(inserted)


def _stated_changes(store: Store, update: str) -> tuple[Dataset, Dataset]:
    """Reads only the triples named. One that is there already counts as inserted, so a person can confirm it."""
    all_inserted = update
    for keyword in _DELETE_DATA.finditer(code_of(update)):
        all_inserted = f"{all_inserted[: keyword.start()]}INSERT{all_inserted[keyword.end() :]}"
    inserted = _result(update)
    return Dataset(quad for quad in _result(all_inserted) - inserted if quad in store), Dataset(inserted)


def _result(update: str) -> set[Quad]:
    empty = Store()
    empty.update(update, prefixes=PREFIXES)
    return set(empty)


def _changes_to_copy(store: Store, update: str, scratch: Path) -> tuple[Dataset, Dataset]:
    scratch.mkdir()
    store.backup(scratch / "copy")
    copy = Store(scratch / "copy")
    copy.update(update, prefixes=PREFIXES)
    store.dump(scratch / "before.nq")
    copy.dump(scratch / "after.nq")
    # Both are in the same order, so a line waits for its match only as long as the changes are many.
    deleted: set[bytes] = set()
    inserted: set[bytes] = set()
    with (scratch / "before.nq").open("rb") as before, (scratch / "after.nq").open("rb") as after:
        for old, new in zip_longest(before, after, fillvalue=b""):
            if old != new:
                inserted.remove(old) if old in inserted else deleted.add(old)
                deleted.remove(new) if new in deleted else inserted.add(new)
    return _parsed(deleted), _parsed(inserted)


def _parsed(lines: set[bytes]) -> Dataset:
    return Dataset(parse(b"".join(lines), RdfFormat.N_QUADS, lenient=True))


def _lines(quads: Dataset) -> str:
    return "".join(sorted(f"{quad} .\n" for quad in quads))
