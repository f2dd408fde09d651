"""Commands that write a library out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import (
    LibraryOption,
    app,
    counted,
    opened,
    print_table,
)
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.library import ExportOptions

_EXPORT_SUFFIXES = {f".{name}": name for name in ("jsonl", "csv", "jsonld", "nq", "ttl", "owl")} | {".xml": "dc"}
_FORMATS = "jsonl, csv, dc, jsonld, nq, ttl, skos or owl"

Branch = Annotated[
    str | None, typer.Option(metavar="LABEL", help="In OWL: only this label, those below it and the path above.")
]
Sample = Annotated[int | None, typer.Option(metavar="N", help="In OWL: only N items, and the rules that they meet.")]


@app.command()
def export(
    context: typer.Context,
    format: Annotated[str | None, typer.Option(help=f"{_FORMATS}. [default: by --output]")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: standard output]")] = None,
    private: Annotated[bool, typer.Option("--private", help="With nq: include the private graphs.")] = False,
    inferences: Annotated[bool, typer.Option(help="With owl: state what the rules conclude.")] = True,
    branch: Branch = None,
    sample: Sample = None,
    library: LibraryOption = None,
) -> None:
    """Write the library out, for Protégé, other tools or a backup."""
    format = format or _EXPORT_SUFFIXES.get(output.suffix.lower() if output else "")
    if format is None:
        raise UsageError(f"Choose a --format: {_FORMATS}.")
    options: ExportOptions = {"private": private, "inferences": inferences, "branch": branch, "sample": sample}
    with opened(context, library) as lore:
        if output:
            lore.export_to(output, format.lower(), **options)
        else:
            sys.stdout.buffer.writelines(lore.export(format.lower(), **options))


@app.command()
def verify(context: typer.Context, branch: Branch = None, sample: Sample = None, library: LibraryOption = None) -> None:
    """Check the classifications with HermiT (small libraries; needs Java)."""
    with opened(context, library) as lore:
        found = lore.verify(branch, sample)
    print(f"HermiT agrees on {counted(found.agreed, 'classification')}." if found.consistent else "It is inconsistent.")
    differences = {"only Loregraph": found.only_ours, "only HermiT": found.only_theirs}
    print_table([[who, *pair] for who, pairs in differences.items() for pair in pairs])
    if not found.consistent or any(differences.values()):
        raise typer.Exit(1)
