"""Reads H5P content: one item, or one for each chapter of an interactive book."""

import re
from collections.abc import Iterator
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.crosswalk import Description
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.packages.hrefs import is_web_address
from loregraph.ingest.packages.markup import joined
from loregraph.ingest.packages.tree import Tree, as_json
from loregraph.store.terms import SCHEMA

INDEX = "h5p.json"
_CONTENT = "content/content.json"
# An export may leave out its libraries, whose semantics tell content from the labels of buttons.
_USUAL_CONTENT = re.compile(
    r"text|textField|questions?|answers?|taskDescription|description|intro(duction)?|title|summary|statements?|clue|tip"
)
_NEVER_CONTENT = re.compile(
    r"l10n|i10n|a11y.*|UI|behaviour|override|confirm(Check|Retry)|metadata|copyright|endGame|.*[fF]eedback.*|alt|.*[cC]olor"
)
_GAP = re.compile(r"\*([^*:/\n]+)[^*\n]*\*")
_WITH_GAPS = ("H5P.Blanks", "H5P.DragText", "H5P.MarkTheWords")

_Field = dict[str, Any]


def grow(tree: Tree) -> None:
    index, content = _index_and_content(tree)
    description = {SCHEMA.name: [tree.title]} | _describe(tree, index)
    package, reader = tree.package(description), ContentReader(tree)
    library = str(index.get("mainLibrary"))
    if library == "H5P.InteractiveBook" and (chapters := _objects(content.get("chapters"))):
        for position, chapter in enumerate(chapters, 1):
            inner = chapter.get("chapter", chapter)
            metadata = inner.get("metadata") if isinstance(inner, dict) else None
            stated = _describe(tree, metadata) if isinstance(metadata, dict) else {}
            tree.attach(package, tree.item(f"{_CONTENT}#{position}", description | reader.describe(inner) | stated))
    else:
        tree.attach(package, tree.item(_CONTENT, description | describe_whole(tree)))


def describe_whole(tree: Tree) -> Description:
    """The text of H5P content that is one activity of a larger package."""
    index, content = _index_and_content(tree)
    return ContentReader(tree).describe({"library": index.get("mainLibrary"), "params": content})


def _index_and_content(tree: Tree) -> tuple[dict[str, Any], dict[str, Any]]:
    index, content = tree.require(INDEX, as_json), tree.require(_CONTENT, as_json)
    if not isinstance(index, dict) or not isinstance(content, dict):
        raise UnreadableError(f"{INDEX} and {_CONTENT} must each hold a JSON object.")
    return index, content


def _describe(tree: Tree, metadata: dict[str, Any]) -> Description:
    fields = {
        key.lower(): value for key, value in metadata.items() if isinstance(value, str) and value not in ("U", "und")
    }
    if fields.get("license", "").startswith("CC"):
        fields["license"] += " " + fields.get("licenseversion", "")
    authors = [author.get("name") for author in _objects(metadata.get("authors"))]
    values: dict[str, object] = {**fields, "authors": [name for name in authors if isinstance(name, str)]}
    return tree.minter.crosswalk("h5p").describe(values.get, tree.warn)


def _objects(value: object) -> list[dict[str, Any]]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


class ContentReader:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.semantics_files = {
            name.partition("/")[0].rsplit("-", 1)[0]: name for name in tree.files if name.endswith("/semantics.json")
        }
        self.semantics: dict[str, _Field | None] = {}

    def describe(self, content: object) -> Description:
        """`content` has a "library" and its "params"."""
        return joined(map(describe_fragment, self._texts(content, "", None, "")))

    def _texts(self, value: object, key: str, field: _Field | None, library: str) -> Iterator[str]:
        if _NEVER_CONTENT.fullmatch(key) or (field and field.get("common")):
            return
        fields = _objects(field.get("fields")) if field else []
        if field and len(fields) == 1 and not (isinstance(value, dict) and str(fields[0].get("name")) in value):
            # A group of one field is stored as that field.
            yield from self._texts(value, key, fields[0], library)
        elif isinstance(value, str):
            is_content = _USUAL_CONTENT.fullmatch(key) if field is None else _is_authored(value, field)
            if is_content and not is_web_address(value):
                markup = _GAP.sub(r"\1", value) if library in _WITH_GAPS else value
                yield markup if "</" in markup else markup.replace("\n", "<br>")
        elif isinstance(value, list):
            each = field.get("field") if field else None
            for part in value:
                yield from self._texts(part, key, each if isinstance(each, dict) else None, library)
        elif isinstance(value, dict) and "library" in value and "params" in value:
            library = str(value["library"]).partition(" ")[0]
            yield from self._texts(value["params"], "", self._semantics_of(library), library)
        elif isinstance(value, dict):
            by_name = {str(part.get("name")): part for part in fields}
            for name in by_name or value:
                yield from self._texts(value.get(name), name, by_name.get(name), library)

    def _semantics_of(self, library: str) -> _Field | None:
        if library not in self.semantics:
            name = self.semantics_files.get(library)
            fields = _objects(self.tree.attempt(name, as_json)) if name else []
            if fields:
                fields[0].pop("default", None)  # A form opens with its content, for which a default is only an example.
            self.semantics[library] = {"fields": fields} if fields else None
        return self.semantics[library]


def _is_authored(value: str, field: _Field) -> bool:
    """Labels and messages have a default. What an author writes has none, or is important, or may hold HTML."""
    is_free = "default" not in field or field.get("widget") == "html" or field.get("importance") == "high"
    return field.get("type") == "text" and is_free
