"""What every kind of package is read into: parts in order, and the links between them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any, TypeVar

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Container
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element, decode_unicode, parse_xml
from loregraph.ingest.documents import describe_document, suffix_of
from loregraph.ingest.files import cause_of
from loregraph.ingest.links import web_iri
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages.hrefs import is_web_address, link_targets, paths_of
from loregraph.ingest.packages.markup import describe_element, with_plain_tags
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.xml_records import describe_record
from loregraph.ingest.titles import inferred_title, with_marks
from loregraph.store.terms import LG, SCHEMA, Term, Triple, number, value_of

FAULTS = (UnreadableError, OSError, RecursionError)
_ASSET_TYPES = "css js map json xml xsd xsx dtd png jpg jpeg gif svg webp bmp ico woff woff2 ttf otf eot swf"
ASSETS = {f".{extension}" for extension in _ASSET_TYPES.split()}
Parsed = TypeVar("Parsed")


def as_xml(data: bytes) -> Element:
    return with_plain_tags(parse_xml(data))


def as_json(data: bytes) -> Any:
    try:
        return json.loads(decode_unicode(data), strict=False)
    except ValueError as error:
        raise UnreadableError(f"It is not valid JSON: {error}.") from error


def overlay(*layers: Description) -> Description:
    """Later layers win. What one states is no longer inferred."""
    merged: Description = {}
    inferred: list[str] = []
    for layer in layers:
        merged |= layer
        inferred = [term for term in inferred if term not in layer] + layer.get(LG.inferred, [])
    merged.pop(LG.inferred, None)
    return merged | ({LG.inferred: inferred} if inferred else {})


class Tree:
    def __init__(self, files: Container, path: str, title: str, minter: Minter, warn: Warn) -> None:
        """`path` is the package's folder inside the source; `title` serves if the package has none."""
        self.files, self.path, self.title, self.minter, self.warn = files, path, title, minter, warn
        self.triples: list[Triple] = []
        self.language: Description = {}
        self.targets: dict[str, Term] = {}
        """What a link can lead to, by path or by "#" and an alias."""
        self._names_by_lower_case = {name.lower(): name for name in files}
        self._parts: defaultdict[Term, set[Term]] = defaultdict(set)
        self._placed: set[Term] = set()
        self._links: list[tuple[Term, str, list[str]]] = []

    def locate(self, href: str, folder: str = "") -> str:
        if is_web_address(href):
            return href
        paths = paths_of(href, folder)
        return next(filter(None, map(self._existing, paths)), paths[0])

    def require(self, name: str, parse: Callable[[bytes], Parsed], known_as: str = "") -> Parsed:
        """For a file without which there is no package."""
        found = self._existing(name)
        if found is None:
            raise UnreadableError(f"{name} is missing from the package.")
        try:
            return parse(self.files[found]())
        except FAULTS as error:
            raise UnreadableError(f"{known_as or found}: {cause_of(error)}") from error

    def attempt(self, name: str, parse: Callable[[bytes], Parsed], known_as: str = "") -> Parsed | None:
        """For a file that the rest can do without: its fault is a warning."""
        try:
            return self.require(name, parse, known_as)
        except UnreadableError as error:
            self.warn(str(error))
            return None

    def document(self, name: str, known_as: str = "") -> Description:
        """`known_as` is the name that people see, if the file is stored under another."""
        shown = known_as or name

        def describe(data: bytes) -> Description:
            return describe_document(data, shown, lambda cause: self.warn(f"{shown}: {cause}"))

        return self.attempt(name, describe, known_as) or {}

    def describe(self, element: Element, crosswalk_name: str) -> Description:
        return describe_element(element, self.minter.crosswalk(crosswalk_name), self.warn)

    def record(self, element: Element) -> Description:
        return describe_record(element, self.minter, self.warn) or {}

    def package(self, description: Description) -> Term:
        self.language = {key: values for key, values in description.items() if key == SCHEMA.inLanguage}
        return self._group("package", LG.Package, self.path, self.title, description)

    def course(self, identifier: str, description: Description) -> Term:
        return self._group("course", SCHEMA.Course, f"{self.path}#{identifier}", self.title, description)

    def module(self, identifier: str, description: Description) -> Term:
        return self._group("module", LG.Module, f"{self.path}#{identifier}", identifier or "Untitled", description)

    def item(self, name: str, description: Description, origin: str = "") -> Term:
        """`name` is a path in the package, "#" and a name, or a web address. Links are relative to `origin`, or it."""
        identifier = str(PurePosixPath(self.path, name))
        if name.startswith("#") or is_web_address(name):
            identifier = self.path + name if name.startswith("#") else name
        item, triples = self.minter.item(identifier, with_marks(self.language | _with_web_links(description)))
        self.triples += triples
        self.targets.setdefault(name, item)
        self._links.append((item, origin or name, description.get(SCHEMA.mentions, [])))
        return item

    def attach(self, parent: Term, part: Term) -> None:
        # A file that is used twice is one item, which keeps its first position and must not come to hold itself.
        if part in self._placed and (part in self._parts[parent] or self._holds(part, parent)):
            return
        self._parts[parent].add(part)
        self.triples.append((parent, SCHEMA.hasPart, part))
        if part not in self._placed:
            self._placed.add(part)
            self.triples.append((part, SCHEMA.position, number(len(self._parts[parent]))))

    def add_if_text(self, parent: Term, name: str, description: Description) -> None:
        if SCHEMA.text in description:
            self.attach(parent, self.item(name, description))

    def warn_of_unread(self, names: Iterable[str]) -> None:
        if unread := [name for name in names if suffix_of(name) not in ASSETS]:
            self.warn(f"Files in formats that are not read from packages were left out: {some_of(unread)}.")

    def finish(self) -> list[Triple]:
        for item, origin, hrefs in self._links:
            for href in (href for href in hrefs if not is_web_address(href)):
                names = (self._existing(name) or name for name in link_targets(href, origin))
                target = next(filter(None, map(self.targets.get, names)), item)
                if target != item:
                    self.triples.append((item, SCHEMA.mentions, target))
        return self.triples

    def _existing(self, name: str) -> str | None:
        # Packages made on Windows get away with the wrong letter case.
        return name if name in self.files else self._names_by_lower_case.get(name.lower())

    def _group(self, kind: str, type_: Term, identifier: str, title: str, description: Description) -> Term:
        node = self.minter.mint(kind, identifier)
        self.triples += self.minter.state(node, type_, with_marks(inferred_title(title) | _with_web_links(description)))
        return node

    def _holds(self, whole: Term, part: Term) -> bool:
        level = {whole}
        while level and part not in level:
            level = {child for node in level for child in self._parts[node]}
        return bool(level)


def _with_web_links(description: Description) -> Description:
    rest = {key: values for key, values in description.items() if key != SCHEMA.mentions}
    outer = [value_of(link) for link in map(web_iri, description.get(SCHEMA.mentions, [])) if link]
    return rest | ({SCHEMA.mentions: outer} if outer else {})
