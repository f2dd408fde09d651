"""The command that checks a library against SHACL shapes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, choose, counted, one_line, opened, warn

if TYPE_CHECKING:
    from loregraph.results.validation import Validation

_EXAMPLES = 3


@app.command()
def validate(
    context: typer.Context,
    shapes: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own SHACL shapes.", readable=False)] = None,
    format: Annotated[str, typer.Option(help="text, json, or ttl for the standard SHACL report.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Report missing and faulty metadata. Exits with 1 if there is a violation."""
    from loregraph.results import to_json

    format = choose(format, "text", "json", "ttl")
    with opened(context, library) as lore:
        found = lore.validate(shapes)
    if format == "ttl":
        sys.stdout.buffer.write(found.as_turtle())
    elif format == "json":
        print(to_json(found))
    else:
        _print_problems(found)
    for note in found.notes:
        warn(f"Note: {note}")
    if found.violations:
        raise typer.Exit(1)


def _print_problems(found: "Validation") -> None:
    totals: dict[str, int] = {}
    for problem in found.problems:
        totals[problem.severity] = totals.get(problem.severity, 0) + problem.count
        print(one_line(f"{problem.severity.capitalize()} ({problem.count:,}): {problem.message}"))
        for case in problem.cases[:_EXAMPLES]:
            # An inferred value's case holds the property, which the message has named already.
            is_telling = case.value not in (None, case.iri) and not (problem.path or "").endswith("#inferred")
            print("   ", one_line(f"{case.id}: {case.value!s:.80}" if is_telling else case.id))
        if len(problem.cases) > _EXAMPLES:
            print(f"    and {len(problem.cases) - _EXAMPLES:,} more")
    summary = ", ".join(counted(count, severity) for severity, count in totals.items())
    print(f"\n{one_line(summary)}. `--format json` lists every case." if totals else "No problems were found.")
