"""The query operation of the SPARQL 1.1 Protocol."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import anyio
from fastapi import APIRouter, HTTPException, Request, Response

from loregraph.errors import NotFoundError, QueryLimitError, UsageError
from loregraph.web.context import FORM, form_fields, library_of, media_type_of, utf8
from loregraph.web.negotiation import acceptable

_MOST_QUERIES = 32
_QUERY, _UPDATE = "application/sparql-query", "application/sparql-update"
_OFFERED = {
    "application/sparql-results+json": ["application/json"],
    "application/sparql-results+xml": ["application/xml", "text/xml"],
    "text/csv": [],
    "text/tab-separated-values": [],
    "text/turtle": ["application/turtle", "application/x-turtle", "text/n3"],
    "application/n-triples": [],
    "application/rdf+xml": ["application/xml", "text/xml"],
    "application/ld+json": ["application/json"],
}

Value = TypeVar("Value")

router = APIRouter()


class QueryThreads:
    """Queries run, or wait for a worker, in threads of their own, so that pages never wait behind them."""

    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(_MOST_QUERIES)
        # The limiter's own count lags behind a burst of requests.
        self._admitted = 0

    async def run(self, ask: Callable[[], Value]) -> Value:
        if self._admitted >= _MOST_QUERIES:
            raise QueryLimitError("Too many queries are running. Try again shortly.")
        self._admitted += 1
        try:
            return await anyio.to_thread.run_sync(ask, abandon_on_cancel=True, limiter=self._limiter)
        finally:
            self._admitted -= 1


@router.get("/sparql", response_class=Response)
@router.post("/sparql", response_class=Response)
async def sparql(request: Request) -> Response:
    """Answers `query`, over `default-graph-uri` and `named-graph-uri` if given, in the format that Accept asks for.

    `reasoning` is stored, live or none.
    """
    parameters = await _parameters(request)
    if "update" in parameters:
        raise HTTPException(403, "Updates are not taken over HTTP. Run `loregraph update` where the library is.")
    if len(queries := parameters.get("query", [])) != 1 or not queries[0].strip():
        raise UsageError("Give exactly one `query`, as in /sparql?query=ASK%7B%7D.")
    library = library_of(request)
    ask = partial(
        library.query,
        queries[0],
        format=acceptable(",".join(request.headers.getlist("accept")), _OFFERED),
        default_graphs=[graph for graph in parameters.get("default-graph-uri", []) if graph],
        named_graphs=[graph for graph in parameters.get("named-graph-uri", []) if graph],
        reasoning=parameters.get("reasoning", [""])[-1] or "stored",
    )
    threads: QueryThreads = request.app.state.query_threads
    try:
        answer = await threads.run(ask)
    except NotFoundError as error:
        # Text that is neither SPARQL nor a query's name is malformed, which the protocol answers with 400.
        raise UsageError(str(error)) from None
    return Response(answer.content, media_type=answer.media_type, headers={"Vary": "Accept"})


async def _parameters(request: Request) -> dict[str, list[str]]:
    parameters = form_fields(request.scope["query_string"])
    if request.method == "POST":
        for name, values in _posted(media_type_of(request), await request.body()).items():
            parameters.setdefault(name, []).extend(values)
    return parameters


def _posted(media_type: str, body: bytes) -> dict[str, list[str]]:
    if media_type == FORM:
        return form_fields(body)
    if media_type in (_QUERY, _UPDATE):
        return {"query" if media_type == _QUERY else "update": [utf8(body)]}
    raise HTTPException(415, f"Post a query as {_QUERY} or {FORM}.")
