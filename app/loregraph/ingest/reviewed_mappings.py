"""Reads a list of mappings that a person has reviewed: a table with decisions, or RDF."""

from pathlib import Path
from typing import NamedTuple

from loregraph.errors import UnreadableError
from loregraph.ingest.decoding import decode_document
from loregraph.ingest.delimited import rows_of
from loregraph.ingest.files import MAX_DOCUMENT_BYTES, cause_of, read_file
from loregraph.ingest.linked_data import RDF_FORMATS
from loregraph.ingest.rdf import parse_rdf
from loregraph.store.terms import SKOS, is_iri, value_of

_YES = {"accept", "accepted", "yes", "y", "x", "ok", "1", "true"}
_NO = {"reject", "rejected", "no", "n", "0", "false"}


class Marked(NamedTuple):
    """Each mapping is a source, a relation and a target."""

    accepted: list[tuple[str, str, str]]
    rejected: list[tuple[str, str, str]]


def read_review(path: Path) -> Marked:
    try:
        data = read_file(path, MAX_DOCUMENT_BYTES)
        if syntax := RDF_FORMATS.get(path.suffix.lower()):
            triples = [t for t in parse_rdf(data, syntax, path.name) if SKOS.holds(t[1]) and t[1].endswith("Match>")]
            marked = Marked([(value_of(s), value_of(p), value_of(o)) for s, p, o in triples if is_iri(o)], [])
        else:
            marked = _read_table(decode_document(data))
        if not any(marked):
            raise UnreadableError("No mapping in it is marked. Write accept or reject in the column “decision”.")
    except (UnreadableError, OSError) as error:
        raise UnreadableError(f"{path}: {cause_of(error)}") from None
    return marked


def _read_table(text: str) -> Marked:
    first_line = text.lstrip("\n\t,; ").partition("\n")[0]
    rows = rows_of(text, max("\t;,", key=first_line.count))
    header = [" ".join(cell.replace("_", " ").casefold().split()) for cell in next(rows, (0, []))[1]]
    for column in ("source", "target"):
        if column not in header and f"{column} iri" not in header:
            raise UnreadableError(f"It has no column “{column}”. Start from the output of `align --format csv`.")
    marked = Marked([], [])
    for line, cells in rows:
        row = dict(zip(header, map(str.strip, cells), strict=False))
        # A list with no such column has been reviewed by deleting rows.
        decision = row.get("decision", "").casefold() if "decision" in header else "accept"
        if not decision:
            continue
        if decision not in _YES | _NO:
            raise UnreadableError(f"Line {line} has the decision “{decision[:40]}”. Write accept or reject.")
        source, target = (row.get(f"{end} iri") or row.get(end, "").removeprefix("'") for end in ("source", "target"))
        if not source or not target:
            raise UnreadableError(f"Line {line} lacks a source or a target.")
        chosen = marked.accepted if decision in _YES else marked.rejected
        chosen.append((source, row.get("relation") or "exactMatch", target))
    return marked
