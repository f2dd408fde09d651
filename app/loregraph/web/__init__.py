"""The browser and the HTTP API."""

from loregraph.web.app import create_app
from loregraph.web.server import serve

__all__ = ["create_app", "serve"]
