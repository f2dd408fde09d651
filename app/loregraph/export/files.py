"""Writes a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

from loregraph.errors import StorageError


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    try:
        # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if path == Path("/dev/stdout") or (path.exists() and not path.is_file()):
            with path.open("ab") as file:
                file.writelines(pieces)
        else:
            _replace(path.resolve(), pieces)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
