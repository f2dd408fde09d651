"""Sums up trials."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from loregraph.mining import metrics
from loregraph.operations.trials import Suggestion, Trial
from loregraph.results import Named
from loregraph.results.evaluation import Calibration, Coverage, LabelErrors, Mistake, RankingQuality, ScoreBand
from loregraph.store.terms import Term

_WORST_LABELS = 10
_EXAMPLES = 2
_OPENING_LENGTH = 70


def ranking_quality(trials: Sequence[Trial], ranked: Sequence[Sequence[Term]], k: int) -> RankingQuality:
    gold = [trial.gold for trial in trials]
    scores = metrics.averaged(metrics.tallies_by_item(gold, (labels[:k] for labels in ranked)))
    return RankingQuality(*scores, metrics.ndcg(gold, ranked, k))


def coverage(trials: Sequence[Trial], tallies: dict[Term, metrics.Tally]) -> Coverage:
    return Coverage(
        fmean(bool(trial.given) for trial in trials),
        fmean(tally.right > 0 for tally in tallies.values() if tally.right or tally.missed),
        fmean(len(trial.given) for trial in trials),
        fmean(len(trial.gold) for trial in trials),
    )


def calibration(trials: Sequence[Trial]) -> Calibration:
    bands = metrics.reliability((s.score, s.label in trial.gold) for trial in trials for s in trial.suggestions)
    return Calibration([ScoreBand(*band) for band in bands], metrics.calibration_error(bands))


def worst_labels(
    trials: Sequence[Trial], tallies: dict[Term, metrics.Tally], taught: Counter[Term], named: Callable[[Term], Named]
) -> list[LabelErrors]:
    """Those with the most errors, since mending them gains the most. The examples are the most glaring."""
    errors = Counter({label: tally.wrong + tally.missed for label, tally in tallies.items()})
    found = []
    for label, _ in (+errors).most_common(_WORST_LABELS):
        differing = [trial for trial in trials if (label in trial.gold) != (label in trial.given)]
        wrong = [_mistake(trial, label) for trial in differing if label not in trial.gold]
        missed = [_mistake(trial, label) for trial in differing if label in trial.gold]
        name = named(label)
        found.append(
            LabelErrors(
                name.iri,
                name.label,
                *tallies[label],
                tallies[label].scores.f1,
                taught[label],
                sorted(wrong, key=lambda mistake: -(mistake.score or 0))[:_EXAMPLES],
                sorted(missed, key=lambda mistake: mistake.score or 0)[:_EXAMPLES],
            )
        )
    return found


def _mistake(trial: Trial, label: Term) -> Mistake:
    found: Suggestion | None = next((s for s in trial.suggestions if s.label == label), None)
    words = " ".join((trial.item.title or trial.item.body).split())
    opening = words if len(words) <= _OPENING_LENGTH else words[: _OPENING_LENGTH - 1] + "…"
    return Mistake(trial.item.id, opening, found.score if found else None, found.reason if found else "")
