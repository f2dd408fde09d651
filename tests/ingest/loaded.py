"""Writes small sources, and looks at what is read from them."""

import zipfile
from pathlib import Path

from loregraph.ingest import read_source
from loregraph.store.terms import LG, RDF, SCHEMA, value_of


def write(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path: Path, files: dict[str, str | bytes]) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


class Loaded:
    def __init__(self, path: Path, name: str = "src") -> None:
        self.reading = read_source(path, name)
        self.triples = [triple for member in self.reading.members for triple in member.triples]
        self.refused = {problem.path: problem.cause for problem in self.reading.refused}
        self.warnings = "\n".join(problem.cause for problem in self.reading.warnings)

    def objects(self, subject: str, predicate: str) -> list[str]:
        return [o for s, p, o in self.triples if s == subject and p == predicate]

    def values(self, subject: str, predicate: str) -> list[str]:
        return [value_of(term) for term in self.objects(subject, predicate)]

    def typed(self, type_: str) -> list[str]:
        return [s for s, p, o in self.triples if p == RDF.type and o == type_]

    def of_items(self, name: str) -> list[str | None]:
        """Each item's first value of a schema.org property."""
        return [next(iter(self.values(item, SCHEMA[name])), None) for item in self.typed(LG.Item)]


def load_file(folder: Path, name: str, content: str | bytes) -> Loaded:
    return Loaded(write(folder, {name: content}) / name)
