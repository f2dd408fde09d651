"""Which reader takes which file. A new format is a row here, or in DOCUMENT_FORMATS if a file is one item."""

import posixpath
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from loregraph.errors import UnreadableError
from loregraph.ingest.annif import read_annif_table
from loregraph.ingest.containers import zip_container
from loregraph.ingest.documents import DOCUMENT_FORMATS, is_document, read_document, suffix_of
from loregraph.ingest.files import MAX_DATA_BYTES, MAX_DOCUMENT_BYTES, read_file
from loregraph.ingest.json_lines import read_json_lines
from loregraph.ingest.linked_data import RDF_FORMATS, read_linked_data
from loregraph.ingest.manifest import MANIFEST_NAME
from loregraph.ingest.minting import Minter
from loregraph.ingest.package import read_package
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import Triple

Reader = Callable[[Path, str, Minter, Warn], list[Triple]]
"""Takes a file and its path inside the source. Raises UnreadableError or OSError."""


def _read_whole(
    read: Callable[[bytes, str, Minter, Warn], list[Triple]],
    limit: int,
    file: Path,
    path: str,
    minter: Minter,
    warn: Warn,
) -> list[Triple]:
    return read(read_file(file, limit), path, minter, warn)


def _read_zip(file: Path, path: str, minter: Minter, warn: Warn) -> list[Triple]:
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


_DATA_READERS: dict[str, Reader] = {
    **dict.fromkeys([".jsonl", ".ndjson"], partial(_read_whole, read_json_lines, MAX_DATA_BYTES)),
    **dict.fromkeys([".tsv", ".csv"], partial(_read_whole, read_annif_table, MAX_DATA_BYTES)),
    **dict.fromkeys(RDF_FORMATS, partial(_read_whole, read_linked_data, MAX_DATA_BYTES)),
}
_READERS: dict[str, Reader] = {
    **dict.fromkeys(DOCUMENT_FORMATS, partial(_read_whole, read_document, MAX_DOCUMENT_BYTES)),
    **_DATA_READERS,
    **dict.fromkeys([".zip", ".imscc"], _read_zip),
}


def reader_for(path: str) -> Reader | None:
    if suffix_of(path) == ".gz":
        return _DATA_READERS.get(suffix_of(path[:-3]))
    return _READERS.get(suffix_of(path))


def reader_with_subjects(subjects: list[str]) -> Reader:
    """For a document whose subjects are in another file."""
    return partial(_read_whole, partial(read_document, subjects=subjects), MAX_DOCUMENT_BYTES)


def why_unsupported(path: str) -> str:
    if path.lower() == MANIFEST_NAME:
        return "It is a package's manifest. Add the folder that holds it."
    if suffix_of(path) in (".ofn", ".omn", ".owx"):
        return "It is in an OWL syntax that is not RDF. Save it as RDF/XML or Turtle."
    return f"Its type is not supported. These are: {' '.join(_READERS)}; JSON Lines, TSV, CSV and RDF also as .gz."
