"""Finds what an archive holds: one package or several, and documents and archives beside them."""

import io
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Allowance, Container, archive_container, is_archive_name
from loregraph.ingest.documents import is_document, named_after, unpacked_name
from loregraph.ingest.files import cause_of, open_file
from loregraph.ingest.minting import BytesReader, Minter
from loregraph.ingest.packages.activities import ACTIVITY_SUFFIXES, describe_activity
from loregraph.ingest.packages.kinds import KINDS, Kind
from loregraph.ingest.packages.tree import FAULTS, Tree, overlay
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import Triple

MAX_NESTING = 1

DataReaders = Callable[[str, Callable[[], bytes]], BytesReader | None]
"""Finds the reader for a file of many records, by its name and, if need be, its content."""


def read_archive(data_reader: DataReaders, file: Path, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    with open_file(file) as stream:
        return _read(data_reader, stream, path, minter, warn, Allowance(file.stat().st_size), 0)


def _read(
    data_reader: DataReaders, stream: IO[bytes], path: str, minter: Minter, warn: Warn, allowance: Allowance, depth: int
) -> list[Triple]:
    title = unpacked_name(path).stem
    triples: list[Triple] = []
    faults: list[str] = []
    with archive_container(stream, allowance) as files:
        packages = list(_take_packages(files))
        for kind, folder, inside in packages:
            warn_of = partial(_warn_of, warn, folder) if len(packages) > 1 else warn
            try:
                triples += kind.read(inside, str(PurePosixPath(path, folder)), title, minter, warn_of)
            except FAULTS as error:
                faults.append(f"{folder}: {cause_of(error)}" if folder else cause_of(error))
        for name in list(filter(is_archive_name, files)):
            read, warn_of = files.pop(name), partial(_warn_of, warn, name)
            try:
                if depth == MAX_NESTING:
                    raise UnreadableError("It is an archive in an archive in an archive, and was not opened.")
                triples += _read(
                    data_reader, io.BytesIO(read()), f"{path}/{name}", minter, warn_of, allowance, depth + 1
                )
            except FAULTS as error:
                faults.append(f"{name}: {cause_of(error)}")
        notes: list[str] = []
        triples += _read_loose(Tree(files, path, title, minter, notes.append), data_reader)
    if not triples:
        causes = faults or ["It holds no package and no readable document.", *notes]
        raise UnreadableError(some_of(causes).replace("., ", ". "))
    for cause in faults + notes:
        warn(cause)
    return triples


def _warn_of(warn: Warn, name: str, cause: str) -> None:
    warn(f"{name}: {cause}")


def _take_packages(files: Container) -> Iterator[tuple[Kind, str, Container]]:
    """Moves each package's files out of `files`, the outermost package first."""
    names = sorted(files)
    marked = [
        (name[: -len(kind.marker)], name, kind)
        for kind in KINDS
        for name in names
        if f"/{name}".lower().endswith(f"/{kind.marker.lower()}")
    ]
    for folder, marker, kind in sorted(marked, key=lambda found: found[0].count("/")):
        if marker in files and kind.is_signed(files[marker]):
            inside = names[bisect_left(names, folder) : bisect_left(names, folder + "\U0010ffff")]
            yield kind, folder, {name.removeprefix(folder): files.pop(name) for name in inside}


def _read_loose(tree: Tree, data_reader: DataReaders) -> list[Triple]:
    """Each file is read as it would be in a folder."""
    unread, records = [], []
    for name, content in tree.files.items():
        try:
            if name.lower().endswith(ACTIVITY_SUFFIXES) and (description := describe_activity(tree, name)):
                tree.item(name, overlay(named_after(name), description))
            elif read := data_reader(name, content):
                records += read(content(), f"{tree.path}/{name}", tree.minter, partial(_warn_of, tree.warn, name))
            elif not is_document(name):
                unread.append(name)
            elif description := tree.document(name):
                tree.item(name, description)
        except FAULTS as error:
            tree.warn(f"{name}: {cause_of(error)}")
    tree.warn_of_unread(unread)
    return tree.finish() + records
