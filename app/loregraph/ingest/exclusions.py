"""What a folder may hold that must not be loaded with it."""

from collections.abc import Iterable
from pathlib import Path

from loregraph.ingest.reading import Member, Problem, Reading, some_of
from loregraph.store.terms import ID, LG, RDF, SKOS

_OWN_TYPES = (LG.Item, SKOS.ConceptScheme)
_OWN_SUBJECTS = (f"<{ID.base}item/", f"<{ID.base}scheme/learned>")
_EXPORTED_ROW = f'"iri": "{ID.base}item/'.encode()


def leave_out(reading: Reading, folder: Path, private: Iterable[Path]) -> None:
    """Files of private sources would be published, and Loregraph's own exports would be learned from twice."""
    hidden = [path.resolve() for path in private]
    reasons = {
        "Files of a private source were left out": [
            m for m in reading.members if hidden and any(map((folder / m.path).resolve().is_relative_to, hidden))
        ],
        "Exports of a library were left out": [m for m in reading.members if _is_export(folder, m)],
    }
    for reason, members in reasons.items():
        if paths := {member.path for member in members}:
            reading.warnings.append(Problem(".", f"{reason}: {some_of(sorted(paths))}."))
            reading.members = [member for member in reading.members if member.path not in paths]


def _is_export(folder: Path, member: Member) -> bool:
    name = member.path.lower().removesuffix(".gz")
    if member.path.lower().endswith(".jsonl"):
        with (folder / member.path).open("rb") as file:
            return _EXPORTED_ROW in file.readline(2000)
    is_rdf = name.endswith((".ttl", ".owl", ".rdf", ".nt"))
    return is_rdf and any(
        p == RDF.type and o in _OWN_TYPES and s.startswith(_OWN_SUBJECTS) for s, p, o in member.triples
    )
