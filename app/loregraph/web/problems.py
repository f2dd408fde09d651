"""Turns errors into responses: problem details (RFC 9457) for programs, and a page for people."""

import json
import logging
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from loregraph.errors import LoregraphError, NotAcceptableError, NotFoundError, QueryLimitError, UsageError
from loregraph.web.context import library_of

HANDLED = (LoregraphError, HTTPException, RequestValidationError, ClientDisconnect)

_STATUSES = {NotFoundError: 404, NotAcceptableError: 406, UsageError: 400, QueryLimitError: 503}
_MOST_FAULTS_SHOWN = 5


async def respond(request: Request, error: Exception) -> Response:
    status, detail = _describe(error)
    # Where the library lies is the operator's business.
    detail = detail.replace(str(library_of(request).path), "the server’s library folder")
    headers = error.headers if isinstance(error, HTTPException) else None
    problem = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return Response(json.dumps(problem), status, headers, "application/problem+json")


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return 415, "Send JSON, with the header Content-Type: application/json."
        faults = error.errors()[:_MOST_FAULTS_SHOWN]
        return 422, " ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in faults)
    if isinstance(error, ClientDisconnect):
        return 400, "The request was cut short."
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    logging.getLogger(__name__).error(
        "A request failed: %s", error, exc_info=None if isinstance(error, LoregraphError) else error
    )
    return 500, "The server could not answer. Its log has the cause."
