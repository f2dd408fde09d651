"""Turns errors into responses: problem details (RFC 9457) for programs, and a page for people."""

import json
import logging
from asyncio import CancelledError
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Route

from loregraph.errors import LoregraphError, NotAcceptableError, NotFoundError, QueryLimitError, UsageError
from loregraph.web import annif, pages
from loregraph.web.context import shareable
from loregraph.web.rendering import render

HANDLED = (LoregraphError, HTTPException, RequestValidationError, ClientDisconnect)

_STATUSES = {NotFoundError: 404, NotAcceptableError: 406, UsageError: 400, QueryLimitError: 503}
_ROUTING_DETAILS = {404: "There is nothing at this address.", 405: "This address does not take that method."}
_PAGE_PATHS = {route.path for route in pages.router.routes if isinstance(route, Route)}
_MOST_FAULTS_SHOWN = 5


async def respond(request: Request, error: BaseException) -> Response:
    status, detail = _describe(error)
    if status == 422 and request.scope["path"].startswith(annif.PREFIX):
        status = 400  # as Annif answers
    title, detail = HTTPStatus(status).phrase, shareable(request, detail)
    if _is_for_a_person(request, status):
        response: Response = render(request, "error.html", title=title, detail=detail, status=status)
    else:
        problem = {"type": "about:blank", "title": title, "status": status, "detail": detail}
        response = Response(json.dumps(problem), media_type="application/problem+json")
    response.status_code = status
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _is_for_a_person(request: Request, status: int) -> bool:
    path = request.scope["path"]
    is_api = path.startswith(("/api/", annif.PREFIX))
    is_lost_browser = status == 404 and not is_api and "text/html" in request.headers.get("accept", "")
    return path in _PAGE_PATHS or is_lost_browser


def _describe(error: BaseException) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, _ROUTING_DETAILS.get(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return 415, "Send JSON, with the header Content-Type: application/json."
        faults = error.errors()[:_MOST_FAULTS_SHOWN]
        return 422, " ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in faults)
    if isinstance(error, ClientDisconnect):
        return 400, "The request was cut short."
    if isinstance(error, CancelledError):
        return 503, "The server is stopping."
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    logging.getLogger(__name__).error(
        "A request failed: %s", error, exc_info=None if isinstance(error, LoregraphError) else error
    )
    return 500, "The server could not answer. Its log has the cause."
