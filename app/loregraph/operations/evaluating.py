"""Measures classification against known subjects."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean

from loregraph.edition import Edition
from loregraph.enrichers.view import LibraryView
from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest import read_source
from loregraph.ingest.read_cache import USER_LOADERS
from loregraph.ingest.sources import located
from loregraph.mining import metrics
from loregraph.operations import scoring
from loregraph.operations.answer_key import AnswerKey
from loregraph.operations.cross_validation import cross_validate
from loregraph.operations.schemes import named
from loregraph.operations.trials import Examiner, text_key
from loregraph.progress import Progress
from loregraph.results import FileProblem
from loregraph.results.evaluation import Evaluation, Quality
from loregraph.store.items import Item, read_items
from loregraph.store.terms import Triple


def evaluate(
    edition: Edition,
    paths: Sequence[Path],
    scheme: str | None,
    k: int,
    threshold: float | None,
    folds: int,
    progress: Progress,
) -> Evaluation:
    if k < 1 or folds < 2 or not 0 <= (threshold or 0) <= 1:
        raise UsageError("k must be at least 1, the folds at least 2, and the threshold from 0 to 1.")
    if paths and not edition.classifier.has_learned:
        raise UsageError("The library has no rules yet. Run `loregraph build`, or cross-validate by naming no files.")
    library, files = LibraryView(edition.state).everything(), _TestFiles(paths, edition.folder / USER_LOADERS, progress)
    items = [item for own, _ in files.sources for item in own] if paths else library.items
    key = AnswerKey(edition, items, library.items, [triple for _, own in files.sources for triple in own], scheme)
    examiner, cases = Examiner(key.scheme, k, threshold), iter(key.cases)
    trials = [] if paths else cross_validate(edition, library, [c for c in cases if c.gold], examiner, folds, progress)
    for own, facts in files.sources:
        trials += examiner.examine(edition, [c for c in islice(cases, len(own)) if c.gold], facts, key.taught)
    training_texts = set(map(text_key, library.items if paths else ()))
    tallies = metrics.tallies_by_label([trial.gold for trial in trials], [trial.given for trial in trials])
    return Evaluation(
        scheme=named(edition, key.scheme),
        folds=None if paths else folds,
        items=len(trials),
        items_left_out=len(items) - len(trials),
        subjects_outside_scheme=sum(len(item.subjects) - len(gold) for item, gold in key.cases),
        seen_in_training=sum(text_key(trial.item) in training_texts for trial in trials),
        k=k,
        at_k=scoring.ranking_quality(trials, [[s.label for s in trial.suggestions] for trial in trials], k),
        baseline=scoring.ranking_quality(trials, [trial.commonest for trial in trials], k),
        threshold=mean(trial.threshold for trial in trials),
        micro=Quality(*metrics.pooled(tallies.values())),
        macro=Quality(*metrics.averaged(tallies.values())),
        coverage=scoring.coverage(trials, tallies),
        calibration=scoring.calibration(trials),
        worst_labels=scoring.worst_labels(trials, tallies, key.taught, partial(named, edition)),
        notes=key.notes,
        refused=files.refused,
        warnings=files.warnings,
    )


class _TestFiles:
    def __init__(self, paths: Sequence[Path], loaders: Path, progress: Progress) -> None:
        self.sources: list[tuple[list[Item], list[Triple]]] = []
        """Kept apart, since their items may share IRIs."""
        self.refused: list[FileProblem] = []
        self.warnings: list[FileProblem] = []
        for path in paths:
            reading = read_source(path, "", progress, loaders=loaders)
            triples = [triple for member in reading.members for triple in member.triples]
            self.sources.append((read_items(triples), triples))
            self.refused += located(path, reading.refused)
            self.warnings += located(path, reading.warnings)
        if self.refused and not any(items for items, _ in self.sources):
            raise UnreadableError(" ".join(f"{problem.path}: {problem.cause}" for problem in self.refused))
