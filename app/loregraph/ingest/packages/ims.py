"""Reads an IMS Content Package as a tree: package > course > module > lesson."""

from collections import defaultdict
from pathlib import PurePosixPath

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Container
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.documents import describe_document, is_document, named_after, suffix_of
from loregraph.ingest.files import cause_of
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages.manifest import (
    MANIFEST_NAME,
    Entry,
    Manifest,
    Resource,
    is_web_address,
    parse_manifest,
    paths_of,
)
from loregraph.ingest.reading import Warn, some_of
from loregraph.store.terms import LG, SCHEMA, Term, Triple, literal, number

_ASSET_TYPES = "css js map json xml xsd xsx dtd png jpg jpeg gif svg webp bmp ico woff woff2 ttf otf eot swf"
_ASSETS = {f".{extension}" for extension in _ASSET_TYPES.split()}


def read_package(files: Container, path: str, title: str, minter: Minter, warn: Warn) -> list[Triple]:
    """`path` is the manifest's folder inside the source; `title` serves if the manifest has none."""
    manifest_name = next(name for name in files if name.lower() == MANIFEST_NAME)
    try:
        manifest = parse_manifest(files[manifest_name](), warn)
    except (UnreadableError, OSError) as error:
        raise UnreadableError(f"{manifest_name}: {cause_of(error)}") from error
    return _Package(manifest, files, path, minter, warn).read(title)


class _Package:
    def __init__(self, manifest: Manifest, files: Container, path: str, minter: Minter, warn: Warn) -> None:
        self.manifest, self.files, self.path, self.minter, self.warn = manifest, files, path, minter, warn
        self.names_by_lower_case = {name.lower(): name for name in files}
        self.language = {key: value for key, value in manifest.description.items() if key == SCHEMA.inLanguage}
        self.triples: list[Triple] = []
        self.lessons: dict[str, Term] = {}
        self.titles: dict[Term, list[str]] = {}
        self.parts: defaultdict[Term, list[Term]] = defaultdict(list)
        self.placed: set[Term] = set()
        self.listed_by: dict[str, Term] = {}

    def read(self, title: str) -> list[Triple]:
        courses = self.manifest.organizations
        title = next((c.description[SCHEMA.name][0] for c in courses if SCHEMA.name in c.description), title)
        description = {SCHEMA.name: [title]} | self.manifest.description
        package = self.minter.mint("package", self.path)
        self.triples += self.minter.state(package, LG.Package, description)
        for entry in courses:
            course = self.minter.mint("course", f"{self.path}#{entry.identifier}")
            self.triples += self.minter.state(course, SCHEMA.Course, description | entry.description)
            self._attach(package, course)
            self._add_entries(course, entry.children)
        if not any(entry.children for entry in courses):
            for resource in self.manifest.resources.values():
                if resource.hrefs and suffix_of(self._locate(resource.hrefs[0])) not in _ASSETS - {".xml"}:
                    self._attach(package, self._lesson(resource, {}))
        self._add_other_files(package)
        return self.triples

    def _add_entries(self, parent: Term, entries: list[Entry]) -> None:
        for entry in entries:
            # A cartridge wraps its modules in one nameless item.
            is_wrapper = len(entries) == 1 and entry.children and not entry.description and not entry.reference
            node = parent if is_wrapper else self._node(entry)
            self._attach(parent, node)
            self._add_entries(node, entry.children)

    def _node(self, entry: Entry) -> Term:
        resource = self.manifest.resources.get(entry.reference)
        if resource and resource.hrefs:
            return self._lesson(resource, entry.description)
        identifier = f"{self.path}#{entry.identifier}"
        description = {SCHEMA.name: [entry.identifier or "Untitled"]} | entry.description
        if entry.reference:
            fault = "names no file" if resource else "is not in the manifest"
            self.warn(f'"{description[SCHEMA.name][0]}" refers to the resource {entry.reference}, which {fault}.')
            if not entry.children:
                return self._item(identifier, description)
        module = self.minter.mint("module", identifier)
        self.triples += self.minter.state(module, LG.Module, description)
        return module

    def _lesson(self, resource: Resource, stated: Description) -> Term:
        name, *others = map(self._locate, resource.hrefs)
        if name not in self.lessons:
            description = named_after(name) | self._content(name) | resource.description | stated
            self.lessons[name] = self._item(self._identifier(name), description)
        lesson = self.lessons[name]
        if (title := stated.get(SCHEMA.name)) and title != self.titles[lesson]:
            self.triples.append((lesson, SCHEMA.alternateName, literal(title[0])))
        for other in others:
            self.listed_by.setdefault(other, lesson)
        return lesson

    def _add_other_files(self, package: Term) -> None:
        """A lesson's first page often only launches the others, and manifests omit pages that are linked to."""
        listed = [self._locate(href) for resource in self.manifest.resources.values() for href in resource.hrefs]
        others = [name for name in dict.fromkeys([*listed, *self.files]) if name not in self.lessons]
        missing, unread = [], []
        for name in others:
            if name not in self.files:
                missing += [] if is_web_address(name) else [name]
            elif not is_document(name):
                unread += [] if suffix_of(name) in _ASSETS else [name]
            elif SCHEMA.text in (content := self._content(name)):
                self._attach(self.listed_by.get(name, package), self._item(self._identifier(name), content))
        if missing:
            self.warn(f"The manifest lists files that the package lacks: {some_of(missing)}.")
        if unread:
            self.warn(f"Files in formats that are not read from packages were left out: {some_of(unread)}.")

    def _locate(self, href: str) -> str:
        if is_web_address(href):
            return href
        paths = paths_of(href)
        # Packages made on Windows get away with the wrong letter case.
        found = (path if path in self.files else self.names_by_lower_case.get(path.lower()) for path in paths)
        return next(filter(None, found), paths[0])

    def _content(self, name: str) -> Description:
        if is_web_address(name):
            self.warn(f"{name} is a web address, and was not fetched.")
            return {SCHEMA.name: [name], SCHEMA.url: [name]}
        if name not in self.files:
            self.warn(f"{name} is missing from the package.")
        elif not is_document(name):
            self.warn(f"{name} is in a format that is not read, so the lesson has only its title.")
        else:
            try:
                return describe_document(self.files[name](), name, lambda cause: self.warn(f"{name}: {cause}"))
            except (UnreadableError, OSError, RecursionError) as error:
                self.warn(f"{name}: {cause_of(error)}")
        return {}

    def _identifier(self, name: str) -> str:
        return name if is_web_address(name) else str(PurePosixPath(self.path, name))

    def _item(self, identifier: str, description: Description) -> Term:
        item, triples = self.minter.item(identifier, self.language | description)
        self.titles[item] = description[SCHEMA.name]
        self.triples += triples
        return item

    def _attach(self, parent: Term, part: Term) -> None:
        # A file that is used twice is one item, which keeps its first position and must not come to hold itself.
        if part in self.placed and (part in self.parts[parent] or self._holds(part, parent)):
            return
        self.parts[parent].append(part)
        self.triples.append((parent, SCHEMA.hasPart, part))
        if part not in self.placed:
            self.placed.add(part)
            self.triples.append((part, SCHEMA.position, number(len(self.parts[parent]))))

    def _holds(self, whole: Term, part: Term) -> bool:
        level = {whole}
        while level and part not in level:
            level = {child for node in level for child in self.parts[node]}
        return bool(level)
