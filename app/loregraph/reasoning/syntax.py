"""SWRL's readable syntax, as Protégé's SWRLTab has it: `lg:hasTerm(?i, term:orbit) -> lg:isClassified(?i, ...)`."""

import re
from collections.abc import Iterator

from loregraph.errors import UsageError
from loregraph.reasoning.rules import Atom, is_variable
from loregraph.store.terms import PREFIXES, RDF, XSD, Term, datatype_of, iri, is_iri, literal, value_of

_NAME = r"<[^<>\s]*>|[\w.-]*:[\w.%-]*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<mark>->|→|[(),∧]|\^(?!\^))|(?P<variable>\?\w+)
    |(?P<text>"(?:\\.|[^"\\])*")(?:@(?P<language>[A-Za-z-]+)|\^\^(?P<datatype>{_NAME}))?
    |(?P<name>{_NAME})|(?P<number>[+-]?\d+(?:\.\d+)?)|(?P<word>\w+)|(?P<other>\S))""",
    re.VERBOSE,
)
_LOCAL_NAME = re.compile(r"[\w-]+")


def parse_rule(text: str) -> tuple[tuple[Atom, ...], tuple[Atom, ...]]:
    """A rule's body and head."""
    tokens = _TOKEN.finditer(text)
    sides: list[list[Atom]] = [[]]
    while True:
        sides[-1].append(_atom(tokens))
        token = next(tokens, None)
        if token is None and len(sides) == 2:
            return tuple(sides[0]), tuple(sides[1])
        if token and token["mark"] in ("->", "→") and len(sides) == 1:
            sides.append([])
        elif not token or token["mark"] not in ("^", "∧", ","):
            raise _expected("^ or ->" if len(sides) == 1 else "^", token)


def _atom(tokens: Iterator[re.Match[str]]) -> Atom:
    token = next(tokens, None)
    if not token or not token["name"]:
        raise _expected("a class or a property, such as lg:hasTerm", token)
    predicate, arguments, separator = expand(token["name"]), [], "("
    while (token := next(tokens, None)) and token["mark"] == separator:
        arguments.append(_argument(next(tokens, None)))
        separator = ","
    if not arguments or not token or token["mark"] != ")":
        raise _expected("a comma or )" if arguments else "(", token)
    return (RDF.type, arguments[0], predicate) if len(arguments) == 1 else (predicate, *arguments)


def _argument(token: re.Match[str] | None) -> Term:
    if token and token["variable"]:
        return token["variable"]
    if token and token["name"]:
        return expand(token["name"])
    if token and token["number"]:
        return f'"{token["number"]}"^^{XSD.decimal if "." in token["number"] else XSD.integer}'
    if token and token["word"] in ("true", "false"):
        return f'"{token["word"]}"^^{XSD.boolean}'
    if token and token["text"]:
        # Only a quote and a backslash are escaped, so that regular expressions can be written as they are.
        text = re.sub(r'\\(["\\])', r"\1", token["text"][1:-1])
        datatype = expand(token["datatype"]) if token["datatype"] else XSD.string
        try:
            return literal(text, token["language"]) + ("" if datatype == XSD.string else f"^^{datatype}")
        except ValueError:
            pass
    raise _expected('a ?variable, a prefixed name, a number or "text"', token)


def _expected(what: str, token: re.Match[str] | None) -> UsageError:
    found = f"at character {token.end() - len(token[0].strip()) + 1}, not {token[0].strip()}" if token else "at its end"
    return UsageError(f"The rule needs {what} {found}.")


def expand(name: str) -> Term:
    """`<iri>` or `prefix:name`."""
    prefix, _, local = name.partition(":")
    if name[0] != "<" and prefix not in PREFIXES:
        raise UsageError(f"The prefix {prefix}: is unknown. Write <the whole IRI>, or use: {', '.join(PREFIXES)}.")
    try:
        return iri(name[1:-1] if name[0] == "<" else PREFIXES[prefix] + local)
    except ValueError as error:
        raise UsageError(f"{name} is not a valid IRI: {error}.") from None


def abbreviate(term: Term) -> str:
    if is_variable(term):
        return term
    if is_iri(term):
        for prefix, base in PREFIXES.items():
            if term.startswith(base, 1) and _LOCAL_NAME.fullmatch(local := term[len(base) + 1 : -1]):
                return f"{prefix}:{local}"
        return term
    datatype = datatype_of(term)
    if datatype in (XSD.integer, XSD.decimal, XSD.boolean):
        return value_of(term)
    return term.removesuffix(datatype) + abbreviate(datatype) if datatype else term


def write_atom(atom: Atom) -> str:
    predicate, *arguments = atom
    if predicate == RDF.type and not is_variable(arguments[1]):
        predicate = arguments.pop()
    return f"{abbreviate(predicate)}({', '.join(map(abbreviate, arguments))})"


def write_rule(body: tuple[Atom, ...], head: tuple[Atom, ...]) -> str:
    return " -> ".join(" ^ ".join(map(write_atom, side)) for side in (body, head))
