"""Answers users' SPARQL."""

from collections.abc import Sequence

from loregraph.edition import Edition
from loregraph.store.sparql import Answer


def answer(
    edition: Edition,
    query: str,
    accept: Sequence[str],
    default_graphs: Sequence[str],
    named_graphs: Sequence[str],
    reasoning: str,
) -> Answer:
    return edition.workers.query(query, accept, default_graphs, named_graphs)
