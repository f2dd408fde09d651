"""Commands that read a library."""

import json
import sys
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
    text_or_file,
)
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results import Tag, Tree

_EXPORT_SUFFIXES = {".jsonl": "jsonl", ".nq": "nq", ".ttl": "ttl", ".owl": "owl"}


@app.command()
def classify(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
    scheme: Annotated[str | None, typer.Option(help="Only labels of this scheme.")] = None,
    limit: Annotated[int, typer.Option(help="The most labels for an item.")] = 10,
    threshold: Annotated[float, typer.Option(help="The lowest score to list.")] = 0,
    format: Annotated[str, typer.Option(help="text or jsonl.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Classify files without storing them, and say why."""
    from loregraph.results import to_json

    as_json = choose(format, "text", "jsonl") == "jsonl"
    with opened(context, library) as lore:
        classified = lore.classify(*paths, scheme=scheme, limit=limit, threshold=threshold)
    for item in classified.items:
        if as_json:
            print(to_json(item))
        else:
            print(
                one_line(item.id), *(map(_tag_line, item.labels) if item.labels else ["  no label applies"]), sep="\n"
            )
    report_problems(classified.warnings, classified.refused)


def _tag_line(tag: "Tag") -> str:
    reasons = "; ".join(evidence.reason for evidence in tag.evidence[:3])
    return f"  {tag.score:.2f}  {one_line(' > '.join(step.label for step in tag.path))}  ({one_line(reasons)})"


@app.command()
def query(
    context: typer.Context,
    sparql: Annotated[str | None, typer.Argument(help="A query, its file, its name, or - for standard input.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="For a named query.")] = None,
    format: Annotated[str, typer.Option(help="table, json, csv, tsv, xml, ttl or nt.")] = "table",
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
        answer = lore.query(text, parameters, format=readable if format == "table" else format)
    if format != "table" or answer.media_type != readable[0]:
        sys.stdout.buffer.write(answer.content + b"\n" * (not answer.content.endswith(b"\n")))
    elif "boolean" in (result := json.loads(answer.content)):
        print("yes" if result["boolean"] else "no")
    else:
        names = result["head"]["vars"]
        print_table([names, *([str(row.get(name, "")) for name in names] for row in answer.rows())])


@app.command()
def taxonomy(
    context: typer.Context,
    depth: Annotated[int | None, typer.Option(min=1, help="How many levels to show. [default: all]")] = None,
    format: Annotated[str, typer.Option(help="tree, or tsv for lines of child TAB parent.")] = "tree",
    library: LibraryOption = None,
) -> None:
    """Print the taxonomy, with the number of items under each label."""
    as_tree = choose(format, "tree", "tsv") == "tree"
    with opened(context, library) as lore:
        tree = lore.taxonomy()
    if as_tree:
        for scheme in tree.schemes:
            print(one_line(scheme.label), *_branches(tree, scheme.top, depth), sep="\n")
    else:
        for node in tree.nodes.values():
            for parent in node.parents:
                print(_cell(node.label), _cell(tree.nodes[parent].label), sep="\t")


def _branches(tree: "Tree", tops: list[str], depth: int | None) -> Iterator[str]:
    """A label with several parents is listed under each, and its own children under the first."""
    waiting, opened_up = [(iri, 1) for iri in reversed(tops)], set()
    while waiting:
        iri, level = waiting.pop()
        node = tree.nodes[iri]
        yield f"{'  ' * level}{one_line(node.label)} ({node.items:,})"
        if iri not in opened_up and level != depth:
            opened_up.add(iri)
            waiting += [(child, level + 1) for child in reversed(node.children)]


def _cell(text: str) -> str:
    """A spreadsheet would take these openings for a formula."""
    text = one_line(text)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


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


@app.command()
def export(
    context: typer.Context,
    format: Annotated[str | None, typer.Option(help="jsonl, nq, ttl, skos or owl. [default: by --output]")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: standard output]")] = None,
    private: Annotated[bool, typer.Option("--private", help="With nq: include the private graphs.")] = False,
    inferences: Annotated[bool, typer.Option(help="With owl: state what the rules conclude.")] = True,
    library: LibraryOption = None,
) -> None:
    """Write the library out, for Protégé, other tools or a backup."""
    format = format or _EXPORT_SUFFIXES.get(output.suffix.lower() if output else "")
    if format is None:
        raise UsageError("Choose a --format: jsonl, nq, ttl, skos or owl.")
    with opened(context, library) as lore:
        if output:
            lore.export_to(output, format.lower(), private=private, inferences=inferences)
        else:
            sys.stdout.buffer.writelines(lore.export(format.lower(), private=private, inferences=inferences))


@app.command()
def verify(context: typer.Context, library: LibraryOption = None) -> None:
    """Check the classifications with HermiT (small libraries; needs Java)."""
    with opened(context, library) as lore:
        found = lore.verify()
    print(f"HermiT agrees on {counted(found.agreed, 'classification')}." if found.consistent else "It is inconsistent.")
    differences = {"only Loregraph": found.only_ours, "only HermiT": found.only_theirs}
    print_table([[who, *pair] for who, pairs in differences.items() for pair in pairs])
    if not found.consistent or any(differences.values()):
        raise typer.Exit(1)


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
