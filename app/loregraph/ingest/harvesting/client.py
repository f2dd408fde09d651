"""Makes one OAI-PMH request, patiently and within limits."""

import re
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep

import httpx

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line, printable
from loregraph.ingest.decoding import Element, parse_xml
from loregraph.ingest.files import MEGABYTE, check_size
from loregraph.ingest.harvesting.address import Address
from loregraph.ingest.records.xml_fields import children, name_of, text_of
from loregraph.progress import Progress

MAX_RESPONSE_BYTES = 128 * MEGABYTE
MAX_RESPONSE_SECONDS = 600
MAX_SILENCE_SECONDS = 120.0
MAX_WAIT_SECONDS = 600
MAX_REDIRECTS = 5
PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)
"""Before each further try, unless the server says how long."""

_TRANSIENT_STATUSES = {408, 425, 429, 500, 502, 503, 504}
_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']((?:ISO-8859|windows)-\d+)["']""", re.IGNORECASE)
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,10}));")
_SURROGATES = range(0xD800, 0xE000)


class ProtocolError(UnreadableError):
    """The repository answered with an OAI-PMH error."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"It answers {code}{': ' if message else ''}{message.rstrip('.')}.")
        self.code = code


class StatusError(UnreadableError):
    """The repository refused the request over HTTP."""

    def __init__(self, status: int) -> None:
        hint = " Give the login as https://USER:PASSWORD@HOST/…" if status == httpx.codes.UNAUTHORIZED else ""
        super().__init__(f"It answers HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip() + f".{hint}")
        self.status = status


class _Transient(Exception):
    def __init__(self, cause: UnreadableError, wait: float | None = None) -> None:
        self.cause, self.wait = cause, wait


class Client:
    def __init__(self, address: Address, progress: Progress) -> None:
        self._address, self._progress = address, progress
        self._http = httpx.Client(auth=address.login, timeout=MAX_SILENCE_SECONDS, headers={"User-Agent": "Loregraph"})

    def close(self) -> None:
        self._http.close()

    def ask(self, verb: str, arguments: dict[str, str] | None = None) -> Element:
        """The verb's element of the response. Raises UnreadableError."""
        url = self._address.url.copy_with(params=[*self._address.query, ("verb", verb), *(arguments or {}).items()])
        # A wrong address is the likeliest cause of a first failure, and should not take half a minute to learn.
        pauses = list(PAUSES[:2] if verb == "Identify" else PAUSES)
        while True:
            try:
                return self._answer(verb, self._download(url))
            except _Transient as failure:
                if not pauses:
                    raise failure.cause from None
                usual = pauses.pop(0)
                pause = usual if failure.wait is None else max(failure.wait, PAUSES[0])
                if pause > MAX_WAIT_SECONDS:
                    raise UnreadableError(f"It asks to be left alone for {pause / 60:,.0f} minutes.") from None
                self._progress("retrying", 0, 0)
                sleep(pause)
                self._progress("retrying", 1, 1)

    def _download(self, url: httpx.URL) -> bytes:
        try:
            for _ in range(MAX_REDIRECTS + 1):
                with closing(self._http.send(self._http.build_request("GET", url), stream=True)) as response:
                    if not response.next_request:
                        return _body(response)
                    url = _redirected(url, response.next_request.url)
        except httpx.TimeoutException:
            raise _Transient(UnreadableError("It did not answer in time.")) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = self._address.without_secrets(str(error)).rstrip(".")
            raise _Transient(UnreadableError(f"The connection failed: {cause}.")) from None
        raise UnreadableError(f"It redirects more than {MAX_REDIRECTS} times.")

    def _answer(self, verb: str, body: bytes) -> Element:
        not_oai = UnreadableError(
            "Its answer is not OAI-PMH. Give the repository's base URL, which often ends in /oai."
        )
        try:
            root = parse_xml(_legal_xml(body))
        except UnreadableError as error:
            if verb == "Identify" and b"OAI-PMH>" not in body:
                raise not_oai from None
            raise _Transient(UnreadableError(f"Its answer is broken. {error}")) from None
        if name_of(root) != "oai-pmh":
            raise not_oai if verb == "Identify" else _Transient(UnreadableError("Its answer is not OAI-PMH."))
        for stated in children(root, "error"):
            message = self._address.without_secrets(one_line(text_of(stated)))
            raise ProtocolError(stated.get("code", "an error")[:50], message[:200])
        for answer in children(root, verb.lower()):
            return answer
        raise _Transient(UnreadableError(f"Its answer has no {verb}."))


def _redirected(old: httpx.URL, new: httpx.URL) -> httpx.URL:
    """A repository may not send the harvester, or its credentials, to another server."""
    is_secured = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    if new.host != old.host or not (is_secured or (new.scheme, new.port) == (old.scheme, old.port)):
        shown = new.copy_with(userinfo=b"", query=None, fragment=None)
        raise UnreadableError(f"It redirects to another server. If you trust that, harvest {shown} instead.")
    return new


def _body(response: httpx.Response) -> bytes:
    if response.status_code in _TRANSIENT_STATUSES:
        raise _Transient(StatusError(response.status_code), _retry_after(response.headers))
    # Some servers give the protocol's errors, noRecordsMatch among them, a status of their own.
    if not response.is_success and "xml" not in response.headers.get("Content-Type", ""):
        raise StatusError(response.status_code)
    body, deadline = bytearray(), monotonic() + MAX_RESPONSE_SECONDS
    for piece in response.iter_bytes():
        check_size(len(body) + len(piece), MAX_RESPONSE_BYTES)
        if monotonic() > deadline:
            raise UnreadableError(f"One answer took more than the limit of {MAX_RESPONSE_SECONDS} seconds.")
        body += piece
    if not response.is_success and b"OAI-PMH>" not in body:
        raise StatusError(response.status_code)
    return bytes(body)


def _retry_after(headers: httpx.Headers) -> float | None:
    stated = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", stated):
        return float(stated)
    then, now = _http_date(stated), _http_date(headers.get("Date", "")) or datetime.now(UTC)
    return (then - now).total_seconds() if then else None


def _http_date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _legal_xml(body: bytes) -> bytes:
    """Servers pass on whatever was pasted into a record, and one such character would cost the rest of the list."""
    declared = _ENCODING.match(body)
    try:
        text = body.decode(declared[1].decode() if declared else "utf-8-sig", "replace")
    except LookupError as error:
        raise UnreadableError(f"It has an {error}.") from None
    opening = _DECLARATION.match(text)
    return printable(_REFERENCE.sub(_legal_reference, text[opening.end() if opening else 0 :])).encode()


def _legal_reference(found: re.Match[str]) -> str:
    code = int(found[1], 16) if found[1] else int(found[2])
    if code > 0x10FFFF or code in _SURROGATES:
        return ""
    return found[0] if (kept := printable(chr(code))).strip() or kept == chr(code) else kept
