"""What a folder may hold that must not be loaded with it."""

from collections.abc import Iterable
from pathlib import Path

from loregraph.ingest.documents import suffix_of
from loregraph.ingest.reading import Member, Problem, Reading, some_of
from loregraph.store.terms import ID, ITEM_PREFIX, LG, OWL, RDF, SKOS

_OWN_TYPES = (LG.Item, SKOS.ConceptScheme, OWL.Ontology)
_OWN_SUBJECTS = (ITEM_PREFIX, f"<{ID.base}scheme/learned>", ID.library)
_OPENING = 2000
_MARKS_OF_EXPORTS = {
    ".jsonl": f'"iri": "{ID.base}item/',
    ".csv": '"given_iris","assigned_labels"',
    ".xml": f">{ID.base}library</request>",
    **dict.fromkeys([".json", ".jsonld"], f'"assigned":{{"@id":"{LG.base}isClassified"'),
}


def unwanted(reading: Reading, folder: Path, private: Iterable[Path]) -> tuple[set[str], list[Problem]]:
    """The members to leave out, and warnings that name them.

    Files of private sources would be published, and Loregraph's own exports would be learned from twice.
    """
    hidden = [path.resolve() for path in private]
    places = {member.path: (folder / member.path).resolve() for member in (reading.members if hidden else ())}
    found = {
        "Files of a private source": [path for path, place in places.items() if any(map(place.is_relative_to, hidden))],
        "Exports of a library": [member.path for member in reading.members if _is_export(folder, member)],
    }
    warnings = [Problem(".", f"{what} were left out: {some_of(paths)}.") for what, paths in found.items() if paths]
    return {path for paths in found.values() for path in paths}, warnings


def _is_export(folder: Path, member: Member) -> bool:
    name = member.path.lower().removesuffix(".gz")
    if (mark := _MARKS_OF_EXPORTS.get(suffix_of(member.path))) and (folder / member.path).is_file():
        with (folder / member.path).open("rb") as file:
            return mark.encode() in file.read(_OPENING)
    is_rdf = name.endswith((".ttl", ".owl", ".rdf", ".nt"))
    return is_rdf and any(
        p == RDF.type and o in _OWN_TYPES and s.startswith(_OWN_SUBJECTS) for s, p, o in member.triples
    )
