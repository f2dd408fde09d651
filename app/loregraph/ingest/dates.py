"""Normalises stated dates to ISO 8601, without guessing which number is the day."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from loregraph.store.terms import SCHEMA, XSD, Term, literal

DATE_PROPERTIES = frozenset({SCHEMA.datePublished, SCHEMA.dateCreated, SCHEMA.dateModified})

_MONTH_NAMES = (
    "january januar janvier enero januari",
    "february februar février febrero februari",
    "march märz mars marzo maart",
    "april avril abril",
    "may mai mayo mei",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto augustus",
    "september septembre septiembre sept",
    "october oktober octobre octubre okt",
    "november novembre noviembre",
    "december dezember décembre diciembre dez",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in (*names.split(), names[:3])}
# Cataloguers write "c1996.", "[1996]" and "©1996".
_YEAR = re.compile(r"\[?[c©p℗]? ?([12]\d{3})\]?\.?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?|([12]\d{3})(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?:,? \d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?", re.ASCII | re.I)
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})", re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", re.ASCII)
_WORDS = re.compile(r"(\d+)(?:st|nd|rd|th|er)?|(?!de\b|of\b)\b([^\W\d]+)")
_TYPES = {4: XSD.gYear, 7: XSD.gYearMonth, 10: XSD.date}


@lru_cache(maxsize=2**16)
def iso_date(stated: str, day_first: bool | None = None) -> str | None:
    """A year, a month, a day or a moment. None if it is no date, or could be either of two."""
    with suppress(ValueError, OverflowError):
        if year := _YEAR.fullmatch(stated):
            return year[1]
        if _MOMENT.match(stated):
            return datetime.fromisoformat(stated).isoformat().replace("+00:00", "Z")
        if found := _YEAR_FIRST.fullmatch(stated):
            return _iso(*map(int, filter(None, found.groups())))
        if found := _MONTH_AND_YEAR.fullmatch(stated):
            return _iso(int(found[2]), int(found[1]))
        if found := _YEAR_LAST.fullmatch(stated):
            first, second = int(found[1]), int(found[3])
            order = _shows_day_first(found)
            order = day_first if order is None else order
            if order is None and first != second:
                return None
            return _iso(int(found[4]), *((second, first) if order else (first, second)))
        return _from_words(stated)
    return None


def is_ambiguous(stated: str) -> bool:
    return iso_date(stated) is None and iso_date(stated, True) is not None


def is_day_first(column: Iterable[str]) -> bool | None:
    """What dates such as 25/12/2020 show of the others in their column. None if none does, or they disagree."""
    orders = {_shows_day_first(found) for found in map(_YEAR_LAST.fullmatch, column) if found} - {None}
    return orders.pop() if len(orders) == 1 else None


def date_literal(stated: str) -> Term:
    iso = iso_date(stated)
    return f'"{iso}"^^{_TYPES.get(len(iso), XSD.dateTime)}' if iso else literal(stated)


def _shows_day_first(found: re.Match[str]) -> bool | None:
    first_is_day, second_is_day = int(found[1]) > 12, int(found[3]) > 12
    return None if first_is_day == second_is_day else first_is_day


def _iso(year: int, month: int, day: int | None = None) -> str:
    return date(year, month, 1 if day is None else day).isoformat()[: 7 if day is None else 10]


def _from_words(stated: str) -> str | None:
    parts = _WORDS.findall(stated.lower())
    names = [name for _, name in parts if name]
    numbers = sorted((number for number, _ in parts if number), key=len, reverse=True)
    if len(names) != 1 or names[0] not in _MONTHS or len(numbers) not in (1, 2) or len(numbers[0]) != 4:
        return None
    return _iso(int(numbers[0]), _MONTHS[names[0]], *map(int, numbers[1:]))
