"""Courses and books that come as an archive, or unpacked in a folder."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from loregraph.ingest.containers import ARCHIVE_SUFFIXES, is_archive
from loregraph.ingest.files import MAX_DOCUMENT_BYTES, read_file
from loregraph.ingest.packages.archives import read_archive
from loregraph.ingest.packages.kinds import KINDS, PackageReader

__all__ = ["ARCHIVE_SUFFIXES", "PackageReader", "is_archive", "package_reader", "read_archive"]


def package_reader(file_names: Collection[str], folder: Path | None = None) -> PackageReader | None:
    """For a folder that has these files at its top, if they make it a package. Some kinds take a look into `folder`."""
    names = {name.lower(): name for name in file_names}
    for kind in KINDS:
        if kind.signature is None:
            if kind.marker in names:
                return kind.read
        elif folder and kind.is_signed(partial(read_file, folder / kind.marker, MAX_DOCUMENT_BYTES)):
            return kind.read
    return None
