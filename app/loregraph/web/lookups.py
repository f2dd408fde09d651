"""What pages read through the queries in queries/browser."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from loregraph.errors import NotFoundError, UsageError
from loregraph.library import Library
from loregraph.results import Node
from loregraph.web.hierarchy import paths_to
from loregraph.web.paging import Page


@dataclass
class ItemPreview:
    iri: str
    title: str
    opening: str


def item_count(library: Library) -> int:
    return int(library.select("browser/item-count")[0]["items"]) if library.exists else 0


def item_previews(library: Library, page: Page, label: str | None = None) -> list[ItemPreview]:
    if not page.total:
        return []
    if label is None:
        rows = library.select("browser/items", limit=page.size, offset=page.offset)
    else:
        rows = library.select("browser/items-of-label", label=label, limit=page.size, offset=page.offset)
    # Texts are read one by one: joined to the list, they would be read for every item of every page.
    rows = [row | library.select("browser/item-preview", item=row["item"])[0] for row in rows]
    return [ItemPreview(r["item"], r.get("title") or r.get("id") or r["item"], r.get("opening", "")) for r in rows]


def loose_concept(library: Library, iri: str) -> Node:
    """A concept that is in no hierarchy, such as a subject that a source gave only as an IRI."""
    with suppress(UsageError):
        for row in library.select("browser/loose-concept", concept=iri):
            return Node(iri, iri, False, int(row["items"]), [], [])
    raise NotFoundError(f"There is no concept “{iri}”.")


def places(library: Library, item: str) -> list[list[str]]:
    """The names of what holds the item, outermost first, for each place that it has."""
    names = {}
    wholes: dict[str, list[str]] = defaultdict(list)
    for row in library.select("browser/item-places", item=item):
        if row["whole"] not in wholes[row["part"]]:
            wholes[row["part"]].append(row["whole"])
        names[row["whole"]] = row["name"]
    return [[names[whole] for whole in path[:-1]] for path in paths_to(item, wholes.__getitem__) if path[:-1]]


def sense_chains(library: Library, concept: str) -> list[list[str]]:
    """The names of the concept's WordNet sense and of those above it, broadest first."""
    rows = library.select("browser/senses", concept=concept)
    names = {row["synset"]: row["name"] for row in rows}
    hypernyms: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row.get("hypernym") in names and row["hypernym"] not in hypernyms[row["synset"]]:
            hypernyms[row["synset"]].append(row["hypernym"])
    senses = dict.fromkeys(row["own"] for row in rows if row["own"] in names)
    return [[names[step] for step in path] for sense in senses for path in paths_to(sense, hypernyms.__getitem__)]
