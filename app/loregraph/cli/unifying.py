"""Commands that bring schemes together."""

import csv
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import (
    LibraryOption,
    app,
    choose,
    counted,
    one_line,
    opened,
    print_table,
    spreadsheet_cell,
    warn,
)
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results.unification import Alignment, Gaps, Mapping

_FORMATS = ("table", "csv", "tsv", "ttl", "json")
_GAPS_IN_A_TABLE = 50

Scheme = Annotated[str, typer.Argument(help="A scheme's name or IRI, or `learned`.")]
Format = Annotated[str, typer.Option(help="table, csv, tsv, ttl or json.")]


@app.command()
def align(
    context: typer.Context,
    source: Scheme,
    target: Scheme,
    format: Format = "table",
    threshold: Annotated[float, typer.Option(metavar="X", help="The lowest score to list.")] = 0.7,
    accept_above: Annotated[float | None, typer.Option(metavar="X", help="Accept all that score X or more.")] = None,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="A=B", help="Accept a pair, by names or IRIs; or A=broadMatch=B.")
    ] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="A=B", help="Never propose this pair again.")] = None,
    reviewed: Annotated[Path | None, typer.Option(metavar="FILE", help="Apply the decisions in a file.")] = None,
    library: LibraryOption = None,
) -> None:
    """Propose SKOS mappings between two schemes, and accept or reject them."""
    format = choose(format, *_FORMATS)
    with opened(context, library) as lore:
        if accept or reject or reviewed or accept_above is not None:
            yes, no = ([*map(_pair, pairs or ())] for pairs in (accept, reject))
            done = lore.review_mappings(source, target, accept=yes, reject=no, above=accept_above, file=reviewed)
            already = f" {done.unchanged:,} had been decided so already." if done.unchanged else ""
            print(f"Accepted {counted(done.accepted, 'mapping')}, and rejected {done.rejected:,}.{already}")
            return
        found = lore.align(source, target, threshold)
    if format == "table":
        _print_mappings(found.proposed, found.source.label, found.target.label)
    else:
        rows = [["", *_cells(at), at.source.iri, at.target.iri] for at in found.proposed]
        header = ["decision", "score", "source", "relation", "target", "reasons", "source IRI", "target IRI"]
        _write(found, [header, *rows], format)
    warn(f"{counted(len(found.proposed), 'mapping')} to review; {len(found.accepted):,} accepted before.")
    if found.proposed:
        warn("Nothing is stored until you use --accept-above, --accept or --reviewed.")


def _pair(written: str) -> list[str]:
    """An IRI may hold "=", and then spaces around the dividing one tell them apart."""
    parts = written.split(" = " if " = " in written else "=")
    if len(parts) not in (2, 3) or not all(map(str.strip, parts)):
        raise UsageError(f"Write a pair as “A=B” or “A=broadMatch=B”, not “{written}”.")
    return parts


def _cells(mapping: "Mapping") -> list[str]:
    score = "accepted" if mapping.score is None else f"{mapping.score:.2f}"
    return [score, mapping.source.label, mapping.relation, mapping.target.label, "; ".join(mapping.reasons)]


def _print_mappings(mappings: "list[Mapping]", source: str, target: str) -> None:
    print_table([["score", source, "relation", target, "reasons"], *map(_cells, mappings)] if mappings else [])


def _write(found: "Alignment | Gaps", rows: list[list[str]], format: str) -> None:
    from loregraph.library import Library
    from loregraph.results import to_json

    if format == "json":
        print(to_json(found))
    elif format == "ttl":
        sys.stdout.buffer.write(Library.as_turtle(found))
    else:
        # Without the mark, Excel reads a CSV file in a legacy encoding.
        sys.stdout.write("\N{BYTE ORDER MARK}" if format == "csv" else "")
        table = csv.writer(sys.stdout, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        table.writerows(map(spreadsheet_cell, row) for row in rows)


@app.command()
def merge(
    context: typer.Context,
    source: Scheme,
    target: Annotated[str, typer.Argument(help="The vocabulary that takes it in.")],
    above: Annotated[float, typer.Option(metavar="X", help="Join proposed matches that score X or more.")] = 0.85,
    accepted_only: Annotated[bool, typer.Option("--accepted-only", help="Join only accepted matches.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be joined, and store nothing.")] = False,
    library: LibraryOption = None,
) -> None:
    """Merge one scheme into another. Matched concepts become one, and `undo` takes it back."""
    with opened(context, library) as lore:
        done = lore.merge_schemes(source, target, above=None if accepted_only else above, dry_run=dry_run)
    _print_mappings(done.merged if dry_run else [], done.source.label, done.target.label)
    verbs = (
        ("Would merge", "would join their counterparts", "be added")
        if dry_run
        else ("Merged", "joined their counterparts", "were added")
    )
    counts = f"{len(done.merged):,} of its concepts {verbs[1]}, and {done.moved:,} {verbs[2]}"
    print(one_line(f"{verbs[0]} “{done.source.label}” into “{done.target.label}”: {counts}."))
    for note in done.notes:
        warn(f"Note: {note}")


@app.command()
def gaps(
    context: typer.Context,
    scheme: Annotated[str, typer.Argument(help="Your vocabulary's name or IRI.")],
    format: Format = "table",
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="[default: 50 in a table, else all]")] = None,
    library: LibraryOption = None,
) -> None:
    """List the learned concepts that a vocabulary lacks, and where they would go."""
    format = choose(format, *_FORMATS)
    with opened(context, library) as lore:
        found = lore.gaps(scheme, _GAPS_IN_A_TABLE if limit is None and format == "table" else limit)
    rows = [["concept", "items", "under", "score", "reasons", "synonyms", "definition", "concept IRI", "under IRI"]]
    for gap in found.gaps:
        under, address, score = (gap.parent.label, gap.parent.iri, f"{gap.score:.2f}") if gap.parent else ("", "", "")
        words = ["; ".join(gap.reasons), "; ".join(gap.synonyms), gap.definition]
        rows.append([gap.concept.label, str(gap.items), under, score, *words, gap.concept.iri, address])
    if format == "table":
        print_table([row[:5] for row in rows] if found.gaps else [])
    else:
        _write(found, rows, format)
    shown = f" These are the first {len(found.gaps):,}." if len(found.gaps) < found.total else ""
    warn(f"“{found.scheme.label}” lacks {counted(found.total, 'learned concept')}.{shown}")
