"""SWRL's built-ins for comparisons, maths, Booleans and strings, which XPath's functions define.

One that is given a value of the wrong type, or that has no result, does not hold.
"""

import math
import operator
import re
import sys
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from loregraph.reasoning.values import (
    Opaque,
    TooMuchError,
    check_digits,
    check_length,
    is_number,
    promoted,
    to_term,
    to_value,
)
from loregraph.store.terms import SWRLB, Term, value_of

_MANY = sys.maxsize
_SECONDS_TO_MATCH = 2
_NO_RESULT = (TypeError, ValueError, ArithmeticError, IndexError)


class Builtin(NamedTuple):
    function: Callable[..., Any]
    arity: range
    binds: bool
    """Whether the first argument is the function's result for the others. If not, the function tests them all."""

    @property
    def arity_in_words(self) -> str:
        if self.arity.stop > _MANY:
            return f"{self.arity.start} or more"
        return " or ".join(map(str, self.arity))

    def holds(self, first: Term, others: Sequence[Term]) -> bool:
        try:
            if self.binds:
                return any(_equal(to_value(first), to_value(result)) for result in self.results(others))
            return bool(self.function(to_value(first), *map(to_value, others)))
        except _NO_RESULT:
            return False

    def results(self, others: Sequence[Term]) -> list[Term]:
        try:
            result = self.function(*map(to_value, others))
            return list(map(to_term, dict.fromkeys(result) if isinstance(result, list) else [result]))
        except _NO_RESULT:
            return []


def _equal(one: Any, other: Any) -> bool:
    if is_number(one) and is_number(other):
        one, other = promoted([one, other])
    return type(one) is type(other) and bool(one == other)


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], bool]:
    def in_order(one: Any, other: Any) -> bool:
        if is_number(one) and is_number(other):
            one, other = promoted([one, other])
        return type(one) is type(other) and not isinstance(one, Opaque) and bool(compare(one, other))

    return in_order


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    def on_numbers(*values: Any) -> Any:
        if not all(map(is_number, values)):
            raise TypeError
        return function(*promoted(list(values)))

    return on_numbers


def _textual(function: Callable[..., Any]) -> Callable[..., Any]:
    def on_texts(*values: Any) -> Any:
        if not all(isinstance(value, str) for value in values):
            raise TypeError
        return function(*values)

    return on_texts


def _divide(one: Any, other: Any) -> Any:
    if isinstance(one, float):
        return one / other if other else one * math.copysign(math.inf, other)
    return Decimal(one) / other


def _integer_divide(one: Any, other: Any) -> int:
    return math.trunc(Fraction(one) / Fraction(other))


def _mod(one: Any, other: Any) -> Any:
    """With the sign of the dividend."""
    return math.fmod(one, other) if isinstance(one, float) else one - other * _integer_divide(one, other)


def _pow(base: Any, exponent: Any) -> Any:
    if isinstance(base, float):
        return math.pow(base, exponent)
    check_digits(float(exponent) * math.log10(abs(base)) if base else 0)
    return base**exponent if exponent >= 0 else Decimal(base) ** exponent


def _round(number: Any) -> Any:
    """Halves go up."""
    return type(number)(math.floor(Fraction(number) + Fraction(1, 2)))


def _round_half_to_even(number: Any, places: Any = 0) -> Any:
    if not is_number(number) or type(places) is not int:
        raise TypeError
    check_digits(abs(places))
    return round(number, places)


def _not(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError
    return not value


def _concat(*values: Any) -> str:
    """Numbers and Booleans too, as they are written."""
    if not all(isinstance(value, str | bool) or is_number(value) for value in values):
        raise TypeError
    return "".join(value if isinstance(value, str) else value_of(to_term(value)) for value in values)


def _substring(text: Any, start: Any, *length: Any) -> str:
    """Counted from 1."""
    if not isinstance(text, str) or not all(map(is_number, (start, *length))):
        raise TypeError
    first = int(_round(start)) - 1
    return text[max(first, 0) : max(first + int(_round(length[0])), 0) if length else None]


def _translate(text: str, old: str, new: str) -> str:
    return text.translate({ord(letter): new[at : at + 1] for at, letter in reversed(list(enumerate(old)))})


@lru_cache(1000)
def _pattern(pattern: str, flags: str) -> Any:
    # Unlike `re`, it has XPath's \p{…}, and can give up on a pattern that backtracks without end.
    import regex  # type: ignore[import-untyped,unused-ignore]

    if set(flags) - set("imsx"):
        raise ValueError(f"“{flags}” has flags other than i, m, s and x")
    try:
        return regex.compile(f"(?{flags}){pattern}" if flags else pattern)
    except regex.error as error:
        raise ValueError(f"“{pattern}” is not a regular expression ({error})") from None


def _search(method: str, pattern: str, flags: str, *arguments: Any) -> Any:
    try:
        return getattr(_pattern(pattern, flags), method)(*arguments, timeout=_SECONDS_TO_MATCH)
    except TimeoutError:
        raise TooMuchError(f"the pattern “{pattern}” takes more than {_SECONDS_TO_MATCH} s on one text") from None


def _replace(text: str, pattern: str, replacement: str, flags: str = "") -> Any:
    length = len(text)

    def expand(match: Any) -> str:
        nonlocal length
        groups = [match[0], *match.groups(""), *[""] * 9]
        new = re.sub(r"\\([\\$])|\$(\d)", lambda part: part[1] or groups[int(part[2])], replacement)
        check_length(length := length + len(new) - len(match[0]))
        return new

    return _search("sub", pattern, flags, expand, text)


def _tokenize(text: str, pattern: str, flags: str = "") -> Any:
    # Splitting also returns what the pattern's groups matched.
    return _search("split", pattern, flags, text)[:: _pattern(pattern, flags).groups + 1] if text else []


def _test(function: Callable[..., Any], most: int = 2) -> Builtin:
    return Builtin(function, range(2, most + 1), binds=False)


def _function(function: Callable[..., Any], least: int = 2, most: int = 0) -> Builtin:
    return Builtin(function, range(least, (most or least) + 1), binds=True)


BUILTINS = {
    SWRLB.equal: _test(_equal),
    SWRLB.notEqual: _test(lambda one, other: not _equal(one, other)),
    SWRLB.lessThan: _test(_ordering(operator.lt)),
    SWRLB.lessThanOrEqual: _test(_ordering(operator.le)),
    SWRLB.greaterThan: _test(_ordering(operator.gt)),
    SWRLB.greaterThanOrEqual: _test(_ordering(operator.ge)),
    SWRLB.add: _function(_numeric(lambda *numbers: sum(numbers)), 2, _MANY),
    SWRLB.subtract: _function(_numeric(operator.sub), 3),
    SWRLB.multiply: _function(_numeric(lambda *numbers: math.prod(numbers)), 2, _MANY),
    SWRLB.divide: _function(_numeric(_divide), 3),
    SWRLB.integerDivide: _function(_numeric(_integer_divide), 3),
    SWRLB.mod: _function(_numeric(_mod), 3),
    SWRLB.pow: _function(_numeric(_pow), 3),
    SWRLB.unaryPlus: _function(_numeric(operator.pos)),
    SWRLB.unaryMinus: _function(_numeric(operator.neg)),
    SWRLB.abs: _function(_numeric(abs)),
    SWRLB.ceiling: _function(_numeric(lambda number: type(number)(math.ceil(number)))),
    SWRLB.floor: _function(_numeric(lambda number: type(number)(math.floor(number)))),
    SWRLB.round: _function(_numeric(_round)),
    SWRLB.roundHalfToEven: _function(_round_half_to_even, 2, 3),
    SWRLB.sin: _function(_numeric(math.sin)),
    SWRLB.cos: _function(_numeric(math.cos)),
    SWRLB.tan: _function(_numeric(math.tan)),
    SWRLB.booleanNot: _function(_not),
    SWRLB.stringEqualIgnoreCase: _test(_textual(lambda one, other: one.casefold() == other.casefold())),
    SWRLB.stringConcat: _function(_concat, 2, _MANY),
    SWRLB.substring: _function(_substring, 3, 4),
    SWRLB.stringLength: _function(_textual(len)),
    SWRLB.normalizeSpace: _function(_textual(lambda text: re.sub(r"[ \t\r\n]+", " ", text).strip(" "))),
    SWRLB.upperCase: _function(_textual(str.upper)),
    SWRLB.lowerCase: _function(_textual(str.lower)),
    SWRLB.translate: _function(_textual(_translate), 4),
    SWRLB.contains: _test(_textual(operator.contains)),
    SWRLB.containsIgnoreCase: _test(_textual(lambda text, part: part.casefold() in text.casefold())),
    SWRLB.startsWith: _test(_textual(str.startswith)),
    SWRLB.endsWith: _test(_textual(str.endswith)),
    SWRLB.substringBefore: _function(_textual(lambda text, part: text[: max(text.find(part), 0)]), 3),
    SWRLB.substringAfter: _function(_textual(lambda text, part: text.partition(part)[2] if part else text), 3),
    SWRLB.matches: _test(_textual(lambda text, pattern, flags="": _search("search", pattern, flags, text)), 3),
    SWRLB.replace: _function(_textual(_replace), 4, 5),
    SWRLB.tokenize: _function(_textual(_tokenize), 3, 4),
}

_PLACES_OF_PATTERN_AND_FLAGS = {SWRLB.matches: (1, 2), SWRLB.replace: (2, 4), SWRLB.tokenize: (2, 3)}


def check_constants(builtin: Term, arguments: Sequence[Term]) -> None:
    """Raises ValueError for a malformed regular expression, which would otherwise just never match."""
    if places := _PLACES_OF_PATTERN_AND_FLAGS.get(builtin):
        written = {at: value_of(argument) for at, argument in enumerate(arguments) if argument[0] == '"'}
        _pattern(*(written.get(at, "") for at in places))
