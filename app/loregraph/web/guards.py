"""What holds for every request: a known host, a bounded body, security headers, and no traceback in the reply."""

import re
from asyncio import CancelledError
from collections.abc import Collection

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from loregraph.web import problems

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
LARGEST_BODY = 4 << 20

_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d*)?")
_SECURITY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        b" form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Guards:
    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, received, started = Request(scope), 0, False

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise _too_large()
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        try:
            self._check(request)
            await self._app(scope, receive_within_limit, send_with_headers)
        except (Exception, CancelledError) as error:
            if started:
                raise
            response = await problems.respond(request, error)
            await response(scope, receive, send_with_headers)

    def _check(self, request: Request) -> None:
        # A web page can point its own name at 127.0.0.1, and would then be allowed to read the library.
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if self._hosts is not None and not (host and (host[1] or host[2]) in self._hosts):
            raise HTTPException(400, "This server does not answer to that Host. Use localhost, or see `serve --host`.")
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > LARGEST_BODY:
            raise _too_large()


def _too_large() -> HTTPException:
    return HTTPException(413, f"The request is larger than {LARGEST_BODY >> 20} MiB.")
