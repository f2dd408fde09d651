"""Who may write, and which other sites' pages may call Annif's API."""

from collections.abc import Collection
from hmac import compare_digest

from fastapi import HTTPException, Request
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN_VARIABLE, ORIGINS_VARIABLE = "LOREGRAPH_TOKEN", "LOREGRAPH_CORS_ORIGINS"


def require_token(request: Request) -> None:
    token: str | None = request.app.state.token
    if not token:
        raise HTTPException(403, f"This server only reads. To allow writes, start it with ${TOKEN_VARIABLE} set.")
    kind, _, offered = request.headers.get("authorization", "").partition(" ")
    # Starlette reads a header's bytes as Latin-1.
    if kind.lower() != "bearer" or not compare_digest(offered.strip().encode("latin-1"), token.encode()):
        raise HTTPException(403, "A write needs the server's token, in the header Authorization: Bearer TOKEN.")


class CrossOrigin:
    """CORS for the addresses under one prefix, and no others."""

    def __init__(self, app: ASGIApp, prefix: str, origins: Collection[str]) -> None:
        self._closed, self._prefix = app, prefix
        self._open = CORSMiddleware(app, list(origins), ["GET", "POST"], ["Authorization"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._open if scope.get("path", "").startswith(self._prefix) else self._closed)(scope, receive, send)
