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


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return unicodedata.normalize("NFC", line) if line.isprintable() else " ".join(printable(line).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))
