"""Gets a file's bytes, within the size limits."""

import gzip
import zlib
from pathlib import Path
from typing import IO

from loregraph.errors import UnreadableError

MEGABYTE = 2**20
MAX_DOCUMENT_BYTES = 32 * MEGABYTE
MAX_DATA_BYTES = 512 * MEGABYTE
_ILLUSTRATED = (".pdf", ".docx", ".pptx", ".odt", ".odp")


def document_limit(name: str) -> int:
    """Most of a large PDF or slide deck is pictures, which are not read."""
    return MAX_DATA_BYTES if name.lower().endswith(_ILLUSTRATED) else MAX_DOCUMENT_BYTES


def is_clutter(name: str) -> bool:
    """Whether a file or folder is one that people do not see, or did not put there."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableError(f"It holds more than the limit of {limit // MEGABYTE} MB.")


def open_file(path: Path) -> IO[bytes]:
    # Opening a named pipe would wait for ever.
    if path.exists() and not path.is_file():
        raise UnreadableError("It is not a regular file.")
    return path.open("rb")


def read_file(path: Path, limit: int) -> bytes:
    """The content, unpacked if the name ends in .gz."""
    with open_file(path) as file:
        check_size(path.stat().st_size, limit)
        return _gunzip(file, limit) if path.suffix.lower() == ".gz" else file.read()


def _gunzip(file: IO[bytes], limit: int) -> bytes:
    try:
        with gzip.open(file) as stream:
            # Measured before it is kept, so that a file over the limit costs no memory.
            check_size(stream.seek(limit + 1), limit)
            stream.seek(0)
            return stream.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableError(f"It is not a sound gzip file: {error}.") from error


def cause_of(error: UnreadableError | OSError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return "It is nested too deeply."
    if isinstance(error, OSError):
        return f"It cannot be read: {(error.strerror or str(error)).lower()}."
    return str(error)
