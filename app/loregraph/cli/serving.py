"""Commands that start the server."""

from pathlib import Path
from typing import Annotated

import typer

from loregraph.cli.changing import present_build
from loregraph.cli.common import LibraryOption, app, opened, warn
from loregraph.errors import UsageError
from loregraph.knowledge import knowledge_path

_EXAMPLE = "example"

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]


@app.command()
def serve(context: typer.Context, host: Host = "127.0.0.1", port: Port = 8000, library: LibraryOption = None) -> None:
    """Serve the browser, SPARQL and the classification API."""
    _serve(context, library, host, port)


@app.command()
def demo(
    context: typer.Context,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    library: LibraryOption = None,
) -> None:
    """Build the bundled example, or reuse it, and serve it."""
    example = knowledge_path("examples/repository")
    with opened(context, library) as lore:
        names = [source.name for source in lore.status().sources]
        if names and _EXAMPLE not in names:
            raise UsageError(f"{lore.path} holds your own sources. Give the demo a folder: --library demo-library")
        report = lore.build() if names else lore.build(example, name=_EXAMPLE)
    present_build(lore, report)
    _serve(context, library, host, port)


def _serve(context: typer.Context, folder: Path | None, host: str, port: int) -> None:
    from loregraph.library import Library
    from loregraph.web import serve

    library = Library(folder or context.obj)
    serve(library, host, port, lambda address: warn(f"Serving {library.path} at {address} (Ctrl+C stops it)"))
