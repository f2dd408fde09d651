"""Decodes one mail message: its headers, its body and the names of its attachments."""

import re
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.discussions.own_words import text_of_html

# Mail programs name the standard, and write its vendor's extension.
_SUPERSETS = {
    **dict.fromkeys(["ks_c_5601-1987", "euc-kr"], "cp949"),
    **dict.fromkeys(["shift_jis", "shift-jis", "x-sjis", "windows-31j"], "cp932"),
    **dict.fromkeys(["gb2312", "gbk"], "gb18030"),
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-8859-1": "cp1252",
    "us-ascii": "utf-8",
}
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
_SIGNATURE_TYPES = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_SCRUBBED = re.compile(r"^An? .{0,60} was scrubbed\.\.\.\nName: (?!not available)(.+)", re.MULTILINE)


class _RawHeaders(Compat32):
    """The default policy parses every header, at several times the cost, and this one's parent loses 8-bit text."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


class Mail:
    def __init__(self, data: bytes) -> None:
        self._message = message_from_bytes(data, policy=_RawHeaders())
        self.attachments: list[str] = []
        self.body = self._text_of(self._message)
        self.attachments += map(one_line, _SCRUBBED.findall(self.body))

    def raw(self, name: str) -> str:
        """A header on one line, with its encoded words as they are."""
        return self._from_bytes(self._message.get(name, ""))

    def header(self, name: str) -> str:
        return decoded_words(self.raw(name))

    def _from_bytes(self, value: str) -> str:
        if not value.isascii() or "\x1b" in value:
            charset = next(filter(None, self._message.get_charsets()), None)
            data = value.encode("utf-8", "surrogateescape")
            value = _decode(data, charset) if value.isascii() else _decode(data, "utf-8", charset)
        return one_line(value)

    def _text_of(self, part: Message) -> str:
        kind, name = part.get_content_type(), part.get_filename()
        if kind in _SIGNATURE_TYPES:
            return ""
        if kind.startswith("multipart/") and part.is_multipart():
            children = [child for child in part.get_payload() if isinstance(child, Message)]
            if kind == "multipart/alternative":
                children.sort(key=lambda child: child.get_content_type() != "text/plain")
                # The other alternatives may hold the attachments.
                texts = [self._text_of(c) for c in children if c is children[0] or c.is_multipart()]
                return next(filter(str.strip, texts), "") or "".join(map(self._text_of, children[1:2]))
            return "\n\n".join(filter(None, map(self._text_of, children)))
        # A multipart whose boundary never comes is plain text.
        is_text = kind in ("text/plain", "text/html", "text") or kind.startswith("multipart/")
        if not is_text or part.get_content_disposition() == "attachment" or (name and part is not self._message):
            self.attachments += [decoded_words(self._from_bytes(name))] if name else []
            return ""
        payload = part.get_payload(decode=True)
        text = _decode(payload if isinstance(payload, bytes) else b"", part.get_content_charset())
        text = text.replace("\r\n", "\n")
        if kind == "text/html":
            return text_of_html(text)
        if str(part.get_param("format")).lower() == "flowed":
            return _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        return text


def decoded_words(header: str) -> str:
    """RFC 2047. Neighbouring words are decoded together, since a character may be split between them."""

    def decoded(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except HeaderParseError:
            return words[0]
        return "".join(
            piece if isinstance(piece, str) else _decode(piece, (charset or "").partition("*")[0])
            for piece, charset in pieces
        )

    return one_line(_ENCODED_WORDS.sub(decoded, header))


def _decode(data: bytes, *charsets: str | None) -> str:
    """One message in a wrong charset must not cost the whole mailbox."""
    for charset in charsets:
        with suppress(LookupError, ValueError):
            return data.decode(_SUPERSETS.get(charset or "us-ascii", charset or ""))
    try:
        return decode_document(data)
    except UnreadableError:
        return data.decode("utf-8", "replace")


def _unflowed(text: str, drops_space: bool) -> str:
    """RFC 3676: a line that ends in a space runs on, within its depth of quoting."""
    pieces, open_depth = [], -1
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and drops_space else content)
        open_depth = depth if flows else -1
    return "".join(pieces)[1:]
