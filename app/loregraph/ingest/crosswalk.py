"""Runs the crosswalks in `loaders/`, which say what property each field of a format fills."""

import math
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import as_written, one_line, printable, tidy_lines, verbatim
from loregraph.ingest.dates import DATE_PROPERTIES, is_ambiguous, iso_date
from loregraph.ingest.decoding import decode_unicode
from loregraph.ingest.languages import language_tag
from loregraph.ingest.reading import Warn
from loregraph.knowledge import knowledge_path
from loregraph.store.terms import DCT, ID, LG, OWL, PREFIXES, RDF, SCHEMA, Namespace, Term, iri

Description = dict[Term, list[str]]
"""What is known of one thing: each property's clean values, of which there is at least one."""

FIELD = Namespace(f"{ID.base}field/")
"""Properties that are named after a source's own fields."""

_CLEANERS: dict[Term, Callable[[str], str]] = {
    SCHEMA.text: tidy_lines,
    SCHEMA.identifier: lambda text: printable(text).strip(),
}
_FURTHER_VALUES = {
    SCHEMA.identifier: DCT.identifier,
    SCHEMA.name: SCHEMA.alternateName,
    SCHEMA.text: SCHEMA.text,
    SCHEMA.description: SCHEMA.description,
    SCHEMA.inLanguage: DCT.language,
    SCHEMA.license: DCT.rights,
    SCHEMA.url: DCT.relation,
    **dict.fromkeys(DATE_PROPERTIES, DCT.date),
}
"""The properties that take one value, and where `keep-all` puts the others."""
_PROSE = (SCHEMA.text, SCHEMA.description)
_OPTIONS = {"subject-separator": str, "verbatim-text": bool, "keep-all": bool, "record": str, "files": str}


@dataclass(frozen=True)
class Crosswalk:
    properties: dict[str, Term]
    """By field, in order of precedence."""
    subject_separator: str | None = None
    verbatim_text: bool = False
    keep_all: bool = False
    record: str | None = None
    """The name of the XML element that it describes."""
    files: str | None = None
    """A pattern for the names of the tables that it describes."""
    dropped: frozenset[str] = frozenset()

    def describe(self, value_of_field: Callable[[str], object], warn: Warn) -> Description:
        description: Description = {}
        for field, predicate in self.properties.items():
            value = value_of_field(field)
            is_single = predicate in _FURTHER_VALUES
            if value is None or (is_single and not self.keep_all and predicate in description):
                continue
            values = self._clean(field, predicate, value)
            if is_single and values:
                if predicate not in description:
                    values = _take_one(description, predicate, values, warn)
                if not self.keep_all:
                    continue
                chosen = description.get(predicate, ())
                same = language_tag if predicate == SCHEMA.inLanguage else str
                values = [text for text in values if same(text) not in chosen]
                predicate = _FURTHER_VALUES[predicate]
            if values:
                description[predicate] = list(dict.fromkeys([*description.get(predicate, ()), *values]))
        for predicate in _PROSE:
            if len(description.get(predicate, ())) > 1:
                description[predicate] = ["\n".join(description[predicate])]
        return description

    def describe_mapping(self, fields: Mapping[Any, object], warn: Warn) -> Description:
        """Keys match in any letter case."""
        by_field: dict[str, object] = {}
        for key, value in fields.items():
            field = str(key).strip().lower()
            if value is not None and field in self.properties and by_field.setdefault(field, value) is not value:
                raise UnreadableError(f'"{field}" is given twice, in different letter case.')
        return self.describe(by_field.get, warn)

    def over(self, other: "Crosswalk") -> "Crosswalk":
        """Its own fields first, then the rest of the other's."""
        rest = {field: other.properties[field] for field in other.properties if field not in self.properties}
        properties = {field: term for field, term in (self.properties | rest).items() if field not in self.dropped}
        return replace(self, properties=properties, dropped=self.dropped | (other.dropped - set(self.properties)))

    def _clean(self, field: str, predicate: Term, value: object) -> list[str]:
        if not isinstance(value, str):
            texts = [_as_text(field, part) for part in (value if isinstance(value, list | tuple) else [value])]
        elif self.subject_separator and predicate in (SCHEMA.about, SCHEMA.keywords):
            texts = value.split(self.subject_separator)
        else:
            texts = [value]
        clean = _cleaner(predicate)
        if predicate == SCHEMA.text:
            texts, clean = ["\n".join(texts)], verbatim if self.verbatim_text else clean
        return list(filter(None, map(clean, texts)))


@cache
def _cleaner(predicate: Term) -> Callable[[str], str]:
    return as_written if FIELD.holds(predicate) else _CLEANERS.get(predicate, one_line)


def _take_one(description: Description, predicate: Term, values: list[str], warn: Warn) -> list[str]:
    """Gives the property its value, and returns the others."""
    chosen = values[0]
    if predicate == SCHEMA.inLanguage:
        tag = language_tag(chosen)
        if tag is None:
            warn(f'The language "{chosen}" was left out: it is not a code such as "en" or "pt-BR".')
        if tag:
            description[predicate] = [tag]
        return values if tag is None else values[1:]
    if predicate in DATE_PROPERTIES:
        # Repositories list the days of deposit and release beside that of publication.
        if len(values) > 1 and predicate != SCHEMA.dateModified:
            chosen = min(values, key=lambda text: iso_date(text) or "unknown")
        if is_ambiguous(chosen):
            warn("Dates such as 01/02/2020 were kept as text, since nothing shows which number is the day.")
        elif iso_date(chosen) is None:
            warn("Some dates were kept as text, since they are not a year, a month or a day such as 2020-02-01.")
    description[predicate] = [chosen]
    return [text for text in values if text != chosen]


def _as_text(field: str, value: object) -> str:
    if isinstance(value, str):
        return value
    # Data frames write a missing value as NaN, and whole numbers beside one as 7.0.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    raise UnreadableError(f'"{field}" must hold text or a number, or a list of them.')


def crosswalk(name: str, loaders: Path | None = None) -> Crosswalk:
    """The bundled one, under the user's file of the same name in `loaders`."""
    if loaders is None or not (file := loaders / f"{name}.toml").is_file():
        return _bundled(name)
    own, options = _read(file)
    merged = own.over(bundled := _bundled(name))
    return replace(bundled, properties=merged.properties, dropped=merged.dropped, **options)


def added_crosswalks(loaders: Path | None) -> list[Crosswalk]:
    """The user's crosswalks for formats of their own."""
    added = []
    for file in sorted(loaders.glob("[!.]*.toml")) if loaders else []:
        if not (knowledge_path("loaders") / file.name).exists():
            own, options = _read(file)
            if not options.keys() & {"record", "files"}:
                raise _faulty(file, 'it needs `record = "element"`, `files = "*.csv"` or the name of a bundled one')
            added.append(replace(own, **{"keep_all": True, **options}))
    return added


@cache
def _bundled(name: str) -> Crosswalk:
    fields, options = _read(knowledge_path("loaders") / f"{name}.toml")
    return replace(fields, **options)


def _read(file: Path) -> tuple[Crosswalk, dict[str, Any]]:
    """Its fields, and the options that it sets."""
    try:
        table = tomllib.loads(decode_unicode(file.read_bytes()))
    except (tomllib.TOMLDecodeError, UnreadableError) as error:
        raise _faulty(file, f"it is not valid TOML: {str(error).rstrip('.')}") from error
    fields = table.pop("fields", None)
    if not isinstance(fields, dict):
        raise _faulty(file, "it has no [fields] table")
    for option, value in table.items():
        if option not in _OPTIONS:
            raise _faulty(file, f'"{option}" is not one of the options, which are {", ".join(_OPTIONS)}')
        if not isinstance(value, _OPTIONS[option]):
            raise _faulty(file, f'"{option}" must be {"true or false" if _OPTIONS[option] is bool else "a string"}')
    properties = {field.lower(): _property(file, field, name) for field, name in fields.items() if name != ""}
    dropped = frozenset(field.lower() for field, name in fields.items() if name == "")
    return Crosswalk(properties, dropped=dropped), {option.replace("-", "_"): table[option] for option in table}


def _property(file: Path, field: str, name: object) -> Term:
    if not isinstance(name, str):
        raise _faulty(file, f'"{field}" must be given one property. Put a field with a dot in quotation marks')
    prefix, _, local = name.partition(":")
    bases = PREFIXES | {"field": FIELD.base, "http": "http:", "https": "https:"}
    try:
        term = iri(bases[prefix] + local)
    except (KeyError, ValueError):
        term = ""
    if not term or not local or any(reserved.holds(term) for reserved in (RDF, OWL)) or term == LG.inferred:
        raise _faulty(file, f'"{name}" is not a property such as schema:name, dct:source, field:shelf or an address')
    return term


def _faulty(file: Path, fault: str) -> UnreadableError:
    return UnreadableError(f"The crosswalk {file.name} cannot be used: {fault}.")
