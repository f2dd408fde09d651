"""Literals as the values that built-ins compute with."""

import math
import re
from datetime import UTC, datetime
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from pyoxigraph import RdfFormat, Store

from loregraph.store.terms import XSD, Term, Triple, datatype_of, is_iri, literal, value_of

LONGEST_TEXT = 10_000_000
MOST_DIGITS = 1000

_INTEGER_NAMES = """integer int long short byte nonNegativeInteger positiveInteger nonPositiveInteger negativeInteger
    unsignedLong unsignedInt unsignedShort unsignedByte"""
_INTEGERS = {XSD[name] for name in _INTEGER_NAMES.split()}
_TEXTS = {None, XSD.string, XSD.anyURI, XSD.token, XSD.normalizedString, XSD.language}
_COMPLETION_OF_DATE = {XSD.date: "T00:00:00", XSD.gYearMonth: "-01T00:00:00", XSD.gYear: "-01-01T00:00:00"}
_DATE_AND_ZONE = re.compile(r"(.*?)(Z|[+-]\d\d:\d\d)?$")
_DECIMAL_PLACES = Decimal("1e-18")  # as many as SPARQL queries keep
_WIDE = Context(prec=MOST_DIGITS + 20)


class TooMuchError(Exception):
    """A rule went past a limit."""


class Opaque(NamedTuple):
    """An IRI, or a literal of an unknown type or a wrong form. It is equal to itself, and has no order."""

    term: Term


def canonical(term: Term) -> Term:
    """As queries give it, so that rules match "01"^^xsd:int with 1."""
    return _canonical(term) if term[0] == '"' and term[-1] == ">" else term


def canonical_triple(triple: Triple) -> Triple:
    return triple if triple[2][0] == "<" else (triple[0], triple[1], canonical(triple[2]))


@lru_cache(100_000)
def _canonical(term: Term) -> Term:
    store = Store()
    store.load(f"<x:s> <x:p> {term} .", RdfFormat.N_TRIPLES, lenient=True)
    return str(next(iter(store)).object)


def to_value(term: Term) -> Any:
    """A str, bool, int, Decimal, float, datetime or Opaque. A text's language is dropped."""
    if is_iri(term):
        return Opaque(term)
    datatype, text = datatype_of(term), value_of(term)
    try:
        if datatype in _TEXTS:
            return text
        if datatype in _INTEGERS:
            return int(text)
        if datatype == XSD.decimal and (number := Decimal(text)).is_finite():
            return number
        if datatype in (XSD.double, XSD.float):
            return float(text)
        if datatype == XSD.boolean:
            return {"true": True, "1": True, "false": False, "0": False}[text]
        if datatype in (XSD.dateTime, XSD.dateTimeStamp, *_COMPLETION_OF_DATE):
            completion = _COMPLETION_OF_DATE.get(datatype or "", "")
            moment = datetime.fromisoformat(_DATE_AND_ZONE.sub(rf"\g<1>{completion}\g<2>", text, count=1))
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, KeyError):
        pass
    return Opaque(term)


def to_term(value: str | bool | int | Decimal | float) -> Term:
    if isinstance(value, str):
        check_length(len(value))
        return literal(value)
    if isinstance(value, bool):
        return f'"{str(value).lower()}"^^{XSD.boolean}'
    if isinstance(value, float):
        text = "NaN" if math.isnan(value) else repr(value).replace("inf", "INF")
        return canonical(f'"{text}"^^{XSD.double}')
    check_digits(Decimal(value).adjusted())
    if isinstance(value, int):
        return f'"{value}"^^{XSD.integer}'
    rounded = value.quantize(_DECIMAL_PLACES, context=_WIDE).normalize(_WIDE)
    return f'"{rounded or Decimal(0):f}"^^{XSD.decimal}'


def check_length(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise TooMuchError(f"it makes a text of more than {LONGEST_TEXT:,} characters")


def check_digits(digits: float) -> None:
    if digits >= MOST_DIGITS:
        raise TooMuchError(f"it makes a number of more than {MOST_DIGITS:,} digits")


def is_number(value: object) -> bool:
    return type(value) in (int, Decimal, float)


def promoted(numbers: list[Any]) -> list[Any]:
    """All as the widest of their types: integer, decimal, double."""
    types = set(map(type, numbers))
    return list(map(float if float in types else Decimal if Decimal in types else int, numbers))
