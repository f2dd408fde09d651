"""Reads a PDF's lines and metadata with PDFium."""

import ctypes
import math
import re
import threading
from contextlib import closing
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.documents.page_layout import Line, largest_type, running_text
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.titles import opening_title, titled_text, with_embedded

MAX_PAGES = 10_000

_PDFIUM = threading.Lock()  # no two of its calls may overlap, even on different documents
# PDFium puts U+FFFE in place of a hyphen and the line end after it.
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_RESPELLED = str.maketrans(
    {"\ufffe": "-", "\xad": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    # Symbol fonts keep their bullets in the private use area.
    | dict.fromkeys("\uf0a7\uf0b7\uf0d8\uf0fc\uf076", "•")
)


def describe_pdf(data: bytes, warn: Warn) -> Description:
    with _PDFIUM:
        pages, fields = _read(data, warn)
    text = running_text(pages)
    if not any(map(str.isalnum, text)):
        raise UnreadableError("It holds no text: it may be a scan. Run it through OCR, and add it again.")
    if 2 * (blank := sum(not page for page in pages)) >= len(pages):
        warn(f"{blank} of its {len(pages)} pages hold no text: they may be scans.")
    title = largest_type(pages) or opening_title(text)
    return with_embedded(titled_text(title, text), crosswalk("pdf-info").describe(fields.get, warn))


def _read(data: bytes, warn: Warn) -> tuple[list[list[Line]], dict[str, str]]:
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("It is encrypted. Save it again without a password.") from error
        raise UnreadableError("It is not a PDF, or it is damaged or cut short.") from error
    # Everything is closed here, since the garbage collector would do so without the lock.
    with closing(document):
        if len(document) > MAX_PAGES:
            raise UnreadableError(f"It has more than the limit of {MAX_PAGES:,} pages.")
        pages, damaged = [], []
        for index in range(len(document)):
            try:
                with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                    pages.append(_lines(pdfium.raw, text_page.raw, page.get_bbox()))
            except pdfium.PdfiumError:
                damaged.append(str(index + 1))
        if not pages:
            raise UnreadableError("It is damaged: none of its pages can be read.")
        if damaged:
            warn(f"Damaged pages were left out: {some_of(damaged)}.")
        return pages, {key.lower(): _field(pdfium.raw, document.raw, key) for key in document.METADATA_KEYS}


def _field(api: Any, document: Any, key: str) -> str:
    buffer = ctypes.create_string_buffer(api.FPDF_GetMetaText(document, key.encode(), None, 0))
    api.FPDF_GetMetaText(document, key.encode(), buffer, len(buffer))
    value = buffer.raw[:-2].decode("utf-16-le", "ignore")
    if key.endswith("Date"):
        return "-".join(date.groups()) if (date := _DATE.match(value)) else ""
    return value


def _lines(api: Any, page: Any, box: tuple[float, float, float, float]) -> list[Line]:
    count = max(api.FPDFText_CountChars(page), 0)
    units = (ctypes.c_ushort * (2 * count + 1))()
    written = api.FPDFText_GetText(page, 0, count, units)
    # One character for each UTF-16 unit, so that offsets are PDFium's.
    text = "".join(map(chr, units[: max(written - 1, 0)]))
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), api.FS_MATRIX()
    lines = []
    for found in _LINE.finditer(text):
        spelled = found[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
        if not (words := one_line(spelled.translate(_RESPELLED))):
            continue
        offsets = found.start(), (found.start() + found.end()) // 2, found.end() - 1
        first, middle, last = (api.FPDFText_GetCharIndexFromTextIndex(page, offset) for offset in offsets)
        # The spaces that PDFium adds have no size, and a bullet or a footnote's mark has its own.
        sizes = []
        for index in (middle - (text[offsets[1]] == " "), last, first):
            api.FPDFText_GetMatrix(page, index, matrix)
            sizes.append(abs(api.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d))
        # Measured along the writing, so that a page on its side reads the same.
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        api.FPDFText_GetCharOrigin(page, last, x, y)
        end = x.value * cos + y.value * sin
        api.FPDFText_GetCharOrigin(page, first, x, y)
        start, baseline = x.value * cos + y.value * sin, y.value * cos - x.value * sin
        bottom, top = sorted((box[1] * cos - box[0] * sin, box[3] * cos - box[2] * sin))
        height = (baseline - bottom) / (top - bottom or 1)
        size = round(sorted(sizes)[1], 1)
        lines.append(Line(words, min(start, end), max(start, end), baseline, size if size > 0 else 1, height))
    return lines
