"""Loregraph: from course files to a classified, queryable, browsable knowledge graph."""

from typing import TYPE_CHECKING, Any

from loregraph.errors import LoregraphError

if TYPE_CHECKING:
    from loregraph.library import Library

__all__ = ["Library", "LoregraphError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and query workers start at once.
    if name == "Library":
        from loregraph.library import Library

        return Library
    raise AttributeError(f"module 'loregraph' has no attribute {name!r}")
