"""Which reader takes which file, by the end of its name."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from loregraph.ingest.annif import UnknownTableError
from loregraph.ingest.discussions import DISCUSSION_READERS
from loregraph.ingest.discussions.mail import is_mbox, is_message, is_named_as_mbox, read_eml, read_mbox
from loregraph.ingest.documents import DOCUMENT_FORMATS, read_document, suffix_of
from loregraph.ingest.files import MAX_DATA_BYTES, MAX_DOCUMENT_BYTES, document_limit, read_file
from loregraph.ingest.linked_data import RDF_FORMATS, read_linked_data
from loregraph.ingest.minting import BytesReader, Minter
from loregraph.ingest.packages import ARCHIVE_SUFFIXES, package_reader, read_archive
from loregraph.ingest.reading import Warn
from loregraph.ingest.records import RECORD_READERS
from loregraph.store.terms import Triple

Reader = Callable[[Path, str, Minter, Warn], list[Triple]]
"""Takes a file and its path inside the source. Raises UnreadableError or OSError."""


def _read_whole(read: BytesReader, limit: int, file: Path, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    return read(read_file(file, limit), path, minter, warn)


def _read_text(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    # Excel's "Unicode Text" is a table.
    if data.startswith(codecs.BOM_UTF16_LE) and b"\t\0" in data.partition(b"\n\0")[0]:
        with suppress(UnknownTableError):
            return RECORD_READERS[".tsv"](data, path, minter, warn)
    return (_mail_reader(data) or read_document)(data, path, minter, warn)


def _mail_reader(text: bytes) -> BytesReader | None:
    return read_mbox if is_mbox(text) else read_eml if is_message(text) else None


def _data_reader(path: str, content: Callable[[], bytes]) -> BytesReader | None:
    """For a file in a plain archive, if it holds records, RDF or mail."""
    if suffix_of(path) == ".txt":
        return _mail_reader(content())
    return _OF_DATA.get(suffix_of(path))


read_any_archive: Reader = partial(read_archive, _data_reader)
_OF_DATA = dict.fromkeys(RDF_FORMATS, read_linked_data) | RECORD_READERS | DISCUSSION_READERS
_DATA_READERS: dict[str, Reader] = {
    suffix: partial(_read_whole, read, MAX_DATA_BYTES) for suffix, read in _OF_DATA.items()
}
_READERS: dict[str, Reader] = {
    **{suffix: partial(_read_whole, read_document, document_limit(suffix)) for suffix in DOCUMENT_FORMATS},
    ".txt": partial(_read_whole, _read_text, MAX_DOCUMENT_BYTES),
    **_DATA_READERS,
}


def reader_for(path: str) -> Reader | None:
    if path.lower().endswith(ARCHIVE_SUFFIXES):
        return read_any_archive
    if is_named_as_mbox(path):
        return _DATA_READERS[".mbox"]
    if suffix_of(path) == ".gz":
        return _DATA_READERS.get(suffix_of(path[:-3]))
    return _READERS.get(suffix_of(path))


def reader_with_subjects(subjects: list[str]) -> Reader:
    """For a document whose subjects are in another file."""
    return partial(_read_whole, partial(read_document, subjects=subjects), MAX_DOCUMENT_BYTES)


def why_unsupported(path: str) -> str:
    if package_reader([path]):
        return "It is a package's manifest. Add the folder that holds it."
    if suffix_of(path) in (".ofn", ".omn", ".owx", ".obo"):
        return "It is in an OWL syntax that is not RDF. Save it as RDF/XML or Turtle, with Protégé or `robot convert`."
    return f"Its type is not supported. These are: {' '.join([*_READERS, *ARCHIVE_SUFFIXES])}; data files also as .gz."
