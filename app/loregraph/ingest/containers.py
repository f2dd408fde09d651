"""The files of a package, whether it is a folder or a zip."""

import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.documents import is_document
from loregraph.ingest.files import MAX_DATA_BYTES, MAX_DOCUMENT_BYTES, check_size, is_clutter, open_file, read_file

Container = dict[str, Callable[[], bytes]]
"""What reads each file, by its path. An href is only ever looked up here, so it cannot lead outside."""

MAX_ZIP_MEMBERS = 100_000
_UTF8_NAME_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)


def folder_container(folder: Path, files: list[Path]) -> Container:
    def read(path: Path) -> bytes:
        if path.is_symlink() and path.exists() and not path.resolve().is_relative_to(folder.resolve()):
            raise UnreadableError("It is a link that leads out of the package.")
        return read_file(path, MAX_DOCUMENT_BYTES)

    return {printable(path.relative_to(folder).as_posix()): partial(read, path) for path in files}


@contextmanager
def zip_container(path: Path) -> Iterator[Container]:
    with open_file(path) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS as error:
            raise UnreadableError("It is not a zip file, or it is damaged or cut short.") from error
        if len(archive.infolist()) > MAX_ZIP_MEMBERS:
            raise UnreadableError(f"It holds more than the limit of {MAX_ZIP_MEMBERS:,} files.")
        members = {_name_of(info): info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))}
        check_size(sum(info.file_size for name, info in members.items() if is_document(name)), MAX_DATA_BYTES)
        yield {
            name: partial(_unpack, archive, members[name])
            for name in sorted(members)
            if not any(map(is_clutter, name.split("/")))
        }


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME_FLAG:
        # macOS and Linux write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return printable(posixpath.normpath(name.replace("\\", "/").lstrip("/")))


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError("It is protected by a password.")
    check_size(info.file_size, MAX_DOCUMENT_BYTES)
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)
    except _ZIP_ERRORS as error:
        raise UnreadableError(f"It cannot be unpacked: {error}.") from error
