"""Commands that change a library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, counted, one_line, opened, report_problems, text_or_file, warn
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.library import Library
    from loregraph.results import Report


@app.command()
def build(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files and folders to add first.", readable=False)] = None,
    only: Annotated[str | None, typer.Option(metavar="A,B", help="These enrichers, and what they require.")] = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Learn anew, keeping nothing of earlier builds but people's edits.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Add sources, then learn and classify."""
    names = None if only is None else [name.strip() for name in only.split(",")]
    with opened(context, library) as lore:
        report = lore.build(*paths or [], only=names, afresh=afresh)
    if not paths and not report.fitted:
        warn("Files are read only when their paths are given. Name a source again if it has changed.")
    if only and any(
        enricher.name == "classify" and enricher.state == "not run" for enricher in lore.status().enrichers
    ):
        report.notes.append("The stored items are not classified until `classify` runs: `loregraph build` does that.")
    present_build(lore, report, with_totals=only is None)


def present_build(library: "Library", report: "Report", with_totals: bool = True) -> None:
    if report.fitted or report.sources or not report.refused:
        _print_sources(report)
        print(f"Ran {', '.join(report.fitted)}." if report.fitted else "Everything is up to date.")
        if with_totals:
            totals = library.select("overview")[0]
            print("The library has", ", ".join(counted(int(count), name[:-1]) for name, count in totals.items()) + ".")
    _finish(report)


@app.command()
def add(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files and folders, or an nq export.", readable=False)],
    name: Annotated[str | None, typer.Option(help="The source's name. [default: the file's or folder's]")] = None,
    private: Annotated[
        bool | None, typer.Option("--private/--public", help="Keep it out of queries, learning and exports, or not.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Add or replace sources, without learning anew."""
    with opened(context, library) as lore:
        report = lore.add(*paths, name=name, private=private)
    _print_sources(report)
    _finish(report)


@app.command()
def remove(
    context: typer.Context,
    sources: Annotated[list[str], typer.Argument(help="Names, as `status` shows them, or paths.")],
    purge: Annotated[bool, typer.Option("--purge", help="Erase a private source from the history too.")] = False,
    library: LibraryOption = None,
) -> None:
    """Remove sources, and what was derived from them."""
    with opened(context, library) as lore:
        report = lore.remove(*sources, purge=purge)
    _print_sources(report)
    _finish(report)


@app.command()
def update(
    context: typer.Context,
    sparql: Annotated[str, typer.Argument(help="The update, its file, or - for standard input.")],
    library: LibraryOption = None,
) -> None:
    """Edit the graph with SPARQL. Edits survive rebuilding."""
    if sparql != "-" and len(sparql.split()) == 1 and "{" not in sparql and not Path(sparql).is_file():
        raise UsageError(f"There is no file {sparql}.")
    with opened(context, library) as lore:
        report = lore.update(text_or_file(sparql))
    print(f"Inserted {counted(report.inserted, 'triple')}, and deleted {report.deleted:,}.")
    _finish(report)


@app.command()
def undo(context: typer.Context, library: LibraryOption = None) -> None:
    """Take back the last change. Repeat to go further back."""
    with opened(context, library) as lore:
        undone = lore.undo()
    print(f"Undid commit {undone.id}: {one_line(undone.summary)}")


def _print_sources(report: "Report") -> None:
    for source in report.sources:
        print(f"{one_line(source.name)}: {source.action}, {counted(source.items, 'item')}")


def _finish(report: "Report") -> None:
    for note in report.notes:
        warn(f"Note: {note}")
    report_problems(report.warnings, report.refused)
