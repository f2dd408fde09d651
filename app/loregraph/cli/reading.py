"""Commands that read a library."""

from collections.abc import Iterator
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
    report_problems,
)

if TYPE_CHECKING:
    from loregraph.results import Classification, Tag


@app.command()
def classify(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    scheme: Annotated[str | None, typer.Option(help="Only labels of this scheme.")] = None,
    limit: Annotated[int, typer.Option(help="The most labels for an item.")] = 10,
    threshold: Annotated[float | None, typer.Option(help="The lowest score. [default: the scheme's own]")] = None,
    label_language: Annotated[str | None, typer.Option(help="Give labels' names in this language.")] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Leave out this branch.")] = None,
    format: Annotated[str, typer.Option(help="text or jsonl.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Classify files without storing them, and say why."""
    from loregraph.results import to_json

    as_json = choose(format, "text", "jsonl") == "jsonl"
    with opened(context, library) as lore:
        classified = lore.classify(
            *paths,
            scheme=scheme,
            limit=limit,
            threshold=threshold,
            label_language=label_language,
            without=without or (),
        )
    for item in classified.items:
        print(to_json(item) if as_json else "\n".join(_item_lines(item, threshold is None)))
    report_problems(classified.warnings, classified.refused)


def _item_lines(item: "Classification", by_default: bool) -> Iterator[str]:
    yield one_line(item.id)
    schemes = list(dict.fromkeys(tag.scheme for tag in item.labels))
    for scheme in schemes:
        yield from [f" {one_line(scheme or 'In no scheme')}"] * (len(schemes) > 1)
        yield from (_tag_line(tag) for tag in item.labels if tag.scheme == scheme)
    if not schemes:
        yield "  no label applies" + " (--threshold 0 shows the nearest)" * by_default


def _tag_line(tag: "Tag") -> str:
    reasons = "; ".join(evidence.reason for evidence in tag.evidence[:3])
    return f"  {tag.score:.2f}  {one_line(' > '.join(step.label for step in tag.path))}  ({one_line(reasons)})"


@app.command()
def status(
    context: typer.Context,
    format: Annotated[str, typer.Option(help="text or json.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Show the sources, and which enrichers are out of date."""
    from loregraph.results import to_json

    as_json = choose(format, "text", "json") == "json"
    with opened(context, library) as lore:
        found = lore.status()
    if as_json:
        print(to_json(found))
    elif not found.commit:
        print(f"There is no library in {lore.path} yet. Make one with `loregraph build PATH`.")
    else:
        totals = f"{counted(found.items, 'item')}, {counted(found.retractions, 'retraction')}"
        print(f"{lore.path}: format {found.format}, commit {found.commit}, {totals}\n\nSources")
        print_table([[s.name, counted(s.items, "item"), "private" * s.private, s.origin] for s in found.sources])
        print("\nEnrichers")
        print_table([[enricher.name, enricher.state, " ".join(enricher.notes)] for enricher in found.enrichers])


@app.command()
def log(context: typer.Context, library: LibraryOption = None) -> None:
    """List the changes, newest first."""
    with opened(context, library) as lore:
        print_table([[str(commit.id), commit.time, commit.summary] for commit in lore.log()])
