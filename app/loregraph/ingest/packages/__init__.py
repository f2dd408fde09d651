"""Courses and books that come as an archive, or unpacked in a folder."""

import posixpath
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Container, zip_container
from loregraph.ingest.documents import is_document
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages.ims import read_package
from loregraph.ingest.packages.manifest import MANIFEST_NAME
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import Triple

PackageReader = Callable[[Container, str, str, Minter, Warn], list[Triple]]
"""Takes the package's files, its path inside the source, and a title for if it has none."""

ARCHIVE_SUFFIXES = (".zip", ".imscc")


def package_reader(file_names: Collection[str]) -> PackageReader | None:
    """For a folder that has these files at its top, if they make it a package."""
    return read_package if MANIFEST_NAME in map(str.lower, file_names) else None


def read_archive(file: Path, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    with zip_container(file) as files:
        manifests = [name for name in files if posixpath.basename(name).lower() == MANIFEST_NAME]
        if not manifests:
            raise UnreadableError(f"It has no {MANIFEST_NAME}, so it is not a package. Unpack it, and add the folder.")
        triples: list[Triple] = []
        for manifest in sorted(manifests, key=lambda name: name.count("/")):
            if manifest not in files:
                continue  # It lay inside a package that has been read.
            folder = manifest[: -len(MANIFEST_NAME)]
            inside = {name.removeprefix(folder): files.pop(name) for name in list(files) if name.startswith(folder)}
            triples += read_package(inside, str(PurePosixPath(path, folder)), PurePosixPath(path).stem, minter, warn)
        if outside := list(filter(is_document, files)):
            warn(f"Documents outside the manifest's folder were left out: {some_of(outside)}.")
        return triples
