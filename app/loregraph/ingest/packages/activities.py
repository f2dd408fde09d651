"""The XML files of a cartridge or a QTI package: questions, assignments, discussion topics and links."""

from loregraph.ingest.crosswalk import Description
from loregraph.ingest.decoding import Element
from loregraph.ingest.packages.markup import attribute, describe_body
from loregraph.ingest.packages.tree import Tree, as_xml
from loregraph.store.terms import SCHEMA

ACTIVITY_SUFFIXES = (".xml", ".qti")
_ROOTS = {"questestinterop", "assessmenttest", "assignment", "topic", "weblink", "cartridge_basiclti_link", "quiz"}
_NOT_ASKED = ("feedbackinline", "feedbackblock", "templateblock", "templateinline", "rubricblock")
_LINES = ("prompt", "simplechoice", "simpleassociablechoice", "inlinechoice", "gaptext")


def describe_activity(tree: Tree, name: str) -> Description:
    """Empty for XML of another kind."""
    return describe_activity_root(tree, tree.attempt(name, as_xml))


def describe_activity_root(tree: Tree, root: Element | None) -> Description:
    if root is None or root.tag not in (*_ROOTS, "assessmentitem"):
        return {}
    for text in root.iter("mattext"):
        text.set("texttype", attribute(text, "texttype") or "text/plain")
    description = tree.describe(root, "cartridge-activity")
    if (body := root.find("itembody")) is not None:
        description |= describe_body(body, _NOT_ASKED, _LINES)
    return description if description.keys() & {SCHEMA.name, SCHEMA.text, SCHEMA.url} else {}
