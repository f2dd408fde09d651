"""Writes a file whole or not at all."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from loregraph.errors import StorageError


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    special = path.exists() and not path.is_file()
    target = path if special else path.resolve()
    draft = target if special else target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        if not special:
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not special:
            draft.unlink(missing_ok=True)
