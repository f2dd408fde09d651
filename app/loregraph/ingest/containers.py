"""The files of a package, whether it is a folder, a zip or a tar. No member is ever written under its own name."""

import gzip
import io
import lzma
import posixpath
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.files import MAX_DATA_BYTES, MEGABYTE, check_size, document_limit, is_clutter, read_file

Container = dict[str, Callable[[], bytes]]
"""What reads each file, by its path. An href is only ever looked up here, so it cannot lead outside."""

ARCHIVE_SUFFIXES = (".zip", ".imscc", ".mbz", ".h5p", ".epub", ".tar", ".tar.gz", ".tgz")
MAX_MEMBERS = 100_000
MAX_EXPANSION = 10
MAX_UNPACKED_BYTES = 8192 * MEGABYTE
_GZIP_MARK = b"\x1f\x8b"
_UTF8_NAME_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, ValueError, OverflowError),
)


class Allowance:
    """What an archive may unpack to, together with the archives in it."""

    def __init__(self, packed_bytes: int) -> None:
        self._limit = min(max(MAX_DATA_BYTES, MAX_EXPANSION * packed_bytes), MAX_UNPACKED_BYTES)
        self._bytes = self._members = self._bytes_read = 0

    def take(self, *, size: int = 0, members: int = 0) -> None:
        check_size(self._bytes + size, self._limit)
        if self._members + members > MAX_MEMBERS:
            raise UnreadableError(f"It holds more than the limit of {MAX_MEMBERS:,} files.")
        self._bytes += size
        self._members += members

    def metered(self, read: Callable[[], bytes]) -> bytes:
        """A small package could otherwise name one large file a million times."""
        check_size(self._bytes_read, self._limit)
        data = read()
        self._bytes_read += len(data)
        return data


def folder_container(folder: Path, files: list[Path]) -> Container:
    def read(path: Path) -> bytes:
        if path.is_symlink() and path.exists() and not path.resolve().is_relative_to(folder.resolve()):
            raise UnreadableError("It is a link that leads out of the package.")
        return read_file(path, document_limit(path.name))

    return {printable(path.relative_to(folder).as_posix()): partial(read, path) for path in files}


def is_archive_name(name: str) -> bool:
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def is_archive(path: Path) -> bool:
    """By its content."""
    if not path.is_file():
        return False
    with path.open("rb") as file, suppress(*_DAMAGE):
        return _is_tar(gzip.GzipFile(fileobj=file) if _is_gzip(file) else file) or zipfile.is_zipfile(path)
    return False


@contextmanager
def archive_container(file: IO[bytes], allowance: Allowance) -> Iterator[Container]:
    with ExitStack() as stack:
        try:
            if _is_gzip(file):
                members = _tar_members(
                    _gunzip(file, stack.enter_context(tempfile.TemporaryFile()), allowance), allowance
                )
            else:
                members = (_tar_members if _is_tar(file) else _zip_members)(file, allowance)
        except _DAMAGE as error:
            raise UnreadableError("It is not a zip or tar file, or it is damaged or cut short.") from error
        files = {_inner_path(name): partial(allowance.metered, read) for name, read in members.items()}
        # ".." counts as hidden, so a name that climbs out is dropped too.
        yield {name: files[name] for name in sorted(files) if not any(map(is_clutter, name.split("/")))}


def _inner_path(name: str) -> str:
    return printable(posixpath.normpath(name.replace("\\", "/").lstrip("/")))


def _limit_for(name: str) -> int:
    return MAX_DATA_BYTES if is_archive_name(name) else document_limit(name)


def _start_of(file: IO[bytes] | gzip.GzipFile, size: int) -> bytes:
    start = file.read(size)
    file.seek(0)
    return start


def _is_gzip(file: IO[bytes]) -> bool:
    return _start_of(file, len(_GZIP_MARK)) == _GZIP_MARK


def _is_tar(file: IO[bytes] | gzip.GzipFile) -> bool:
    return _start_of(file, 262)[257:] == b"ustar"


def _gunzip(file: IO[bytes], unpacked: IO[bytes], allowance: Allowance) -> IO[bytes]:
    """Once and whole, since a gzip stream cannot be read out of order."""
    with gzip.open(file) as stream:
        while chunk := stream.read(MEGABYTE):
            allowance.take(size=len(chunk))
            unpacked.write(chunk)
    unpacked.seek(0)
    return unpacked


class _TarHeaders(io.RawIOBase):
    """For tarfile, which would read a header of any stated length into memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if not 0 <= size <= MEGABYTE:
            raise tarfile.ReadError("oversized header")
        return self._file.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)


def _tar_members(file: IO[bytes], allowance: Allowance) -> Container:
    def read(info: tarfile.TarInfo) -> bytes:
        if not info.isreg() or info.issparse():
            raise UnreadableError("It is a link or a special file, and was not followed.")
        check_size(info.size, _limit_for(info.name))
        file.seek(info.offset_data)
        return file.read(max(info.size, 0))

    with tarfile.TarFile(fileobj=_TarHeaders(file), encoding="utf-8", errors="replace") as archive:
        members = list(islice(archive, MAX_MEMBERS + 1))
    allowance.take(members=len(members))
    return {info.name: partial(read, info) for info in members if not info.isdir()}


def _zip_members(file: IO[bytes], allowance: Allowance) -> Container:
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    # A member over its own limit, such as a film, is never unpacked.
    size = sum(info.file_size for info in members if info.file_size <= _limit_for(info.filename))
    allowance.take(size=size, members=len(members))
    files = (info for info in members if not info.filename.endswith(("/", "\\")))
    return {_name_of(info): partial(_unzip, archive, info) for info in files}


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME_FLAG:
        # macOS and Linux write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableError("It is protected by a password.")
    check_size(info.file_size, _limit_for(info.filename))
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)
    except _DAMAGE as error:
        raise UnreadableError(f"It cannot be unpacked: {error}.") from error
