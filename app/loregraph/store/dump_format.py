"""The lines that make an N-Quads export restorable. Each is a quad whose object is JSON.

The first gives the format. One stands before each graph, with its record, its model and the lengths of its segments.
Then come the retractions, and last a checksum of everything before it.
"""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256

from loregraph.store.terms import LG, literal, mint

GRAPH = mint("graph", "restore")
_OPENING = f"{GRAPH} {LG.restoreData} ".encode()


def line(**data: object) -> bytes:
    return _OPENING + f"{literal(json.dumps(data))} {GRAPH} .\n".encode()


def with_checksum(pieces: Iterable[bytes]) -> Iterator[bytes]:
    checksum = sha256()
    for piece in pieces:
        checksum.update(piece)
        yield piece
    yield line(sha256=checksum.hexdigest())


def is_dump(data: bytes) -> bool:
    """Also if it has been cut short or changed."""
    return f" {GRAPH} .".encode() in data or data.startswith(_OPENING)


def is_whole(data: bytes) -> bool:
    last = data.rfind(b"\n" + _OPENING) + 1
    return data[last:].rstrip() == line(sha256=sha256(memoryview(data)[:last]).hexdigest()).rstrip()
