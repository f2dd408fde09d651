"""The `taxonomy` command: prints a library's trees, or makes one of a list of terms."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, choose, one_line, opened, spreadsheet_cell, warn
from loregraph.errors import UsageError

if TYPE_CHECKING:
    from loregraph.results import Tree
    from loregraph.results.term_lists import TermHierarchy


@app.command()
def taxonomy(
    context: typer.Context,
    depth: Annotated[int | None, typer.Option(min=1, help="How many levels to show. [default: all]")] = None,
    format: Annotated[str, typer.Option(help="tree, json, or tsv for lines of child TAB parent.")] = "tree",
    terms: Annotated[
        str | None, typer.Option(metavar="FILE", help="Organise these terms, one a line; - is standard input.")
    ] = None,
    root: Annotated[str | None, typer.Option(metavar="TERM", help="Put all the terms under this one.")] = None,
    min_confidence: Annotated[
        float | None, typer.Option(help="Leave less certain terms at the top. [default: 0.3, or 0 with --root]")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The terms'. [default: detected]")] = None,
    semantic: Annotated[
        bool | None, typer.Option(help="Use embeddings. [default: if the extra is installed]", show_default=False)
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own embedding model.")] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Organise the terms without the library's help.")] = False,
    library: LibraryOption = None,
) -> None:
    """Print the taxonomy, with the number of items under each label, or organise a list of terms."""
    from loregraph.results import to_json

    format = choose(format, "tree", "tsv", "json")
    if terms is None:
        if alone or any(option is not None for option in (root, min_confidence, language, semantic, model)):
            raise UsageError("Only --depth and --format apply without --terms FILE.")
        with opened(context, library) as lore:
            tree = lore.taxonomy()
        if not tree.schemes:
            warn("The library has no taxonomy. `loregraph status` says why.")
        lines = [to_json(tree)] if format == "json" else _library_lines(tree, format, depth)
    else:
        with opened(context, library) as lore:
            if (library or context.obj) and not alone and not lore.exists:
                warn(f"There is no library in {lore.path}, so only the terms were used.")
            source = sys.stdin.buffer if terms == "-" else terms
            found = lore.organise_terms(
                source,
                root,
                alone=alone,
                language=language,
                min_confidence=min_confidence,
                semantic=semantic,
                model=model,
            )
        for note in found.notes:
            warn(note)
        lines = [to_json(found)] if format == "json" else _list_lines(found, format, depth)
    for line in lines:
        print(line)


def _library_lines(tree: "Tree", format: str, depth: int | None) -> Iterator[str]:
    nodes = tree.nodes
    if format == "tsv":
        yield from (_row(node.label, nodes[parent].label) for node in nodes.values() for parent in node.parents)
        return
    for scheme in tree.schemes:
        yield one_line(scheme.label)
        for iri, level in _walk(scheme.top, lambda iri: nodes[iri].children, depth):
            yield f"{'  ' * level}{one_line(nodes[iri].label)} ({nodes[iri].items:,})"


def _list_lines(found: "TermHierarchy", format: str, depth: int | None) -> Iterator[str]:
    if format == "tsv":
        yield from (_row(edge.child, edge.parent) for edge in found.edges)
        return
    children: dict[str, list[str]] = {}
    for edge in found.edges:
        children.setdefault(edge.parent, []).append(edge.child)
    for term, level in _walk(found.top, lambda term: children.get(term, ()), depth):
        yield "  " * (level - 1) + one_line(term)


def _walk(tops: list[str], children: Callable[[str], Sequence[str]], depth: int | None) -> Iterator[tuple[str, int]]:
    """A label with several parents is listed under each, and its own children under the first."""
    waiting, opened_up = [(top, 1) for top in reversed(tops)], set()
    while waiting:
        node, level = waiting.pop()
        yield node, level
        if node not in opened_up and level != depth:
            opened_up.add(node)
            waiting += [(child, level + 1) for child in reversed(children(node))]


def _row(child: str, parent: str) -> str:
    return f"{spreadsheet_cell(child)}\t{spreadsheet_cell(parent)}"
