"""Answers users' SPARQL."""

from collections.abc import Sequence

from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.store.sparql import Answer

_MODES = ("stored", "live", "none")


def answer(
    edition: Edition,
    query: str,
    accept: Sequence[str],
    default_graphs: Sequence[str],
    named_graphs: Sequence[str],
    reasoning: str,
) -> Answer:
    if reasoning not in _MODES:
        raise UsageError(f"There is no kind of reasoning “{reasoning}”. There are: {', '.join(_MODES)}.")
    if reasoning == "stored":
        return edition.workers.query(query, accept, default_graphs, named_graphs)
    return edition.workers.query(
        query,
        accept,
        default_graphs,
        named_graphs,
        module="loregraph.operations.live_worker",
        library=str(edition.folder),
        commit=edition.state.commit,
        infer=reasoning == "live",
    )
