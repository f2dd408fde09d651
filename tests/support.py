"""What tests of every part share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SHARED_DATA = ROOT.parent / "shared" / "data"
LOREGRAPH = Path(sys.executable).with_name("loregraph")


def require(condition, reason):
    """Skip a test that lacks something optional. CI has everything, so there it fails instead."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def run_cli(*args, library, **options):
    environment = os.environ | {"LOREGRAPH_LIBRARY": str(library)} | options.pop("env", {})
    command = [LOREGRAPH, *map(str, args)]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False, **options)


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path
