"""The export formats, by name."""

from collections.abc import Iterator

from loregraph.errors import UsageError
from loregraph.export import rdf
from loregraph.export.baseline import OwlOptions
from loregraph.export.dublin_core import dublin_core
from loregraph.export.lrmi import lrmi
from loregraph.export.owl import owl_document
from loregraph.export.records import json_lines
from loregraph.export.table import table
from loregraph.store.database import State

FORMATS = ("jsonl", "csv", "dc", "jsonld", "nq", "ttl", "skos", "owl")


def exported(state: State, format: str, private: bool, owl: OwlOptions) -> Iterator[bytes]:
    if format not in FORMATS:
        raise UsageError(f"There is no export format “{format}”. There are: {', '.join(FORMATS)}.")
    if private and format != "nq":
        raise UsageError("Private graphs are exported only as nq.")
    if not owl.inferences and format != "owl":
        raise UsageError("Inferences can be left out only of an owl export.")
    if owl != OwlOptions() and format != "owl":
        raise UsageError("Only an owl export can be cut down to a branch or a sample.")
    if format == "nq":
        return rdf.n_quads(state, private)
    if format == "owl":
        return owl_document(state, owl)
    of_items = {"jsonl": json_lines, "csv": table, "dc": dublin_core, "jsonld": lrmi}
    return (of_items | {"ttl": rdf.turtle, "skos": rdf.skos})[format](state)
