"""Gives each Creative Commons licence one address, however it is written."""

import re
from functools import lru_cache

_SITE = "https://creativecommons.org"
_ZERO, _MARK = f"{_SITE}/publicdomain/zero/1.0/", f"{_SITE}/publicdomain/mark/1.0/"
_ADDRESS = re.compile(
    r"creativecommons\.org/(licenses/[a-z+-]+|publicdomain/(?:zero|mark))(?:/(\d\.\d)(?:/([a-z]{2}|igo)(?![\w-]))?)?"
)
_SPDX = re.compile(r"^https?://spdx\.org/licenses/|\.(?:html|json)$")
_SPELT_OUT = {
    "cc": r"creative ?commons",
    "by": r"attribution|namensnennung",
    "nc": r"non ?commercial|nicht kommerziell",
    "nd": r"no ?deriv(?:ative)?s?(?: works)?|keine bearbeitung(?:en)?",
    "sa": r"share ?alike|weitergabe unter gleichen bedingungen",
    "": r"\b(?:this|work|is|licen[sc]ed?|lizenz|under|an?|the|international|unported|generic|universal|version)\b",
}
_NAME = re.compile(r"(?:cc ?)+by((?: ?(?:by|nc|nd|sa))*)(?: ?v?([1-4]) ?([05]))?(?: ([a-z]{2}|igo))?(?: cc by.*)?")
_ZERO_NAME = re.compile(r"(?:cc ?)+(?:0|zero)(?: 1 ?0)?(?: public domain dedication)?")


@lru_cache(maxsize=4096)
def creative_commons(stated: str) -> str | None:
    """The licence's address, which has no version if none is stated. None for any other text."""
    lowered = stated.lower()
    if found := _ADDRESS.search(lowered):
        if found[1].startswith("publicdomain"):
            return _ZERO if found[1].endswith("zero") else _MARK
        return _address(*found.groups())
    name = re.sub(r"[\W_]+", " ", _SPDX.sub("", lowered))
    for short, spelling in _SPELT_OUT.items():
        name = re.sub(spelling, f" {short} ", name)
    name = " ".join(name.split())
    if _ZERO_NAME.fullmatch(name):
        return _ZERO
    if name in ("public domain mark", "public domain mark 1 0", "cc pdm", "cc pdm 1 0"):
        return _MARK
    # Repositories leave out "Creative Commons" where a version follows.
    if found := _NAME.fullmatch(f"cc {name}" if name.endswith((" 0", " 5")) else name):
        terms = "-".join(["by", *(term for term in ("nc", "nd", "sa") if term in found[1])])
        return _address(f"licenses/{terms}", found[2] and f"{found[2]}.{found[3]}", found[2] and found[4])
    return None


def _address(*path: str | None) -> str:
    return "/".join([_SITE, *filter(None, path), ""])
