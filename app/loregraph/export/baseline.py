"""An OWL export's note of what it was made from, by which the same file can be made again to compare with."""

import json
from typing import NamedTuple

from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import Term, digest


class OwlOptions(NamedTuple):
    inferences: bool = True
    branch: Term | None = None
    sample: int | None = None


class Baseline(NamedTuple):
    """It names contents and not a commit, so the same input gives the same file, and a restored library knows it."""

    graph: str
    document: str
    """Tells when another version of Loregraph would write the same graph differently."""
    options: OwlOptions

    def written(self) -> str:
        return json.dumps({"graph": self.graph, "document": self.document, **self.options._asdict()})

    @classmethod
    def read(cls, text: str) -> "Baseline | None":
        try:
            fields = json.loads(text)
            found = cls(fields.pop("graph"), fields.pop("document"), OwlOptions(**fields))
        except (ValueError, TypeError, KeyError, AttributeError):
            return None
        return (
            found
            if isinstance(found.options.branch, str | None) and isinstance(found.options.sample, int | None)
            else None
        )


def graph_digest(state: State) -> str:
    public = graphs.public_graphs(state)
    parts = (graphs.segments(state, public, prefix).values() for prefix in (graphs.SHARED, graphs.ITEMS))
    return digest(state.digest(graphs.RETRACTIONS) or "", *(part for found in parts for part in found))


def state_of(baseline: Baseline, head: State) -> State | None:
    states = map(head.at, range(head.commit, 0, -1))
    return next((state for state in states if graph_digest(state) == baseline.graph), None)
