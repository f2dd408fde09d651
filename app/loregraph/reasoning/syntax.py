"""SWRL's readable syntax, as Protégé's SWRLTab has it: `lg:hasTerm(?i, term:orbit) -> lg:isClassified(?i, ...)`."""

import re
from collections.abc import Iterator

from loregraph.errors import UsageError
from loregraph.reasoning.rules import Atom, Rule, is_variable
from loregraph.store.terms import (
    LG,
    PREFIXES,
    RDF,
    SCHEMA,
    SWRLB,
    XSD,
    Term,
    datatype_of,
    iri,
    is_iri,
    literal,
    local_name,
    value_of,
)

Sides = tuple[tuple[Atom, ...], tuple[Atom, ...]]
"""A rule's body and head."""

LABEL_PROPERTIES = frozenset({LG.isClassified, LG.vetoed, LG.suggested, LG.approximates, LG.inTopic, SCHEMA.about})
"""From an item to a label."""

_NAME = r"<[^<>\s]*>|[\w.-]*:[\w.%/\#-]*"
_NUMBERS = {
    XSD.integer: r"[+-]?[0-9]+",
    XSD.decimal: r"[+-]?[0-9]*\.[0-9]+",
    XSD.double: r"[+-]?[0-9]*\.?[0-9]+[eE][+-]?[0-9]+",
}
_UNQUOTED = _NUMBERS | {XSD.boolean: "true|false"}
_TOKEN = re.compile(
    rf"""\s*(?:(?P<mark>->|→|[(),∧]|\^(?!\^))|(?P<variable>\?\w+(?:-\w+)*)
    |(?P<text>"(?:\\.|[^"\\])*"|“[^”]*”)(?:@(?P<language>[A-Za-z0-9-]+)|\^\^(?P<q>"?)(?P<datatype>{_NAME})(?P=q))?
    |(?P<quoted>'(?:\\.|[^'\\])*')|(?P<name>{_NAME})|(?P<value>{"|".join(_UNQUOTED.values())})(?![\w.-])
    |(?P<word>\w+(?:-\w+)*)|(?P<other>\S))""",
    re.VERBOSE,
)
_LOCAL_NAME = re.compile(r"[\w-]+")
_BARE = "'"


def parse_rule(text: str) -> Sides:
    """Every name must have a prefix, or be a whole IRI."""
    body, head = parse_draft(text)
    for name in filter(None, (bare_name(term) for atom in body + head for term in atom)):
        raise UsageError(f"The name {name} needs a prefix, as in lg:hasTerm.")
    return body, head


def parse_draft(text: str) -> Sides:
    """Names without a prefix are left for the caller to look up: see `bare_name`."""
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


def bare_name(term: Term) -> str | None:
    """What a draft wrote as `hasTerm`, `:hasTerm` or `'has term'`."""
    return term[1:] if term[0] == _BARE else None


def _atom(tokens: Iterator[re.Match[str]]) -> Atom:
    token = next(tokens, None)
    if not token or not (predicate := _name(token)):
        raise _expected("a class or a property, such as lg:hasTerm", token)
    arguments, separator = [], "("
    while (token := next(tokens, None)) and token["mark"] == separator:
        arguments.append(_argument(next(tokens, None)))
        separator = ","
    if not arguments or not token or token["mark"] != ")":
        raise _expected("a comma or )" if arguments else "(", token)
    is_class = len(arguments) == 1 and not SWRLB.holds(predicate)
    return (RDF.type, arguments[0], predicate) if is_class else (predicate, *arguments)


def _name(token: re.Match[str]) -> Term | None:
    if token["name"] and token["name"][0] != ":":
        return expand(token["name"])
    bare = token["word"] or (token["name"] or "")[1:] or _unquoted(token["quoted"] or "")
    return _BARE + bare if bare else None


def _unquoted(text: str) -> str:
    """Only quotes and backslashes are escaped, so that regular expressions can be written as they are."""
    return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1])


def _argument(token: re.Match[str] | None) -> Term:
    if token and token["variable"]:
        return token["variable"].replace("-", "_")
    if token and (name := _name(token)):
        return name
    if token and (value := token["value"]):
        return next(f'"{value}"^^{datatype}' for datatype, form in _UNQUOTED.items() if re.fullmatch(form, value))
    if token and token["text"]:
        text, language = _unquoted(token["text"]), token["language"]
        datatype = expand(token["datatype"]) if token["datatype"] else XSD.string
        if datatype == RDF.PlainLiteral:
            datatype = XSD.string
            text, _, language = text.rpartition("@") if "@" in text else (text, "", "")
        try:
            return literal(text, language) + ("" if datatype == XSD.string else f"^^{datatype}")
        except ValueError:
            pass
    raise _expected('a ?variable, a name, a number or "text"', token)


def _expected(what: str, token: re.Match[str] | None) -> UsageError:
    found = f"at character {token.end() - len(token[0].strip()) + 1}, not {token[0].strip()}" if token else "at its end"
    return UsageError(f"The rule needs {what} {found}.")


def expand(name: str) -> Term:
    """`<iri>` or `prefix:name`."""
    prefix, _, local = name.partition(":")
    if re.fullmatch(r"autogen\d+", prefix):
        raise UsageError(
            f"Protégé made up the prefix {prefix}: for a namespace that had none, and it means nothing outside that"
            f" window. Write {local} without it, or write <the whole IRI>."
        )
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
    if datatype in _UNQUOTED and re.fullmatch(_UNQUOTED[datatype], value_of(term)):
        return value_of(term)
    text = re.sub(r'(["\\])', r"\\\1", value_of(term))
    return f'"{text}"' + (f"^^{abbreviate(datatype)}" if datatype else term[term.rindex('"') + 1 :])


def write_atom(atom: Atom) -> str:
    predicate, *arguments = atom
    if predicate == RDF.type and not is_variable(arguments[1]):
        predicate = arguments.pop()
    return f"{abbreviate(predicate)}({', '.join(map(abbreviate, arguments))})"


def write_rule(body: tuple[Atom, ...], head: tuple[Atom, ...]) -> str:
    return " -> ".join(" ^ ".join(map(write_atom, side)) for side in (body, head))


def short_name(rule: Rule) -> str:
    return rule.name or local_name(rule.iri)
