"""Makes strings fit to be literals."""

import re
import unicodedata

# What XML forbids, so that every library can be exported as RDF/XML; stray byte order marks;
# and the colour codes of pasted terminal output.
_FORBIDDEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def printable(text: str) -> str:
    if not text.isprintable():
        text = _FORBIDDEN.sub(lambda found: " " if found[0].isspace() else "", text)
    return unicodedata.normalize("NFC", text)


def verbatim(text: str) -> str:
    """With every character at the offset that it had, so that evidence can point into the sender's own string."""
    return _FORBIDDEN.sub(lambda found: " " * len(found[0]), text).rstrip()


def one_line(text: str) -> str:
    if "  " not in text and text.isprintable():  # most are, and splitting an abstract into words is slow
        return unicodedata.normalize("NFC", text.strip())
    line = " ".join(text.split())
    return unicodedata.normalize("NFC", line) if line.isprintable() else " ".join(printable(line).split())


def as_written(text: str) -> str:
    """On one line, with accents composed or not as they were."""
    return " ".join((text if text.isprintable() else verbatim(text)).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))
