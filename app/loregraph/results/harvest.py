"""What `Library.harvest` returns."""

from dataclasses import dataclass

from loregraph.results import Report


@dataclass
class Harvested:
    report: Report
    metadata_prefix: str
    resumed: bool
    """Whether it went on from a harvest that had been cut off."""
    added: int = 0
    changed: int = 0
    deleted: int = 0
