"""Commands for rules and corrections."""

from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, choose, counted, one_line, opened, print_table, text_or_file, warn
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results.curation import Preview, RuleChange, RuleShown

rules_app = typer.Typer(help="Read, write, try and switch rules.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(rules_app, name="rules")

RuleArgument = Annotated[str, typer.Argument(help="Its name, as `rules list` shows it, or its IRI.")]
SwrlArgument = Annotated[
    str, typer.Argument(help='Such as: hasTerm(?i, "comet") -> isClassified(?i, "Astronomy"). Or its file, or -.')
]
FormatOption = Annotated[str, typer.Option(help="text or json.")]
_KINDS = ("written", "veto", "weighted", "induced", "name", "alpha", "beta", "standing")


@rules_app.command("list")
def list_rules(
    context: typer.Context,
    label: Annotated[str | None, typer.Argument(help="Only those that conclude or veto this label.")] = None,
    kind: Annotated[str | None, typer.Option(metavar="K", help=f"Only one kind: {', '.join(_KINDS)}.")] = None,
    format: Annotated[str, typer.Option(help="words, swrl or jsonl.")] = "words",
    library: LibraryOption = None,
) -> None:
    """Print rules, each after its name."""
    from loregraph.results import to_json

    format = choose(format, "words", "swrl", "jsonl")
    if kind not in (None, *_KINDS):
        raise UsageError(f"There is no kind of rule “{kind}”. There are: {', '.join(_KINDS)}.")
    with opened(context, library) as lore:
        rules = lore.rules(label)
    for rule in (rule for rule in rules if kind in (None, rule.kind)):
        if format == "jsonl":
            print(to_json(rule))
        else:
            print(one_line(f"{rule.name}: {(format == 'swrl' and rule.swrl) or rule.words} [{_standing_of(rule)}]"))


def _standing_of(rule: "RuleShown") -> str:
    parts = [rule.kind]
    parts += [] if rule.confidence is None else [f"confidence {rule.confidence:.2f}"]
    parts += [] if rule.support is None else [counted(rule.support, "item")]
    return ", ".join(parts if rule.enabled else [*parts, "disabled"])


@rules_app.command()
def show(context: typer.Context, rule: RuleArgument, library: LibraryOption = None) -> None:
    """Print a rule in full."""
    with opened(context, library) as lore:
        found = lore.show_rule(rule)
    fields = {"name": found.name, "kind": _standing_of(found), "IRI": found.iri, "meaning": found.words}
    fields |= {"SWRL": found.swrl, "comment": found.comment if found.comment != found.words else ""}
    print_table([[field, value] for field, value in fields.items() if value])
    print_table([[f"{weight:7.2f}", term] for term, weight in found.weights])


@rules_app.command()
def add(
    context: typer.Context,
    swrl: SwrlArgument,
    name: Annotated[str | None, typer.Option(help="What to call it. [default: after its label]")] = None,
    comment: Annotated[str, typer.Option(help="Why it is there.")] = "",
    library: LibraryOption = None,
) -> None:
    """Add a rule or a veto. It takes effect at once, and survives rebuilding."""
    with opened(context, library) as lore:
        _present(lore.add_rule(text_or_file(swrl), name, comment), "added")


@rules_app.command()
def disable(context: typer.Context, rule: RuleArgument, library: LibraryOption = None) -> None:
    """Switch a rule off, in later builds too."""
    with opened(context, library) as lore:
        _present(lore.disable_rule(rule), "disabled")


@rules_app.command()
def enable(context: typer.Context, rule: RuleArgument, library: LibraryOption = None) -> None:
    """Switch a rule on again."""
    with opened(context, library) as lore:
        _present(lore.enable_rule(rule), "enabled")


@rules_app.command()
def test(
    context: typer.Context,
    swrl: SwrlArgument,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="The most items to list for a label.")] = 10,
    format: FormatOption = "text",
    library: LibraryOption = None,
) -> None:
    """Show what adding a rule would change, and store nothing."""
    from loregraph.results import to_json

    format = choose(format, "text", "json")
    with opened(context, library) as lore:
        preview = lore.test_rule(text_or_file(swrl))
    if format == "json":
        print(to_json(preview))
    else:
        print(one_line(preview.rule.words))
        _print_effect(preview, ("would gain", "would lose", "would change"), limit)


def _present(change: "RuleChange", verb: str) -> None:
    done = f"{verb.capitalize()} {change.rule.name}" if change.changed else f"{change.rule.name} was {verb} already"
    print(one_line(f"{done}: {change.rule.words}"))
    if change.changed:
        _print_effect(change, ("gained", "lost", "changed"), 0)


def _print_effect(effect: "Preview", verbs: tuple[str, str, str], limit: int) -> None:
    for verb, changes in ((verbs[0], effect.gained), (verbs[1], effect.lost)):
        for change in changes:
            why = ", as a broader label" if change.is_ancestor else ""
            print(one_line(f"{counted(len(change.items), 'item')} {verb} {change.label.label}{why}."))
            listed = [] if change.is_ancestor else change.items[:limit]
            print_table([["", item.id, item.title] for item in listed])
            if listed and len(change.items) > limit:
                print(f"  and {len(change.items) - limit:,} more")
    if not effect.gained and not effect.lost:
        print(f"No item's labels {verbs[2]}.")
    _print_notes(effect.notes)


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        warn(f"Note: {note}")


@app.command()
def correct(
    context: typer.Context,
    item: Annotated[str, typer.Argument(help="Its id or IRI.")],
    add: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Give it this label.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Keep this label off it.")] = None,
    library: LibraryOption = None,
) -> None:
    """Correct an item's labels. It takes effect at once, and trains the next build."""
    with opened(context, library) as lore:
        report = lore.correct(item, add=add or [], remove=remove or [])
    print(f"Added {counted(report.inserted, 'label')}, and removed {report.deleted:,}.")
    _print_notes(report.notes)
