"""The `loregraph` command."""

import gc
import os
import sys
from importlib import import_module

from loregraph.errors import LoregraphError, UsageError

_COMMAND_MODULES = (
    "serving",
    "changing",
    "harvesting",
    "reading",
    "taxonomy",
    "querying",
    "curating",
    "labelling",
    "unifying",
    "evaluating",
    "validating",
    "exporting",
)


def main() -> None:
    # Before numpy loads: idle BLAS threads spin, and nothing here is quicker for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Bulk work makes many small objects and few cycles; at the default pace, collecting takes a fifth of the time.
    gc.set_threshold(100_000)
    for commands in _COMMAND_MODULES:
        import_module(f"loregraph.cli.{commands}")  # which registers them
    from loregraph.cli.common import app, warn

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="loregraph")
    except LoregraphError as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
