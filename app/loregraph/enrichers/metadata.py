"""`metadata`: infers the titles, languages, descriptions and dates that items lack, and marks them as inferred."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from loregraph.enrichers.base import Batch, Earlier, Enricher, Fitted, View
from loregraph.ingest.dates import date_literal, iso_date
from loregraph.settings import Settings
from loregraph.store.items import Item
from loregraph.store.terms import LG, SCHEMA, Term, Triple, literal
from loregraph.text.identification import identify
from loregraph.text.openings import headline, lead

_DATED_FILE = re.compile(r"(?<![^\W_])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?![^\W_])[^/]*\.[A-Za-z]{2,8}$")
_DATE_LINE = re.compile(r"(?i:(?:date|published|datum|stand|fecha)(?: on)? ?:? )?(.{0,20}\b(?:19|20)\d\d\b.{0,6})")
_TITLE_PAGE_LINES = 6
_LONGEST_TITLE_PAGE_LINE = 100


@dataclass
class NothingLearned:
    pass


class Metadata(Enricher[Settings, NothingLearned]):
    name = "metadata"
    by_default = True
    follows_knowledge = True
    reads_only_texts = True
    runs_last = True
    settings_type = Settings
    model_type = NothingLearned

    def fit(self, view: View, previous: NothingLearned | None) -> Fitted[NothingLearned]:
        return Fitted(NothingLearned())

    def apply(self, model: NothingLearned, batch: Batch) -> Iterator[Triple]:
        dates = {SCHEMA.datePublished, SCHEMA.dateCreated}
        dated = {s for s, p, _ in batch.facts if p in dates}
        for item in batch.items:
            for predicate, value in _missing(item, item.iri in dated):
                yield item.iri, predicate, value
                yield item.iri, LG.inferred, predicate

    def reapply(self, model: NothingLearned, batch: Batch, earlier: Earlier[NothingLearned]) -> Iterable[Triple]:
        return earlier.said


def _missing(item: Item, is_dated: bool) -> Iterator[tuple[Term, Term]]:
    if not item.title and (title := headline(item.body)):
        yield SCHEMA.name, literal(title)
    opening = lead(item.text) if not (item.description and item.language) else ""
    # Prose shows a language better than the names, code or menus that a text may start with.
    if not item.language and (language := identify(opening, f"{item.title}\n{item.body[:600]}", item.body[600:1200])):
        yield SCHEMA.inLanguage, literal(language)
    if not item.description and opening:
        yield SCHEMA.description, literal(opening)
    if not is_dated and (date := _date_on_title_page(item.text) or _date_in_file_name(item.id)):
        yield SCHEMA.datePublished, date_literal(date)


def _date_on_title_page(text: str) -> str | None:
    """A day or month that has a line to itself, before any prose. Several are a timetable."""
    dates = set()
    for line in text.split("\n", _TITLE_PAGE_LINES)[:_TITLE_PAGE_LINES]:
        if len(line) > _LONGEST_TITLE_PAGE_LINE:
            break
        # A bare number, or 2019-20, is too often something else.
        if (found := _DATE_LINE.fullmatch(line.strip())) and len(found[1]) > len("20190101"):
            dates.add(iso_date(found[1]))
    dates.discard(None)
    return dates.pop() if len(dates) == 1 else None


def _date_in_file_name(identifier: str) -> str | None:
    found = _DATED_FILE.search(identifier[-300:])
    return iso_date(f"{found[1]}-{found[3]}-{found[4]}") if found else None
