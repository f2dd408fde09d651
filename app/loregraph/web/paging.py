"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass

from loregraph.errors import NotFoundError


@dataclass
class Page:
    number: int
    size: int
    total: int
    parameter: str = "page"
    """Where the number stands in the URL, since a view may have two lists."""

    def __post_init__(self) -> None:
        if not 1 <= self.number <= self.last:
            raise NotFoundError(f"There is no such page of this list. Its last is page {self.last:,}.")

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def of(self, entries: Sequence[str]) -> Sequence[str]:
        return entries[self.offset : self.offset + self.size]
