"""Reads an IMS Content Package, a SCORM package or a Common Cartridge: package > course > module > lesson."""

from loregraph.ingest.crosswalk import Description
from loregraph.ingest.documents import is_document, named_after, suffix_of
from loregraph.ingest.packages.activities import ACTIVITY_SUFFIXES, describe_activity, describe_activity_root
from loregraph.ingest.packages.hrefs import is_web_address
from loregraph.ingest.packages.manifest import Entry, Resource, read_manifest
from loregraph.ingest.packages.markup import joined
from loregraph.ingest.packages.tree import ASSETS, Tree, overlay
from loregraph.ingest.reading import some_of
from loregraph.store.terms import SCHEMA, Term, literal

_CANVAS_MARK = "course_settings/canvas_export.txt"
_CANVAS_QUIZ_SETTINGS = "assessment_meta.xml"
_CANVAS_QUESTIONS = "non_cc_assessments/"


def grow(tree: Tree) -> None:
    _Package(tree).grow()


class _Package:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.manifest = tree, read_manifest(tree)
        self.titles: dict[Term, list[str]] = {}
        self.listed_by: dict[str, Term] = {}
        self.absorbed = {_CANVAS_MARK}
        """Files that make no item of their own."""

    def grow(self) -> None:
        tree, courses, resources = self.tree, self.manifest.organizations, self.manifest.resources
        title = next((c.description[SCHEMA.name] for c in courses if SCHEMA.name in c.description), [tree.title])
        description = {SCHEMA.name: title} | self.manifest.description
        package = tree.package(description)
        for entry in courses:
            course = tree.course(entry.identifier, overlay(description, entry.description))
            tree.attach(package, course)
            self._add_entries(course, entry.children)
        if not any(entry.children for entry in courses):
            self._add_as_lessons(package)
        self._absorb_variants()
        self._add_other_files(package)
        for identifier, resource in resources.items():
            if resource.names and resource.names[0] in tree.targets:
                tree.targets.setdefault(f"#{identifier}", tree.targets[resource.names[0]])

    def _add_entries(self, parent: Term, entries: list[Entry]) -> None:
        for entry in entries:
            # A cartridge wraps its modules in one nameless item.
            is_wrapper = len(entries) == 1 and entry.children and not entry.description and not entry.reference
            node = parent if is_wrapper else self._node(entry)
            if not is_wrapper:
                self.tree.attach(parent, node)
            self._add_entries(node, entry.children)

    def _add_as_lessons(self, package: Term) -> None:
        for resource in self.manifest.resources.values():
            name = resource.names[0] if resource.names else _CANVAS_MARK
            if name not in self.absorbed and suffix_of(name) not in ASSETS - {".xml"}:
                self.tree.attach(package, self._lesson(resource, {}))

    def _node(self, entry: Entry) -> Term:
        resource = self.manifest.resources.get(entry.reference)
        if resource and resource.names:
            return self._lesson(resource, entry.description)
        description = {SCHEMA.name: [entry.identifier or "Untitled"]} | entry.description
        if resource and (content := describe_activity_root(self.tree, resource.inline)):
            return self.tree.item(f"#{entry.identifier}", content | description)
        if entry.reference:
            fault = "names no file" if resource else "is not in the manifest"
            self.tree.warn(f'"{description[SCHEMA.name][0]}" refers to the resource {entry.reference}, which {fault}.')
            if not entry.children:
                return self.tree.item(f"#{entry.identifier}", description)
        module = self.tree.module(entry.identifier, description)
        self.tree.targets.setdefault(f"#{entry.identifier}", module)
        return module

    def _lesson(self, resource: Resource, stated: Description) -> Term:
        name, *others = resource.names
        lesson = self.tree.targets.get(name)
        if lesson is None:
            by_file = named_after(name) or {SCHEMA.name: ["Untitled"]}
            description = overlay(by_file, self._content(name, resource), resource.description, stated)
            lesson = self.tree.item(name, description)
            self.titles[lesson] = description[SCHEMA.name]
        if (title := stated.get(SCHEMA.name)) and title != self.titles.get(lesson):
            self.tree.triples.append((lesson, SCHEMA.alternateName, literal(title[0])))
        for other in others:
            self.listed_by.setdefault(other, lesson)
        return lesson

    def _absorb_variants(self) -> None:
        """Of two forms of one resource, the one in the tree is kept, or else the newer."""
        for older in self.manifest.resources.values():
            for newer in filter(None, map(self.manifest.resources.get, older.variants)):
                if older.names and newer.names and newer.names[0] in self.tree.files:
                    self.absorbed.add((newer if older.names[0] in self.tree.targets else older).names[0])

    def _add_other_files(self, package: Term) -> None:
        """A lesson's first page often only launches the others, and manifests omit pages that are linked to."""
        tree, resources = self.tree, self.manifest.resources.values()
        opened_by = {resource.names[0]: resource for resource in resources if resource.names}
        listed = [name for resource in resources for name in resource.names]
        missing, unread = [], []
        # A quiz comes before the files that it absorbs.
        for name in sorted(dict.fromkeys([*listed, *tree.files]), key=_is_quiz_companion):
            resource = opened_by.get(name)
            if name in tree.targets or name in self.absorbed:
                continue
            if name not in tree.files:
                missing += [] if is_web_address(name) else [name]
            elif is_document(name) or (resource and suffix_of(name) in ACTIVITY_SUFFIXES):
                content = self._content(name, resource, is_lesson=False)
                if content.keys() & {SCHEMA.text, SCHEMA.url}:
                    description = overlay(named_after(name), content, resource.description if resource else {})
                    tree.attach(self.listed_by.get(name, package), tree.item(name, description))
            else:
                unread.append(name)
        if missing:
            tree.warn(f"The manifest lists files that the package lacks: {some_of(missing)}.")
        tree.warn_of_unread(unread)

    def _content(self, name: str, resource: Resource | None, *, is_lesson: bool = True) -> Description:
        tree = self.tree
        if is_web_address(name):
            tree.warn(f"{name} is a web address, and was not fetched.")
            return {SCHEMA.name: [name], SCHEMA.url: [name]}
        if name not in tree.files or is_document(name):
            return tree.document(name)
        if resource and suffix_of(name) in ACTIVITY_SUFFIXES and (content := describe_activity(tree, name)):
            return self._with_canvas_quiz(content, resource)
        if is_lesson:
            tree.warn(f"{name} is in a format that is not read, so the lesson has only its title.")
        return {}

    def _with_canvas_quiz(self, content: Description, resource: Resource) -> Description:
        """Canvas keeps a quiz's instructions apart, and a fuller copy of its questions."""
        needed = filter(None, map(self.manifest.resources.get, resource.dependencies))
        names = dict.fromkeys(name for other in needed for name in other.names if _is_quiz_companion(name))
        instructions, questions = [], content
        for name in (name for name in names if name in self.tree.files and name not in self.absorbed):
            self.absorbed.add(name)
            part = describe_activity(self.tree, name)
            if not name.startswith(_CANVAS_QUESTIONS):
                instructions.append(part)
            elif len(part.get(SCHEMA.text, [""])[0]) > len(questions.get(SCHEMA.text, [""])[0]):
                questions = part
        return content | joined([*instructions, questions])


def _is_quiz_companion(name: str) -> bool:
    return name.startswith(_CANVAS_QUESTIONS) or name.endswith(_CANVAS_QUIZ_SETTINGS)
