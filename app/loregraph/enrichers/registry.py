"""Finds the enrichers, ours and third parties' alike, by the entry point group `loregraph.enrichers`."""

from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import entry_points

from loregraph.enrichers.base import AnyEnricher
from loregraph.errors import UsageError
from loregraph.settings import SettingsFile


@cache
def enricher_types() -> dict[str, type[AnyEnricher]]:
    """In running order."""
    found = {point.name: point.load() for point in sorted(entry_points(group="loregraph.enrichers"))}
    earlier = {name: [other for other in (*t.requires, *t.after) if other in found] for name, t in found.items()}
    return {name: found[name] for name in TopologicalSorter(earlier).static_order()}


def configured(settings: SettingsFile) -> dict[str, AnyEnricher]:
    types = enricher_types()
    if unknown := sorted(settings.tables.keys() - {"query", *types}):
        raise UsageError(f"{settings.path}: there is no table [{unknown[0]}]. There are: query, {', '.join(types)}.")
    return {name: kind(settings.table(name, kind.settings_type)) for name, kind in types.items()}


def with_requirements(names: Iterable[str] | None) -> set[str]:
    """None stands for the default enrichers."""
    types = enricher_types()
    waiting = [name for name, kind in types.items() if kind.by_default] if names is None else list(names)
    chosen: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name not in types:
            raise UsageError(f"There is no enricher “{name}”. There are: {', '.join(types)}.")
        chosen.add(name)
        waiting += set(types[name].requires) - chosen
    return chosen
