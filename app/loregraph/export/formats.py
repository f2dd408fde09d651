"""The export formats, by name."""

from collections.abc import Iterator

from loregraph.errors import UsageError
from loregraph.export import rdf
from loregraph.export.owl import owl_document
from loregraph.export.records import json_lines
from loregraph.store.database import State

FORMATS = ("jsonl", "nq", "ttl", "skos", "owl")


def exported(state: State, format: str, private: bool, inferences: bool) -> Iterator[bytes]:
    if format not in FORMATS:
        raise UsageError(f"There is no export format “{format}”. There are: {', '.join(FORMATS)}.")
    if private and format != "nq":
        raise UsageError("Private graphs are exported only as nq.")
    if not inferences and format != "owl":
        raise UsageError("Inferences can be left out only of an owl export.")
    if format == "nq":
        return rdf.n_quads(state, private)
    if format == "owl":
        return owl_document(state, inferences)
    return {"jsonl": json_lines, "ttl": rdf.turtle, "skos": rdf.skos}[format](state)
