"""Classifies an uploaded file."""

import gzip
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from fastapi import HTTPException

from loregraph.errors import UsageError
from loregraph.library import ClassifyOptions, Library

LARGEST_UNPACKED = 32 << 20

_EXTENSION = re.compile(r"\.[a-z0-9]{1,10}(?:\.gz)?\Z")
_STEM = "_"
"""A document with no title is named after its file, so this must be no word."""


def classify_upload(library: Library, name: str, data: bytes, **options: Unpack[ClassifyOptions]) -> dict[str, object]:
    """Of the sender's `name`, only an extension of letters and digits reaches the file system."""
    extension = _EXTENSION.search(name.lower())
    if extension is None:
        raise UsageError("The file's name needs an extension that says its format, such as .txt or .jsonl.")
    with TemporaryDirectory(prefix="loregraph-upload-") as folder:
        file = Path(folder, _STEM + extension[0])
        file.write_bytes(data)
        if _unpacked_size(file) > LARGEST_UNPACKED:
            raise HTTPException(413, f"Unpacked, the file is larger than {LARGEST_UNPACKED >> 20} MiB.")
        found = library.classify(file, **options)
    if found.refused:
        raise UsageError(f"The file was refused. {found.refused[0].cause}")
    warnings = {"warnings": [problem.cause for problem in found.warnings]} if found.warnings else {}
    if [item.id for item in found.items] == [file.name]:
        return {"labels": found.items[0].labels, **warnings}
    for item in found.items:
        if item.id.startswith(f"{file.name}/"):
            item.id = name + item.id.removeprefix(file.name)
    return {"items": found.items, **warnings}


def _unpacked_size(file: Path) -> int:
    """0 for a damaged file, whose reader will name the cause."""
    with suppress(OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile):
        if file.suffix == ".gz":
            with gzip.open(file) as stream:
                return stream.seek(LARGEST_UNPACKED + 1)
        with zipfile.ZipFile(file) as archive:
            return sum(member.file_size for member in archive.infolist())
    return 0
