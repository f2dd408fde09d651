"""Refuses SPARQL that would reach the network or overflow the parser's stack."""

import random
import re
from collections.abc import Callable
from itertools import accumulate

from loregraph.errors import UsageError

DEEPEST_NESTING = 100

# Without vowels, the respelling is never a keyword.
_CONSONANTS = "bcdfghjklmnpqrstvwxz"
_OUTBOUND = re.compile("service|load", re.IGNORECASE)
_OUTBOUND_KEYWORD = re.compile(r"(?<![\w?$:@-])(?:service|load)(?:silent)?(?![\w:-])", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([4-7][0-9a-fA-F])")
_BRACKET_OR_OPAQUE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|'''
    r"<[A-Za-z#/][^<>\s]*>|#[^\n]*|\\.|([(\[{])|([)\]}])",
    re.DOTALL,
)


def check(text: str, parse: Callable[[str], object]) -> None:
    """`parse` raises SyntaxError for text that is not SPARQL, and so may this.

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
    letters = random.SystemRandom().choices(_CONSONANTS, k=len("service"))

    def respell(word: re.Match[str]) -> str:
        return "".join(new.upper() if old.isupper() else new for old, new in zip(word[0], letters, strict=False))

    try:
        parse(_OUTBOUND.sub(respell, plain))
    except SyntaxError:
        # It is refused either way: the pattern only chooses the message.
        if _OUTBOUND_KEYWORD.search(code_of(plain)):
            raise UsageError("SERVICE and LOAD are switched off: a query cannot reach the network.") from None
        raise


def code_of(text: str) -> str:
    """With spaces in place of its strings, IRIs and comments."""
    return _BRACKET_OR_OPAQUE.sub(lambda match: match[1] or match[2] or " " * len(match[0]), text)


def brief(error: SyntaxError) -> str:
    """The parser's message, which can list hundreds of expected characters."""
    message = " ".join(str(error).split())
    return message if len(message) < 160 else message[:160] + "…"
