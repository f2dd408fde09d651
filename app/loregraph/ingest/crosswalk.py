"""Runs the crosswalks in `loaders/`, which say what property each field of a format fills."""

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line, printable, tidy_lines, verbatim
from loregraph.ingest.languages import language_tag
from loregraph.ingest.reading import Warn
from loregraph.knowledge import knowledge_path
from loregraph.store.terms import PREFIXES, SCHEMA, Namespace, Term

Description = dict[Term, list[str]]
"""What is known of one thing: each property's clean values, of which there is at least one."""

_CLEANERS: dict[Term, Callable[[str], str]] = {
    SCHEMA.text: tidy_lines,
    SCHEMA.identifier: lambda text: printable(text).strip(),
}


@dataclass(frozen=True)
class Crosswalk:
    properties: dict[str, Term]
    """By field, in order of precedence."""
    subject_separator: str | None
    verbatim_text: bool

    def describe(self, value_of_field: Callable[[str], object], warn: Warn) -> Description:
        description: Description = {}
        for field, predicate in self.properties.items():
            value = value_of_field(field)
            if value is None or (predicate in description and predicate != SCHEMA.about):
                continue
            if values := self._clean(field, predicate, value, warn):
                description.setdefault(predicate, []).extend(values)
        return description

    def describe_mapping(self, fields: Mapping[Any, object], warn: Warn) -> Description:
        """Keys match in any letter case."""
        by_field: dict[str, object] = {}
        for key, value in fields.items():
            field = str(key).strip().lower()
            if value is not None and field in self.properties and by_field.setdefault(field, value) is not value:
                raise UnreadableError(f'"{field}" is given twice, in different letter case.')
        return self.describe(by_field.get, warn)

    def _clean(self, field: str, predicate: Term, value: object, warn: Warn) -> list[str]:
        parts = value if isinstance(value, list | tuple) else [value]
        texts = [_as_text(field, part) for part in parts]
        if predicate == SCHEMA.about:
            if self.subject_separator and isinstance(value, str):
                texts = value.split(self.subject_separator)
            return list(filter(None, map(one_line, texts)))
        if predicate == SCHEMA.text:
            texts = ["\n".join(texts)]
        clean = verbatim if predicate == SCHEMA.text and self.verbatim_text else _CLEANERS.get(predicate, one_line)
        first = next(filter(None, map(clean, texts)), "")
        if first and predicate == SCHEMA.inLanguage:
            tag = language_tag(first)
            if tag is None:
                warn(f'The language "{first}" was left out: it is not a code such as "en" or "pt-BR".')
            first = tag or ""
        return [first] if first else []


def _as_text(field: str, value: object) -> str:
    if isinstance(value, str):
        return value
    # Data frames write a missing value as NaN, and whole numbers beside one as 7.0.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    raise UnreadableError(f'"{field}" must hold text or a number, or a list of them.')


@cache
def crosswalk(name: str) -> Crosswalk:
    table = tomllib.loads((knowledge_path("loaders") / f"{name}.toml").read_text("utf-8"))
    properties = {}
    for field, prefixed in table["fields"].items():
        prefix, _, local = prefixed.partition(":")
        properties[field] = Namespace(PREFIXES[prefix])[local]
    return Crosswalk(properties, table.get("subject-separator"), table.get("verbatim-text", False))
