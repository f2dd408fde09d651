"""Files that are one item each, loose or in a package."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.documents.captions import describe_captions
from loregraph.ingest.documents.notebook import describe_notebook
from loregraph.ingest.documents.office import describe_docx, describe_pptx
from loregraph.ingest.documents.opendocument import describe_opendocument
from loregraph.ingest.documents.pdf import describe_pdf
from loregraph.ingest.html import describe_html
from loregraph.ingest.links import linked_path, web_address
from loregraph.ingest.markdown import describe_markdown
from loregraph.ingest.minting import Minter
from loregraph.ingest.plain_text import describe_plain_text
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import inferred_title, with_marks
from loregraph.store.terms import SCHEMA, Term, Triple, mint, value_of

Describer = Callable[[bytes, Warn], Description]
"""Gives `schema:mentions` as the links are written."""


def _from_text(describe: Callable[[str, Warn], Description]) -> Describer:
    return lambda data, warn: describe(decode_document(data), warn)


DOCUMENT_FORMATS: dict[str, Describer] = {
    ".txt": _from_text(describe_plain_text),
    **dict.fromkeys([".md", ".markdown", ".mdx"], _from_text(describe_markdown)),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _from_text(describe_html)),
    ".pdf": describe_pdf,
    ".docx": describe_docx,
    **dict.fromkeys([".pptx", ".ppsx"], describe_pptx),
    **dict.fromkeys([".odt", ".odp"], describe_opendocument),
    ".ipynb": describe_notebook,
    **dict.fromkeys([".vtt", ".srt"], _from_text(describe_captions)),
}


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def unpacked_name(path: str) -> PurePosixPath:
    return PurePosixPath(path[:-3] if suffix_of(path) == ".gz" else path)


def is_document(path: str) -> bool:
    return suffix_of(path) in DOCUMENT_FORMATS


def named_after(path: str) -> Description:
    return inferred_title(PurePosixPath(path).stem)


def describe_document(
    data: bytes, path: str, warn: Warn, item_at: Callable[[str], Term | None] = lambda path: None
) -> Description:
    """`item_at` gives the item of a linked document, by its path. Without it, only links to the web are kept."""
    if not data or data.isspace():
        raise UnreadableError("It is empty.")
    description = DOCUMENT_FORMATS[suffix_of(path)](data, warn)
    if not description.keys() & {SCHEMA.name, SCHEMA.text, SCHEMA.description}:
        raise UnreadableError("It holds no text.")
    hrefs = dict.fromkeys(description.pop(SCHEMA.mentions, ()))
    if links := dict.fromkeys(filter(None, (_target(href.strip(), path, item_at) for href in hrefs))):
        description[SCHEMA.mentions] = list(links)
    return named_after(path) | description


def _target(href: str, origin: str, item_at: Callable[[str], Term | None]) -> str | None:
    if (path := linked_path(href, origin)) and is_document(path) and (item := item_at(printable(path))):
        return value_of(item)
    return web_address(href)


def read_document(data: bytes, path: str, minter: Minter, warn: Warn, subjects: Sequence[str] = ()) -> list[Triple]:
    # Not through the minter, which would count the id as taken.
    description = describe_document(data, path, warn, lambda linked: mint("item", minter.source, linked))
    item, triples = minter.item(path, with_marks(description))
    return triples + [triple for subject in subjects for triple in minter.about(item, subject)]
