"""Commands for rules and corrections."""

from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import (
    LibraryOption,
    app,
    choose,
    counted,
    one_line,
    opened,
)

if TYPE_CHECKING:
    pass


rules_app = typer.Typer(help="Read the rules.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(rules_app, name="rules")


@rules_app.command("list")
def list_rules(
    context: typer.Context,
    label: Annotated[str | None, typer.Argument(help="Only those that conclude this label.")] = None,
    format: Annotated[str, typer.Option(help="words, swrl or jsonl.")] = "words",
    library: LibraryOption = None,
) -> None:
    """Print rules."""
    from loregraph.results import to_json

    format = choose(format, "words", "swrl", "jsonl")
    with opened(context, library) as lore:
        rules = lore.rules(label)
    for rule in rules:
        measured = (
            "" if rule.support is None else f", confidence {rule.confidence:.2f}, {counted(rule.support, 'item')}"
        )
        lines = {"words": f"{rule.words} [{rule.kind}{measured}]", "swrl": rule.swrl}
        print(to_json(rule) if format == "jsonl" else one_line(lines[format]))
