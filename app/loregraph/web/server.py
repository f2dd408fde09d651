"""Runs the application on a socket until it is told to stop."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address

import uvicorn

from loregraph.errors import LoregraphError, UsageError
from loregraph.library import Library
from loregraph.web.access import ORIGINS_VARIABLE, TOKEN_VARIABLE
from loregraph.web.app import create_app
from loregraph.web.guards import LOOPBACK_NAMES

_SECONDS_TO_FINISH = 3


def serve(library: Library, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Port 0 picks a free one. `announce` gets the URL once it answers. Returns after SIGINT or SIGTERM."""
    with _listener(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ip_address(address)
        hosts = {*LOOPBACK_NAMES, host.lower(), address} if bound.is_loopback else None
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        origins = [origin.rstrip("/") for origin in os.environ.get(ORIGINS_VARIABLE, "").replace(",", " ").split()]
        config = uvicorn.Config(
            create_app(library, hosts, token, origins),
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        name = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
        server = _AnnouncingServer(config, lambda: announce(f"http://{name}:{port}"))
        with _stopping_quietly(server):
            server.run([listener])


class _AnnouncingServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._announce()


def _listener(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UsageError(f"“{host}” is not an address to listen on. Try --host 127.0.0.1.") from None
    # IPv4 first: it is what most clients take "localhost" for.
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise LoregraphError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None
    # Connections inherit this. asyncio does not set it on such a socket, and each reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _stopping_quietly(server: uvicorn.Server) -> Iterator[None]:
    """Having shut down, uvicorn raises the signal again, for whichever handler it found in place."""
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, server.handle_exit) for number in signals}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
