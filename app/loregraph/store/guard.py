"""Refuses SPARQL that would reach the network or overflow the parser's stack."""

import random
import re
import string
from collections.abc import Callable
from itertools import accumulate

from loregraph.errors import UsageError

DEEPEST_NESTING = 100

_OUTBOUND = re.compile("service|load", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([4-7][0-9a-fA-F])")
_BRACKET_OR_OPAQUE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|'''
    r"<[A-Za-z][^<>\s]*>|#[^\n]*|\\.|([(\[{])|([)\]}])",
    re.DOTALL,
)


def check(text: str, parse: Callable[[str], object]) -> None:
    """`parse` raises SyntaxError for text that is not SPARQL.

    Oxigraph has no switch for SERVICE and LOAD, and no pattern finds just the keywords. So both words are respelled
    wherever they occur: in a name or a string that is harmless, and as a keyword it no longer parses.
    """
    steps = (bool(match[1]) - bool(match[2]) for match in _BRACKET_OR_OPAQUE.finditer(text))
    if max(accumulate(steps), default=0) > DEEPEST_NESTING:
        raise UsageError(f"The query nests brackets more than {DEEPEST_NESTING} deep.")

    plain = _ESCAPED_LETTER.sub(lambda m: letter if (letter := chr(int(m[1], 16))).isalpha() else m[0], text)
    if not _OUTBOUND.search(plain):
        return
    # Unguessable, or a query could declare the respelled word as a prefix.
    letters = random.SystemRandom().choices(string.ascii_lowercase, k=len("service"))

    def respell(word: re.Match[str]) -> str:
        return "".join(new.upper() if old.isupper() else new for old, new in zip(word[0], letters, strict=False))

    try:
        parse(_OUTBOUND.sub(respell, plain))
    except SyntaxError as error:
        raise UsageError(
            f"SERVICE and LOAD are switched off. If the query uses neither, it is not valid SPARQL: {brief(error)}"
        ) from None


def brief(error: SyntaxError) -> str:
    """The parser's message, which can list hundreds of expected characters."""
    message = " ".join(str(error).split())
    return message if len(message) < 160 else message[:160] + "…"
