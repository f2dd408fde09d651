"""What the commands share: the application, the library option, progress bars and messages."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.errors import UsageError
from loregraph.progress import WAITING, Progress

if TYPE_CHECKING:
    from loregraph.library import Library
    from loregraph.results import FileProblem

app = typer.Typer(
    help="Turn course material and catalogue records into a classified, explained knowledge graph.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

LibraryOption = Annotated[
    Path | None,
    typer.Option("--library", metavar="DIR", help="The library's folder. [default: $LOREGRAPH_LIBRARY, or ./library]"),
]
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("loregraph"))
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    library: LibraryOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    context.obj = library


@contextmanager
def opened(context: typer.Context, folder: Path | None) -> Iterator["Library"]:
    """`--library` may stand before or after the command."""
    from loregraph.library import Library

    with _progress_bars() as progress:
        yield Library(folder or context.obj, progress)


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: warn("Waiting for another writer.") if stage == WAITING else None
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description:<10}"), rich.BarColumn(), rich.TimeElapsedColumn())
    bars = rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, rich.TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            bars.start()
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total or None)

    try:
        yield show
    finally:
        if tasks:
            bars.stop()


def plain(text: str) -> str:
    """Users' text must not drive the terminal."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def spreadsheet_cell(text: str) -> str:
    from loregraph.results.cells import inert

    return inert(one_line(text))


def warn(message: str) -> None:
    print(plain(message), file=sys.stderr)


def report_problems(warnings: Iterable["FileProblem"], refused: list["FileProblem"]) -> None:
    """Exits with 1 if a file was refused."""
    for problem in warnings:
        warn(f"Warning: {problem.path}: {problem.cause}")
    for problem in refused:
        warn(f"Refused: {problem.path}: {problem.cause}")
    if refused:
        raise typer.Exit(1)


def text_or_file(argument: str) -> str:
    """The content of the file that the argument names, standard input for "-", or else the argument."""
    try:
        if argument == "-":
            return sys.stdin.buffer.read().decode("utf-8-sig")
        # Unlike Path's, this test does not fail on a text too long to be a file's name.
        return Path(argument).read_text("utf-8-sig") if os.path.isfile(argument) else argument  # noqa: PTH113
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read {argument}: {error}.") from None


def choose(value: str, *choices: str) -> str:
    if value.lower() not in choices:
        raise UsageError(f"There is no format “{value}”. There are: {', '.join(choices)}.")
    return value.lower()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_table(rows: list[list[str]]) -> None:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 70) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
