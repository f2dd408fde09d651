"""Recognises a table's columns by their names, and describes its rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import FIELD, Description
from loregraph.ingest.dates import DATE_PROPERTIES, is_day_first, iso_date
from loregraph.ingest.languages import is_known_language
from loregraph.ingest.minting import Minter, iri_in
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.describing import CONTENT, describe_fields
from loregraph.store.terms import DCT, SCHEMA, Term, slug

Cell = str | list[str]
"""A list has been split already."""

NEEDED = "a title, a description or a text, under a name such as Title, dc.title or Abstract"

_PREFIX = re.compile(r"^(?:dc|dct|dcterms|schema|lrmi)[.:_ ]|^https?://.*[/#]")
_NOTE = re.compile(r"\[[^\[\]]*\]$|\([^()]*\)$|@[\w-]+$")
_LANGUAGE_SUFFIX = re.compile(r"(.+)[ _.-]([a-z]{2,3})")
_NOT_IN_KEY = re.compile(r"[\W_]+")
_MAX_NAME_LENGTH = 100
_DAY_NUMBER, _DAY_ZERO = re.compile(r"([1-5]\d{4})(?:\.\d+)?", re.ASCII), date(1899, 12, 30)
_FIRST_DAY_NUMBER = 25569
"""1970. Below it, five digits are more likely a mistyped year."""
_CONTACT = re.compile(r".*e?mail(?:address)?|(?:tele)?phone(?:number)?|ipaddress|password")
_LEARNER = re.compile(r"(?:student|learner|pupil)(?:name|id|number)?|firstname|givenname|lastname|surname|username")
_THREAD = re.compile(r"thread(?:id)?|replyto|inreplyto")
# Any list of people or things has a "name" and an "id", so it takes one of these to make it a catalogue.
_BESIDE_A_NAME = {SCHEMA.author, SCHEMA.keywords, SCHEMA.license, SCHEMA.publisher, SCHEMA.learningResourceType}
_PIPES, _DOUBLE_PIPES = re.compile(r"\|+"), re.compile(r"\|\|")
_SEPARATORS = (_PIPES, re.compile(r" \* "), re.compile(r"(?<!&amp);"))
_SEPARATORS_OF: dict[Term, tuple[re.Pattern[str], ...]] = {
    **dict.fromkeys([*CONTENT, SCHEMA.alternateName, SCHEMA.identifier], ()),
    **dict.fromkeys([SCHEMA.url, DCT.identifier, DCT.relation], (_PIPES, re.compile(r";\s"))),
    **dict.fromkeys(
        [
            *DATE_PROPERTIES,
            *(SCHEMA[name] for name in ("about", "keywords", "author", "contributor", "audience", "teaches")),
            *(SCHEMA[name] for name in ("learningResourceType", "educationalLevel", "encodingFormat")),
        ],
        _SEPARATORS,
    ),
    SCHEMA.publisher: (_PIPES,),
    SCHEMA.license: _SEPARATORS[:2],
    SCHEMA.inLanguage: (re.compile(r"[|;,*]+"),),
}


class Columns:
    def __init__(self, path: str, minter: Minter) -> None:
        crosswalk = minter.crosswalk("columns").over(minter.crosswalk("dublin-core"))
        for added in minter.added_crosswalks:
            if added.files and fnmatchcase(PurePosixPath(path).name.lower(), added.files.lower()):
                crosswalk = added.over(crosswalk)
        self._crosswalk = crosswalk
        self._dropped = set(map(_key, crosswalk.dropped))
        self._known: dict[str, tuple[int, Term]] = {}
        for rank, (field, predicate) in enumerate(crosswalk.properties.items()):
            self._known.setdefault(_key(field), (rank, predicate))

    def recognised(self, names: Sequence[str]) -> list[Term]:
        return [self._known[key][1] for key in map(self._key_of, names) if key in self._known]

    def hold_records(self, names: Sequence[str]) -> bool:
        if self._are_of_people(names):
            return False
        found = self.recognised([name for name in names if _key(name) != "name"])
        is_named = SCHEMA.name in self.recognised(names)
        return any(predicate in CONTENT or (is_named and predicate in _BESIDE_A_NAME) for predicate in found)

    def _are_of_people(self, names: Sequence[str]) -> bool:
        """A roster or a grade sheet, in which "Title" is "Ms" or "Dr", and "Name" a person's."""
        own = [_key(name) for name in names if self._key_of(name) not in self._known or _key(name) == "name"]
        has_contact = any(map(_CONTACT.fullmatch, own))
        is_catalogue = not _BESIDE_A_NAME.isdisjoint(self.recognised(names))
        return not is_catalogue and (any(map(_LEARNER.fullmatch, own)) or (has_contact and "name" in own))

    def _is_personal(self, name: str, names: list[str]) -> bool:
        """A way to reach someone, or who wrote a message. A crosswalk may still ask for the first."""
        if known := self._known.get(self._key_of(name)):
            return known[1] == SCHEMA.author and any(_THREAD.fullmatch(_key(other)) for other in names)
        return bool(_CONTACT.fullmatch(_key(name)) or _LEARNER.fullmatch(_key(name)))

    def describe(
        self, names: list[str], rows: Sequence[Sequence[Cell]], warn: Warn
    ) -> Iterator[tuple[str, Description]]:
        """Each row with its number. None may be longer than `names`."""
        ranked = []
        if personal := [name for name in names if self._is_personal(name, names)]:
            warn(f"Columns of personal data were left out: {some_of(personal)}.")
        for place, name in enumerate(names):
            if (key := self._key_of(name)) not in self._dropped and name not in personal:
                own = FIELD[slug(one_line(name))[:_MAX_NAME_LENGTH] or f"column-{place + 1}"]
                ranked.append((*self._known.get(key, (len(self._known) ** 2, own)), place))
        ranked.sort(key=lambda column: (column[0], column[2]))
        properties = {str(place): predicate for _, predicate, place in ranked}
        crosswalk = replace(self._crosswalk, properties=properties, subject_separator=None)
        splitters = {place: self._splitter(predicate, place, rows, warn) for _, predicate, place in ranked}
        # A number could be another row's id.
        prefix = "row-" if SCHEMA.identifier in properties.values() else ""
        for number, row in enumerate(rows, 1):
            fields = {
                str(place): splitters[place](cell) if isinstance(cell, str) else cell
                for place, cell in enumerate(row)
                if cell and place in splitters
            }
            yield f"{prefix}{number}", describe_fields(crosswalk, fields.get, warn)

    def _key_of(self, name: str) -> str:
        """The most exact form of it that the crosswalk has."""
        whole = name[: 2 * _MAX_NAME_LENGTH].strip().lower()
        bare = _PREFIX.sub("", _NOTE.sub("", whole).strip())
        forms = [whole, _PREFIX.sub("", whole), bare]
        if (suffixed := _LANGUAGE_SUFFIX.fullmatch(bare)) and suffixed[2] != "id" and is_known_language(suffixed[2]):
            forms += [suffixed[1]] if self._known.get(_key(suffixed[1]), (0, ""))[1] in CONTENT else []
        if bare.startswith("subject."):
            forms.append("subject")
        return next((key for key in map(_key, forms) if key in self._known or key in self._dropped), "")

    def _splitter(
        self, predicate: Term, place: int, rows: Sequence[Sequence[Cell]], warn: Warn
    ) -> Callable[[str], list[str]]:
        separators = _SEPARATORS_OF.get(predicate, (_DOUBLE_PIPES,))
        column = (cell for row in rows if place < len(row) and isinstance(cell := row[place], str))
        if (stated := self._crosswalk.subject_separator) and predicate in (SCHEMA.about, SCHEMA.keywords):
            separators = (re.compile(re.escape(stated)),)
        elif predicate == SCHEMA.keywords and not any(found.search(cell) for cell in column for found in separators):
            separators = (re.compile(", "),)

        def split(cell: str) -> list[str]:
            for separator in separators:
                if len(parts := separator.split(cell)) > 1:
                    return parts
            if predicate == SCHEMA.about and "://" in cell and all(map(iri_in, cell.split())):
                return [subject.rstrip(",") for subject in cell.split()]
            return [cell]

        if predicate in DATE_PROPERTIES:
            day_first = is_day_first(part.strip() for cell in set(column) for part in split(cell))
            return lambda cell: [_date(part.strip(), day_first, warn) for part in split(cell)]
        return split


def _date(stated: str, day_first: bool | None, warn: Warn) -> str:
    if (serial := _DAY_NUMBER.fullmatch(stated)) and int(serial[1]) >= _FIRST_DAY_NUMBER:
        warn("Dates of five digits were read as a spreadsheet's count of days, in which 43915 is 2020-03-25.")
        return (_DAY_ZERO + timedelta(int(serial[1]))).isoformat()
    return iso_date(stated, day_first) or stated


def _key(name: str) -> str:
    return _NOT_IN_KEY.sub("", one_line(name).casefold())
