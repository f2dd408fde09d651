"""Gives an item labels, and takes labels from it."""

from collections.abc import Callable, Iterator, Sequence

from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.ingest.edits import Edit
from loregraph.operations.lookups import find_label, objects
from loregraph.results import Report
from loregraph.store.terms import LG, SCHEMA, Term
from loregraph.writer import Writer


def correct(
    read: Callable[[], Edition], writer: Writer, id_or_iri: str, add: Sequence[str], remove: Sequence[str]
) -> Report:
    edition = read()
    item, labels = edition.find_item(id_or_iri), edition.classifier.labels
    added, removed = (
        list(dict.fromkeys(find_label(edition, name) for name in ([names] if isinstance(names, str) else names)))
        for names in (add, remove)
    )
    if not added and not removed:
        raise UsageError("Name a label to add or to remove.")
    for label in set(added) & set(removed):
        raise UsageError(f"“{labels.name(label)}” cannot be both added and removed.")
    edit = Edit(
        inserted=[(item, SCHEMA.about, label) for label in added],
        retracted=[(item, p, label) for label in removed for p in (SCHEMA.about, LG.suggested, LG.isClassified)],
        readmitted=[(item, p, label) for label in added for p in (LG.suggested, LG.isClassified)],
    )
    had = objects(edition, item, LG.isClassified)
    report = writer.edit(edit, f"correct {id_or_iri}: {len(added)} added, {len(removed)} removed").report
    report.inserted, report.deleted = len(added), len(removed)
    report.notes += _surprises(read(), item, removed, had)
    return report


def _surprises(edition: Edition, item: Term, removed: list[Term], had: list[Term]) -> Iterator[str]:
    labels, has = edition.classifier.labels, objects(edition, item, LG.isClassified)
    for label in removed:
        name = labels.name(label)
        if narrower := sorted(f"“{labels.name(kept)}”" for kept in has if label in labels.ancestors(kept)):
            yield f"“{name}” stays off, though the item keeps narrower labels: {', '.join(narrower)}."
        elif label not in had:
            yield f"The item did not have “{name}”. No rule will give it that label from now on."
