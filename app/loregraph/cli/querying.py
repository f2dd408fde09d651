"""Commands that ask the graph and the reasoner."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import (
    LibraryOption,
    app,
    choose,
    one_line,
    opened,
    print_table,
    text_or_file,
)
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results.proofs import Step

_WORDS_SHOWN = 4


@app.command()
def query(
    context: typer.Context,
    sparql: Annotated[str | None, typer.Argument(help="A query, its file, its name, or - for standard input.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="For a named query.")] = None,
    format: Annotated[str, typer.Option(help="table, json, csv, tsv, xml, ttl or nt.")] = "table",
    reasoning: Annotated[
        str, typer.Option(help="stored: the kept inferences. live: worked out for this query. none: no inferences.")
    ] = "stored",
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
        answer = lore.query(
            text, parameters, format=readable if format == "table" else format, reasoning=reasoning.lower()
        )
    if format != "table" or answer.media_type != readable[0]:
        sys.stdout.buffer.write(answer.content + b"\n" * (not answer.content.endswith(b"\n")))
    elif "boolean" in (result := json.loads(answer.content)):
        print("yes" if result["boolean"] else "no")
    else:
        names = result["head"]["vars"]
        print_table([names, *([str(row.get(name, "")) for name in names] for row in answer.rows())])


@app.command()
def explain(
    context: typer.Context,
    item: Annotated[str, typer.Argument(help="Its id or IRI.")],
    label: Annotated[str, typer.Argument(help="Its name or IRI.")],
    format: Annotated[str, typer.Option(help="text or json.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Prove that an item has a label, or show why it has not."""
    from loregraph.results import to_json

    format = choose(format, "text", "json")
    with opened(context, library) as lore:
        explanation = lore.explain(item, label)
    if format == "json":
        print(to_json(explanation))
    else:
        print(one_line(explanation.summary), *_drawn(explanation.steps, ""), sep="\n")


def _drawn(steps: list["Step"], margin: str) -> Iterator[str]:
    for at, step in enumerate(steps, 1):
        branch, below = ("└─ ", "   ") if at == len(steps) else ("├─ ", "│  ")
        yield f"{margin}{branch}{'✓' if step.holds else '✗'} {one_line(step.statement)}"
        words = list(dict.fromkeys(f"“{match.text}”" for match in step.matches))[:_WORDS_SHOWN]
        for line in filter(None, (step.reason, step.swrl, f"in the words {', '.join(words)}" if words else "")):
            yield f"{margin}{below}{'│' if step.steps else ' '} {one_line(line)}"
        yield from _drawn(step.steps, margin + below)
