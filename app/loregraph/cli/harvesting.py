"""The command that harvests a repository."""

from typing import Annotated

import typer

from loregraph.cli.common import LibraryOption, app, counted, one_line, opened, report_problems, warn


@app.command()
def harvest(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The repository's OAI-PMH base URL.")],
    sets: Annotated[
        list[str] | None, typer.Option("--set", metavar="S", help="Only this set. Repeat for more.")
    ] = None,
    metadata_prefix: Annotated[str | None, typer.Option(metavar="P", help="[default: the richest format]")] = None,
    from_date: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="Records changed since. [default: the last harvest]")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Records changed up to then.")] = None,
    name: Annotated[str | None, typer.Option(help="The source's name. [default: the host and the sets]")] = None,
    full: Annotated[bool, typer.Option("--full", help="Fetch every record, and drop those that are gone.")] = False,
    library: LibraryOption = None,
) -> None:
    """Add an OAI-PMH repository, or bring it up to date."""
    with opened(context, library) as lore:
        found = lore.harvest(
            url,
            sets=sets or (),
            metadata_prefix=metadata_prefix,
            from_date=from_date,
            until=until,
            name=name,
            full=full,
        )
    if found.resumed:
        print("Resumed an earlier harvest.")
    for source in found.report.sources:
        changes = f"{found.added:,} added, {found.changed:,} changed, {found.deleted:,} deleted"
        print(one_line(f"{source.name}: {changes}; now {counted(source.items, 'item')}, from {found.metadata_prefix}"))
    for note in found.report.notes:
        warn(f"Note: {note}")
    report_problems(found.report.warnings, found.report.refused)
