"""Normalises stated languages to BCP 47."""

import re
import tomllib
from functools import cache, lru_cache

from loregraph.knowledge import knowledge_path

_TAG = re.compile(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?((?:-[a-z\d]{1,8})*)", re.ASCII)
_AROUND_A_NAME = re.compile(r"^https?://.*/|\s?\([^()]*\)$")
_UNSTATED = {"x-none", "none", "und", "zxx", "unknown", "n/a", "na"}


@lru_cache(maxsize=1024)
def language_tag(stated: str) -> str | None:
    """The tag; "" if the value says that there is no language; None if it is not understood."""
    lowered = stated.strip().lower().rstrip(".").replace("_", "-")
    if lowered in _UNSTATED:
        return ""
    # Such as "English (United States)", or the address of a code at the Library of Congress.
    lowered = _AROUND_A_NAME.sub("", lowered)
    primary, hyphen, rest = lowered.partition("-")
    parts = _TAG.fullmatch(_codes().get(primary, primary) + hyphen + rest)
    if parts is None:
        return None
    language, script, region, variants = parts.groups("")
    return language + script.title() + region.upper() + variants


def is_known_language(code: str) -> bool:
    return code in _codes() or code in _codes().values()


@cache
def _codes() -> dict[str, str]:
    table = tomllib.loads((knowledge_path("loaders") / "languages.toml").read_text("utf-8"))
    return {alias: code for code, aliases in table.items() for alias in aliases}
