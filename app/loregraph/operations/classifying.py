"""Classifies items that are not stored."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from loregraph.edition import Edition
from loregraph.enrichers.explanations import Selection
from loregraph.errors import UsageError
from loregraph.ingest import read_source
from loregraph.ingest.read_cache import USER_LOADERS
from loregraph.ingest.sources import located
from loregraph.progress import Progress
from loregraph.results import Classification, Classified
from loregraph.store.terms import SCHEMA, Triple


def classify_files(edition: Edition, paths: Iterable[Path], progress: Progress, **options: Any) -> Classified:
    result = Classified([], [], [])
    for path in paths:
        reading = read_source(path, "", progress, loaders=edition.folder / USER_LOADERS)
        result.items += classify_triples(edition, [t for member in reading.members for t in member.triples], **options)
        result.refused += located(path, reading.refused)
        result.warnings += located(path, reading.warnings)
    return result


def classify_triples(
    edition: Edition,
    triples: list[Triple],
    scheme: str | None = None,
    limit: int | None = 10,
    threshold: float | None = None,
    label_language: str | None = None,
    without: Sequence[str] = (),
    evidence: bool = True,
) -> list[Classification]:
    """In the order of the items. Subjects that they come with are not seen, so that none comes back as a finding."""
    if (limit is not None and limit < 1) or not 0 <= (threshold or 0) <= 1:
        raise UsageError("The limit must be at least 1, and the threshold from 0 to 1.")
    if not edition.classifier.has_learned:
        raise UsageError("The library has yet to learn its rules. Run `loregraph build`.")
    selection = Selection(
        None if scheme is None else edition.find_scheme(scheme),
        limit,
        threshold,
        label_language,
        frozenset(map(edition.find_label, [without] if isinstance(without, str) else without)),
        evidence,
    )
    about = SCHEMA.about
    return list(edition.classifier.classify([triple for triple in triples if triple[1] != about], selection))
