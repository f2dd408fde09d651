"""What `explain` returns."""

from dataclasses import dataclass, field

from loregraph.results import Match, Named


@dataclass
class Step:
    """A statement, whether it holds, and the steps that this rests on."""

    statement: str
    holds: bool
    basis: str
    """If it holds: "rule", "asserted", "computed", "evidence", or "omitted" for a proof that is not spelled out here.
    If not: "rule" for one that came near, "disabled", "vetoed", "retracted" or "missing"."""
    reason: str = ""
    """The basis in words."""
    fact: str | None = None
    """As an atom of SWRL."""
    rule: str | None = None
    swrl: str | None = None
    matches: list[Match] = field(default_factory=list)
    steps: list["Step"] = field(default_factory=list)


@dataclass
class Explanation:
    item: Named
    label: Named
    holds: bool
    summary: str
    steps: list[Step]
    """The proof; or else what withheld the label, and the rules that came nearest."""
