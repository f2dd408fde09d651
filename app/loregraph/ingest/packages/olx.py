"""Reads an Open edX course or library (OLX): chapters, sequences and units are modules, and their blocks items."""

import re

from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element, decode_unicode
from loregraph.ingest.documents import is_document, named_after, suffix_of
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.packages.markup import describe_body, joined
from loregraph.ingest.packages.tree import Tree, as_json, as_xml, overlay
from loregraph.ingest.titles import inferred_title
from loregraph.store.terms import SCHEMA, Term

COURSE, LIBRARY = "course.xml", "library.xml"
_GROUPS = (
    *("chapter", "sequential", "vertical", "conditional", "split_test", "library_content", "itembank"),
    *("problemset", "videosequence", "wrapper"),
)
_SETTINGS = ("wiki", "textbook", "show")
_NOT_SHOWN = (
    *("script", "solution", "answer", "demandhint", "hintgroup", "choicehint", "compoundhint", "optionhint"),
    *("correcthint", "stringequalhint", "additional_answer", "codeparam", "assessments", "rubric", "title"),
)
_LINES = ("label", "description", "choice", "option", "prompt", "text", "instructions")
_PAGES = re.compile(r"about/overview\.html|(tabs|info|static)/.*")
_TRANSCRIPTS = (".srt", ".vtt", ".sjson")
_CREATIVE_COMMONS = re.compile(r"creative-commons:\s*ver=([\d.]+)\s+(.+)")


def grow(tree: Tree) -> None:
    _Course(tree).grow()


class _Course:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.policy: dict[str, object] = {}
        self.nodes: dict[str, Term] = {}

    def grow(self) -> None:
        tree = self.tree
        pointer = tree.require(COURSE if tree.locate(COURSE) in tree.files else LIBRARY, as_xml)
        run = pointer.get("url_name", "")
        policy = tree.attempt(name, as_json) if (name := f"policies/{run}/policy.json") in tree.files else None
        self.policy = policy if isinstance(policy, dict) else {}
        root = tree.require(name, as_xml) if (name := _file_of(pointer)) in tree.files or _points(pointer) else pointer
        root.set("org", pointer.get("org", ""))
        description = self._stated(root, f"course/{run}")
        if (name := "about/short_description.html") in tree.files and (summary := self._page(name).get(SCHEMA.text)):
            description[SCHEMA.description] = [one_line(summary[0])]
        package, course = tree.package(description), tree.course(run, description)
        tree.attach(package, course)
        self._add_children(course, root, f"course/{run}", description.get(SCHEMA.name, [tree.title]))
        pages = [name for name in tree.files if _PAGES.fullmatch(name) and suffix_of(name) not in _TRANSCRIPTS]
        for name in filter(is_document, pages):
            content = (
                overlay(named_after(name), self._page(name)) if suffix_of(name) == ".html" else tree.document(name)
            )
            tree.add_if_text(package, name, content)
        tree.warn_of_unread(name for name in pages if not is_document(name))

    def _add_children(self, parent: Term, element: Element, key: str, title: list[str]) -> None:
        for position, child in enumerate(element.iterchildren("*"), 1):
            if child.tag not in _SETTINGS:
                self._add(parent, child, f"{child.tag}/{child.get('url_name') or f'{key}/{position}'}", title)

    def _add(self, parent: Term, element: Element, key: str, title: list[str]) -> None:
        """`title` is the nearest one above, for a block that has none."""
        tree = self.tree
        if key in self.nodes and _points(element):
            tree.attach(parent, self.nodes[key])
            return
        alias = element.get("url_name")
        # Blocks of plug-ins have no file, though they may look like pointers.
        if _points(element) and (
            _file_of(element) in tree.files or element.tag in (*_GROUPS, "html", "problem", "video")
        ):
            found = tree.attempt(_file_of(element), as_xml)
            if found is None:
                return
            element = found
        stated = self._stated(element, key)
        if element.tag in _GROUPS:
            node = tree.module(key, inferred_title(title[0]) | stated)
        else:
            node = tree.item(key, overlay(inferred_title(title[0]), self._content(element), stated))
        self.nodes[key] = tree.targets[f"#{alias}"] = node
        tree.attach(parent, node)
        if element.tag in _GROUPS:
            self._add_children(node, element, key, stated.get(SCHEMA.name, title))

    def _stated(self, element: Element, key: str) -> Description:
        policy = self.policy.get(key)
        for setting in ("display_name", "language", "license"):
            if isinstance(policy, dict) and isinstance(value := policy.get(setting), str):
                element.set(setting, one_line(value))
        if licence := _CREATIVE_COMMONS.fullmatch(element.get("license", "")):
            element.set("license", f"CC {'-'.join(licence[2].split())} {licence[1]}")
        return self.tree.describe(element, "olx")

    def _content(self, block: Element) -> Description:
        if block.tag == "html" and (stem := block.get("filename")):
            return self._page(f"html/{stem.removesuffix('.html')}.html")
        if block.tag == "video":
            return self._transcript(block)
        if block.get("prompts_type") == "html":
            return joined(describe_fragment(prompt.text or "") for prompt in block.iterfind(".//prompt/description"))
        question = describe_fragment(block.get("question", ""))
        return joined([question, describe_body(block, _NOT_SHOWN, _LINES)])

    def _page(self, name: str) -> Description:
        """Unlike a document, it may be empty."""
        return self.tree.attempt(name, lambda data: describe_fragment(decode_unicode(data))) or {}

    def _transcript(self, video: Element) -> Description:
        """In the course's language, else the first."""
        tree = self.tree
        sources = {"en": f"subs_{video.get('sub')}.srt.sjson"}
        for transcript in video.iter("transcript"):
            language = transcript.get("language") or transcript.get("language_code", "")
            sources[language] = transcript.get("src") or f"{video.get('edx_video_id')}-{language}.srt"
        located = {language: tree.locate(source, "static") for language, source in sources.items()}
        names = {language: name for language, name in located.items() if name in tree.files}
        if not names:
            return {}
        wanted = tree.language.get(SCHEMA.inLanguage, ["en"])[0].partition("-")[0]
        name = names.get(wanted) or next(iter(names.values()))
        if is_document(name):
            return joined([tree.document(name)])
        cues = tree.attempt(name, as_json)
        lines = cues.get("text") if isinstance(cues, dict) else None
        return (
            joined([describe_fragment(" ".join(filter(None, map(_as_line, lines))))]) if isinstance(lines, list) else {}
        )


def _as_line(cue: object) -> str:
    return cue if isinstance(cue, str) else ""


def _points(element: Element) -> bool:
    """Whether it only names the file that defines it."""
    is_bare = set(element.keys()) <= {"url_name", "org", "course", "xblock-family"}
    return is_bare and bool(element.get("url_name")) and not len(element) and not (element.text or "").strip()


def _file_of(pointer: Element) -> str:
    return f"{pointer.tag}/{pointer.get('url_name', '').replace(':', '/')}.xml"
