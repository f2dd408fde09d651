"""Puts the application together."""

import logging
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

import anyio
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from loregraph.errors import LoregraphError
from loregraph.library import Library
from loregraph.web import annif, api, pages, problems, sparql
from loregraph.web.access import CrossOrigin
from loregraph.web.guards import LOOPBACK_NAMES, Guards


def create_app(
    library: Library,
    hosts: Collection[str] | None = LOOPBACK_NAMES,
    token: str | None = None,
    origins: Collection[str] = (),
) -> FastAPI:
    """An ASGI application. It answers to the names in `hosts`, or to any if that is None.

    Without a `token` it only reads. Pages from `origins` may call Annif's API.
    """
    app = FastAPI(
        title="Loregraph",
        version=version("loregraph"),
        # Both of FastAPI's documentation pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys(problems.HANDLED, problems.respond),
    )
    app.state.library = library
    app.state.token = token
    app.state.query_threads = sparql.QueryThreads()
    app.add_middleware(Guards, hosts=hosts)
    if origins:
        app.add_middleware(CrossOrigin, prefix=f"{annif.PREFIX}/", origins=origins)
    for router in (api.router, annif.router, sparql.router, pages.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("loregraph.web", "static")]))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with anyio.create_task_group() as background:
        background.start_soon(_warm, app.state.library)
        yield
        background.cancel_scope.cancel()
        app.state.library.close()


async def _warm(library: Library) -> None:
    """Opens what the first requests would wait for. What cannot be opened, those requests will report."""
    try:
        for step in (lambda: library.classify_text("A first text."), library.taxonomy, lambda: library.query("ASK {}")):
            with suppress(LoregraphError):
                await anyio.to_thread.run_sync(step)
    except Exception:
        logging.getLogger(__name__).exception("The library could not be opened ahead of requests.")
