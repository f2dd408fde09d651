"""Reads a Moodle backup. Only what is named here or in its crosswalks is read, so that nothing of a learner's is."""

import re
from collections import defaultdict
from functools import partial
from io import BytesIO

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line, printable
from loregraph.ingest.containers import Allowance, archive_container
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.documents import is_document, suffix_of
from loregraph.ingest.files import cause_of
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.packages.h5p import ContentReader, describe_whole
from loregraph.ingest.packages.markup import child_text, joined
from loregraph.ingest.packages.moodle_questions import QuestionBank, as_number
from loregraph.ingest.packages.tree import FAULTS, Tree, as_json, as_xml
from loregraph.ingest.reading import some_of
from loregraph.store.terms import SCHEMA, Term

INDEX = "moodle_backup.xml"
_COURSE, _FILES = "course/course.xml", "files.xml"
_TEACHERS_FILES = re.compile(
    r"""mod_\w+/intro | mod_(resource|folder|page|scorm|imscp)/content | mod_book/chapter
      | mod_assign/(introattachment|activityattachment) | mod_lesson/(page_contents|mediafile)
      | mod_h5pactivity/package | mod_workshop/instruct(authors|reviewers) | course/(section|summary|overviewfiles)""",
    re.VERBOSE,
)


def grow(tree: Tree) -> None:
    _Backup(tree).grow()


def refuse_version_1(tree: Tree) -> None:
    """Read as a plain archive, it would give up its learners' submissions."""
    raise UnreadableError("It is a backup of Moodle 1. Restore it in a later Moodle, and back it up from there.")


class _Backup:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.index = tree, tree.require(INDEX, as_xml)
        self.questions = QuestionBank(tree)
        self.attachments = self._attachments()
        self.h5p_allowance = Allowance(0)
        self.unread: list[str] = []
        self.missing: list[str] = []
        self.subsections: dict[str, tuple[Element, Element]] = {}
        self.activities: defaultdict[str, list[Element]] = defaultdict(list)
        for entry in self.index.iterfind("information/contents/activities/activity"):
            self.activities[child_text(entry, "sectionid")].append(entry)

    def grow(self) -> None:
        tree = self.tree
        root = tree.attempt(_COURSE, as_xml) if _COURSE in tree.files else None
        description = self._describe(self.index) | self._describe(root)
        package, course = tree.package(description), tree.course("course", description)
        tree.attach(package, course)
        sections = []
        for entry in self.index.iterfind("information/contents/sections/section"):
            section = tree.attempt(f"{child_text(entry, 'directory')}/section.xml", as_xml)
            sections.append((entry, entry if section is None else section))
        self.subsections = {parent: pair for pair in sections if (parent := child_text(pair[0], "parentcmid"))}
        for entry, section in sorted(sections, key=lambda pair: as_number(pair[1].findtext("number"))):
            if not child_text(entry, "parentcmid"):
                self._add_section(course, entry, section)
        # A backup of one activity has no sections.
        while self.activities:
            for entry in self.activities.pop(next(iter(self.activities))):
                self._add_activity(course, entry)
        self._add_files(course, "course", self.attachments.pop("course", {}))
        for name, questions in self.questions.rest():
            tree.add_if_text(package, name, questions)
        if self.missing:
            tree.warn(f"The backup lists files that it lacks: {some_of(self.missing)}.")
        tree.warn_of_unread(self.unread)

    def _describe(self, element: Element | None) -> Description:
        description = {} if element is None else self.tree.describe(element, "moodle")
        # Moodle shows a name as HTML.
        if "</" in (name := description.get(SCHEMA.name, [""])[0]):
            description[SCHEMA.name] = list(map(one_line, describe_fragment(name).get(SCHEMA.text, [name])))
        return description

    def _add_section(self, parent: Term, entry: Element, section: Element) -> None:
        key = child_text(entry, "sectionid")
        title = child_text(entry, "title") or key
        stated = self._describe(section) if section is not entry else {}
        module = self.tree.module(
            f"section_{key}", {SCHEMA.name: [f"Section {title}" if title.isdecimal() else title]} | stated
        )
        self.tree.attach(parent, module)
        order = {key: place for place, key in enumerate(child_text(section, "sequence").split(","))}
        for activity in sorted(
            self.activities.pop(key, []), key=lambda a: order.get(child_text(a, "moduleid"), len(order))
        ):
            self._add_activity(module, activity)
        self._add_files(module, f"sections/section_{key}", self.attachments.pop(f"section {key}", {}))

    def _add_activity(self, parent: Term, entry: Element) -> None:
        tree, kind, key = self.tree, child_text(entry, "modulename"), child_text(entry, "moduleid")
        if key in self.subsections:
            self._add_section(parent, *self.subsections.pop(key))
            return
        folder = child_text(entry, "directory")
        if folder in tree.targets:
            return
        root = tree.attempt(f"{folder}/{kind}.xml", as_xml)
        activity = None if root is None else next(root.iterchildren(kind), None)
        files = {} if root is None else self.attachments.pop(root.get("contextid", ""), {})
        description = {SCHEMA.name: [child_text(entry, "title") or folder]} | self._describe(activity)
        if activity is not None:
            description |= joined([description, self._further_text(activity, files)])
        item = tree.targets[f"#{key}"] = tree.item(folder, description, f"{folder}/")
        tree.attach(parent, item)
        if activity is not None and kind == "book":
            self._add_chapters(item, folder, activity)
        self._add_files(item, folder, files)

    def _further_text(self, activity: Element, files: dict[str, str]) -> Description:
        if activity.tag == "quiz":
            return self.questions.asked_in(activity)
        if activity.tag == "resource" and len(files) == 1:
            return self._document(*files.popitem())
        try:
            return self._h5p_text(activity, files)
        except FAULTS as error:
            self.tree.warn(f"{child_text(activity, 'name')}: {cause_of(error)}")
            return {}

    def _h5p_text(self, activity: Element, files: dict[str, str]) -> Description:
        tree = self.tree
        if activity.tag == "hvp":
            params = as_json(child_text(activity, "json_content").encode())
            return ContentReader(tree).describe({"library": child_text(activity, "machine_name"), "params": params})
        name = next((name for name in files if suffix_of(name) == ".h5p"), None)
        if activity.tag != "h5pactivity" or name is None:
            return {}
        with archive_container(tree.require(files.pop(name), BytesIO), self.h5p_allowance) as inside:
            return describe_whole(Tree(inside, tree.path, name, tree.minter, tree.warn))

    def _add_chapters(self, book: Term, folder: str, activity: Element) -> None:
        main = book
        for chapter in sorted(activity.iterfind("chapters/chapter"), key=lambda c: as_number(c.findtext("pagenum"))):
            name = f"{folder}/chapter_{chapter.get('id')}"
            item = self.tree.item(name, {SCHEMA.name: ["Untitled"]} | self._describe(chapter))
            is_subchapter = child_text(chapter, "subchapter") == "1"
            self.tree.attach(main if is_subchapter else book, item)
            main = main if is_subchapter else item

    def _attachments(self) -> dict[str, dict[str, str]]:
        """By owner, the name that each file was given, and the one that it is stored under."""
        root = self.tree.attempt(_FILES, as_xml) if _FILES in self.tree.files else None
        attachments: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for file in () if root is None else root.iterfind("file"):
            field = partial(child_text, file)
            area, digest = f"{field('component')}/{field('filearea')}", field("contenthash")
            if field("filename") != "." and _TEACHERS_FILES.fullmatch(area):
                owner = field("contextid") if area.startswith("mod_") else "course"
                owner = f"section {field('itemid')}" if area == "course/section" else owner
                name = printable(field("filepath") + field("filename")).lstrip("/")
                attachments[owner][name] = f"files/{digest[:2]}/{digest}"
        return attachments

    def _add_files(self, parent: Term, folder: str, files: dict[str, str]) -> None:
        for name, stored in sorted(files.items()):
            self.tree.add_if_text(parent, f"{folder}/{name}", self._document(name, stored))

    def _document(self, name: str, stored: str) -> Description:
        if not is_document(name):
            self.unread.append(name)
        elif stored not in self.tree.files:
            self.missing.append(name)
        else:
            return self.tree.document(stored, name)
        return {}
