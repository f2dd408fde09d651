"""Ranks media types by an Accept header (RFC 9110, section 12.5.1)."""

from collections.abc import Mapping, Sequence


def acceptable(header: str, offered: Mapping[str, Sequence[str]]) -> list[str]:
    """The offered types that the client takes, best first. `offered` gives each one's aliases, in our own order."""
    ranges = _ranges(header) or {"*/*": 1.0}
    positions = {name: position for position, name in enumerate(ranges)}
    ranks = {}
    for media_type, aliases in offered.items():
        # The most specific range decides, so that "text/csv;q=0, */*" rules out CSV.
        covering = [media_type, *aliases, media_type.partition("/")[0] + "/*", "*/*"]
        name = next((name for name in covering if name in ranges), None)
        if name and ranges[name] > 0:
            ranks[media_type] = (-ranges[name], name.count("*"), positions[name])
    return sorted(ranks, key=ranks.__getitem__)


def _ranges(header: str) -> dict[str, float]:
    ranges: dict[str, float] = {}
    for entry in header.lower().split(","):
        name, *parameters = (part.strip() for part in entry.split(";"))
        if "/" in name:
            ranges[name] = max(_quality(parameters), ranges.get(name, 0))
    return ranges


def _quality(parameters: list[str]) -> float:
    try:
        quality = next((float(parameter[2:]) for parameter in parameters if parameter.startswith("q=")), 1.0)
    except ValueError:
        return 0
    return quality if 0 <= quality <= 1 else 0
