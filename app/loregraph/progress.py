"""How long jobs tell an interface where they are."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done, and the steps in all."""

WAITING = "waiting for another writer"


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
