"""Pin, in pyproject.toml, the newest versions that install together. Run the tests before committing them.

Usage: uv run python scripts/pin_versions.py
"""

import os
import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PINS = re.compile(r"^constraint-dependencies = \[\n.*?^\]", re.DOTALL | re.MULTILINE)


def write_pins(pins: list[str]) -> None:
    listed = "".join(f'    "{pin}",\n' for pin in pins)
    PROJECT.write_text(PINS.sub(lambda _: f"constraint-dependencies = [\n{listed}]", PROJECT.read_text()))


if __name__ == "__main__":
    write_pins([])
    export = "export --upgrade --all-extras --no-hashes --no-header --no-annotate --no-emit-project"
    command = [os.environ["UV"], *export.split()]
    write_pins(subprocess.check_output(command, cwd=PROJECT.parent, text=True).splitlines())
