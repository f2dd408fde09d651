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
from loregraph.ingest.links import linked_path, web_iri
from loregraph.ingest.markdown import describe_markdown
from loregraph.ingest.minting import Minter
from loregraph.ingest.plain_text import describe_plain_text
from loregraph.ingest.reading import Warn
from loregraph.ingest.titles import inferred_title, with_marks
from loregraph.store.terms import SCHEMA, Term, Triple, mint

Describer = Callable[[bytes, Warn], Description]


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
    return with_marks(inferred_title(PurePosixPath(path).stem))


def describe_document(data: bytes, path: str, warn: Warn) -> Description:
    """Relative links in `schema:mentions` are as they are written, for the caller to resolve."""
    if not data or data.isspace():
        raise UnreadableError("It is empty.")
    description = DOCUMENT_FORMATS[suffix_of(path)](data, warn)
    if not description.keys() & {SCHEMA.name, SCHEMA.text, SCHEMA.description}:
        raise UnreadableError("It holds no text.")
    return with_marks(inferred_title(PurePosixPath(path).stem) | description)


def read_document(data: bytes, path: str, minter: Minter, warn: Warn, subjects: Sequence[str] = ()) -> list[Triple]:
    description = describe_document(data, path, warn)
    links = (_target(href, path, minter.source) for href in description.pop(SCHEMA.mentions, ()))
    item, triples = minter.item(path, description)
    triples += [(item, SCHEMA.mentions, link) for link in links if link]
    return triples + [triple for subject in subjects for triple in minter.about(item, subject)]


def _target(href: str, origin: str, source: str) -> Term | None:
    if (path := linked_path(href, origin)) and is_document(path):
        # Not through the minter, which would count the id as taken.
        return mint("item", source, printable(path))
    return web_iri(href)
