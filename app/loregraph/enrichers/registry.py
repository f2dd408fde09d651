"""Finds the enrichers, ours and third parties' alike, by the entry point group `loregraph.enrichers`."""

from collections.abc import Iterable
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import EntryPoint, entry_points

from loregraph.enrichers.base import AnyEnricher
from loregraph.errors import StorageError, UsageError
from loregraph.settings import SettingsFile
from loregraph.store.graphs import GraphRecord
from loregraph.store.models import unpack


@cache
def enricher_types() -> dict[str, type[AnyEnricher]]:
    """In running order."""
    found = {point.name: _load(point) for point in sorted(entry_points(group="loregraph.enrichers"))}
    earlier = {name: [other for other in (*t.requires, *t.after) if other in found] for name, t in found.items()}
    try:
        order = list(TopologicalSorter(earlier).static_order())
    except CycleError as error:
        raise UsageError(f"These enrichers each wait for another: {', '.join(error.args[1][1:])}.") from None
    # One that follows knowledge reads what any other says, so it goes as late as those that wait for it allow.
    late: list[str] = []
    for name in order:
        if found[name].follows_knowledge or any(other in late for other in earlier[name]):
            late.append(name)
    return {name: found[name] for name in sorted(order, key=lambda name: (found[name].runs_last, name in late))}


def _load(point: EntryPoint) -> type[AnyEnricher]:
    try:
        kind: type[AnyEnricher] = point.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"The enricher {point.name} ({point.value}) cannot be loaded: {error}.") from error
    if getattr(kind, "name", None) != point.name:
        raise UsageError(f"The enricher {point.value} must have the name of its entry point, {point.name}.")
    return kind


def is_usable(record: GraphRecord, packed: bytes) -> bool:
    """False if a model claims to be from an enricher of this installation, which cannot read it."""
    kind = enricher_types().get(record.name)
    try:
        if kind and kind.version == record.version:
            unpack(kind.model_type, packed)
    except StorageError:
        return False
    return True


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
