"""Commands that ask the graph and the reasoner."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import (
    LibraryOption,
    app,
    choose,
    opened,
    print_table,
    text_or_file,
)
from loregraph.errors import UsageError

if TYPE_CHECKING:
    pass


@app.command()
def query(
    context: typer.Context,
    sparql: Annotated[str | None, typer.Argument(help="A query, its file, its name, or - for standard input.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="For a named query.")] = None,
    format: Annotated[str, typer.Option(help="table, json, csv, tsv, xml, ttl or nt.")] = "table",
    library: LibraryOption = None,
) -> None:
    """Answer a SPARQL query, or list the named ones."""
    from loregraph.library import QUERY_FORMATS

    format = choose(format, "table", *QUERY_FORMATS)
    if any("=" not in pair for pair in param or []):
        raise UsageError("Write each parameter as --param NAME=VALUE.")
    with opened(context, library) as lore:
        if sparql is None:
            print_table([[q.name, q.description, ", ".join(q.parameters)] for q in lore.queries().values()])
            return
        text = sparql if sparql in lore.queries() else text_or_file(sparql)
        readable = (QUERY_FORMATS["json"][0], *QUERY_FORMATS["ttl"])
        parameters = {name: value for name, _, value in (pair.partition("=") for pair in param or [])}
        answer = lore.query(text, parameters, format=readable if format == "table" else format)
    if format != "table" or answer.media_type != readable[0]:
        sys.stdout.buffer.write(answer.content + b"\n" * (not answer.content.endswith(b"\n")))
    elif "boolean" in (result := json.loads(answer.content)):
        print("yes" if result["boolean"] else "no")
    else:
        names = result["head"]["vars"]
        print_table([names, *([str(row.get(name, "")) for name in names] for row in answer.rows())])
