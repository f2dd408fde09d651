"""Commands that curate labels."""

from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, choose, counted, one_line, opened, print_table, warn
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results.curation import Curation

curate_app = typer.Typer(
    help="Edit labels. Edits take effect at once, and survive rebuilding.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(curate_app, name="curate")

LabelArgument = Annotated[str, typer.Argument(help="Its name or IRI.")]
SchemeOption = Annotated[str | None, typer.Option(metavar="S", help="The scheme, where several have the name.")]
UnderOption = Annotated[str | None, typer.Option(metavar="LABEL", help="Its parent.")]
KindOption = Annotated[bool, typer.Option("--kind-of", help="It is a kind of its parent, and not merely under it.")]


@curate_app.command()
def rename(
    context: typer.Context,
    label: LabelArgument,
    name: Annotated[str, typer.Argument(help="The new name.")],
    language: Annotated[str | None, typer.Option(metavar="CODE", help="[default: that of the name shown]")] = None,
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Rename a label. A concept's old name stays as a synonym."""
    with opened(context, library) as lore:
        done = lore.curate.rename(label, name, language=language, scheme=scheme)
    _present(done)


@curate_app.command()
def move(
    context: typer.Context,
    label: LabelArgument,
    under: UnderOption = None,
    top: Annotated[bool, typer.Option("--top", help="Put it at the top.")] = False,
    kind_of: KindOption = False,
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Move a label, with all that is below it."""
    if top == (under is not None):
        raise UsageError("Say where it goes, with either --under LABEL or --top.")
    with opened(context, library) as lore:
        done = lore.curate.move(label, under, kind_of=kind_of, scheme=scheme)
    _present(done)


@curate_app.command()
def merge(
    context: typer.Context,
    label: Annotated[str, typer.Argument(help="The label that goes.")],
    into: Annotated[str, typer.Argument(help="The label that stays.")],
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Merge a label into another, which gets its names, items and rules."""
    with opened(context, library) as lore:
        done = lore.curate.merge(label, into, scheme=scheme)
    _present(done)


@curate_app.command()
def split(
    context: typer.Context,
    label: LabelArgument,
    names: Annotated[list[str] | None, typer.Argument(help="A concept's synonyms, or a topic's parts.")] = None,
    parts: Annotated[int | None, typer.Option(metavar="N", help="For a topic. [default: the names, or 2]")] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Keep the topic, above its parts.")] = False,
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Make a concept of a synonym, or divide a topic."""
    with opened(context, library) as lore:
        done = lore.curate.split(label, *names or [], parts=parts, keep=keep, scheme=scheme)
    _present(done)


@curate_app.command()
def add(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Texts that have it get the label.")],
    under: UnderOption = None,
    topic: Annotated[bool, typer.Option("--topic", help="It is a topic, and may be at the top.")] = False,
    kind_of: KindOption = False,
    synonym: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another name. Repeat for more.")] = None,
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Add a label."""
    with opened(context, library) as lore:
        done = lore.curate.add(name, under, topic=topic, kind_of=kind_of, synonyms=synonym or [], scheme=scheme)
    _present(done)


@curate_app.command()
def ban(
    context: typer.Context,
    label: LabelArgument,
    branch: Annotated[bool, typer.Option("--branch", help="Ban what is below it too.")] = False,
    scheme: SchemeOption = None,
    library: LibraryOption = None,
) -> None:
    """Take a label away, in later builds too. Its narrower labels move up."""
    with opened(context, library) as lore:
        done = lore.curate.ban(label, branch=branch, scheme=scheme)
    _present(done)


@curate_app.command()
def unban(
    context: typer.Context, label: LabelArgument, scheme: SchemeOption = None, library: LibraryOption = None
) -> None:
    """Bring a banned label back."""
    with opened(context, library) as lore:
        done = lore.curate.unban(label, scheme=scheme)
    _present(done)


@curate_app.command("list")
def list_decisions(
    context: typer.Context,
    format: Annotated[str, typer.Option(help="text or jsonl.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Print the decisions that stand."""
    from loregraph.results import to_json

    format = choose(format, "text", "jsonl")
    with opened(context, library) as lore:
        decisions = lore.curate.list()
    if format == "jsonl":
        for decision in decisions:
            print(to_json(decision))
    elif decisions:
        print_table([[decision.kind, decision.scheme.label, decision.words] for decision in decisions])
    else:
        warn("No label has been edited.")


def _present(done: "Curation") -> None:
    if not done.changed:
        print("Nothing changed: it was that way already.")
        return
    print(one_line(f"{done.words[0].upper()}{done.words[1:]}."))
    for verb, items in (("gained", done.items_gaining), ("lost", done.items_losing)):
        if items:
            print(f"{counted(items, 'item')} {verb} a label or more.")
    for note in done.notes:
        warn(f"Note: {note}")
