"""Files that are one item each, loose or in a package."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.html import describe_html
from loregraph.ingest.markdown import describe_markdown
from loregraph.ingest.minting import Minter
from loregraph.ingest.plain_text import describe_plain_text
from loregraph.ingest.reading import Warn
from loregraph.store.terms import SCHEMA, Triple

Describer = Callable[[bytes, Warn], Description]


def _from_text(describe: Callable[[str, Warn], Description]) -> Describer:
    return lambda data, warn: describe(decode_document(data), warn)


DOCUMENT_FORMATS: dict[str, Describer] = {
    ".txt": _from_text(describe_plain_text),
    **dict.fromkeys([".md", ".markdown", ".mdx"], _from_text(describe_markdown)),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _from_text(describe_html)),
}


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def unpacked_name(path: str) -> PurePosixPath:
    return PurePosixPath(path[:-3] if suffix_of(path) == ".gz" else path)


def is_document(path: str) -> bool:
    return suffix_of(path) in DOCUMENT_FORMATS


def named_after(path: str) -> Description:
    return {SCHEMA.name: [PurePosixPath(path).stem]}


def describe_document(data: bytes, path: str, warn: Warn) -> Description:
    description = DOCUMENT_FORMATS[suffix_of(path)](data, warn)
    if not description.keys() & {SCHEMA.name, SCHEMA.text, SCHEMA.description}:
        raise UnreadableError("It holds no text." if data.strip() else "It is empty.")
    return named_after(path) | description


def read_document(data: bytes, path: str, minter: Minter, warn: Warn, subjects: Sequence[str] = ()) -> list[Triple]:
    item, triples = minter.item(path, describe_document(data, path, warn))
    return triples + [triple for subject in subjects for triple in minter.about(item, subject)]
