"""The command that measures classification."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loregraph.cli.common import LibraryOption, app, choose, counted, one_line, opened, print_table, report_problems

if TYPE_CHECKING:
    from loregraph.results.evaluation import Calibration, Evaluation, LabelErrors, Mistake, Quality


@app.command()
def evaluate(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Items with subjects. With none, cross-validate.", readable=False)
    ] = None,
    scheme: Annotated[str | None, typer.Option(help="[default: the one with most of the subjects]")] = None,
    k: Annotated[int, typer.Option("-k", help="How many of each item's best labels are scored.")] = 5,
    threshold: Annotated[float | None, typer.Option(help="The lowest score. [default: the scheme's own]")] = None,
    folds: Annotated[int, typer.Option(help="The parts of a cross-validation.")] = 5,
    format: Annotated[str, typer.Option(help="text or json.")] = "text",
    library: LibraryOption = None,
) -> None:
    """Measure classification against known subjects. Nothing is stored."""
    from loregraph.results import to_json

    as_json = choose(format, "text", "json") == "json"
    with opened(context, library) as lore:
        found = lore.evaluate(*paths or (), scheme=scheme, k=k, threshold=threshold, folds=folds)
    if as_json:
        print(to_json(found))
    else:
        _print_setting(found)
        _print_scores(found)
        _print_calibration(found.calibration)
        _print_errors(found.worst_labels)
    report_problems(found.warnings, found.refused)


def _print_setting(found: "Evaluation") -> None:
    how = f"in {found.folds}-fold cross-validation" if found.folds else "from the test files"
    print(f"Scheme “{one_line(found.scheme.label)}”: {counted(found.items, 'item')} {how}")
    if not found.folds:
        flattering = ", which flatters the scores" if found.seen_in_training else ""
        print(f"Test texts that are identical to a training text: {found.seen_in_training:,}{flattering}")
    print(f"Subjects that are not in the scheme, and were left out: {found.subjects_outside_scheme:,}")
    print(f"Items with no subject in the scheme, which were left out: {found.items_left_out:,}")
    for note in found.notes:
        print(one_line(note))


def _print_scores(found: "Evaluation") -> None:
    def row(name: str, quality: "Quality") -> list[str]:
        return [name, *(f"{value:.3f}" for value in astuple(quality))]

    k, covered = found.k, found.coverage
    print(f"\nEach item's best {counted(k, 'label')}")
    print_table(
        [
            ["", f"Precision@{k}", f"Recall@{k}", f"F1@{k}", f"nDCG@{k}"],
            row("Loregraph", found.at_k),
            row("Always the commonest", found.baseline),
        ]
    )
    print("Precision is the share of labels that are right; recall, the share of subjects that are found.")
    print(f"\nLabels that score {found.threshold:.2f} or more")
    print_table(
        [
            ["", "Precision", "Recall", "F1"],
            row("All together (micro)", found.micro),
            row("Each label alike (macro)", found.macro),
        ]
    )
    print(
        f"{covered.items:.0%} of items get a label: {covered.given_per_item:.1f} on average,"
        f" where they have {covered.wanted_per_item:.1f} subjects.\n"
        f"{covered.labels:.0%} of the different subjects are found at least once."
    )


def _print_calibration(calibration: "Calibration") -> None:
    if calibration.expected_error is None:
        return
    print("\nHow far scores can be trusted")
    rows = [
        [
            f"{band.low:.1f} to {band.high:.1f}",
            f"{band.suggestions:,}",
            f"{band.mean_score:.2f}",
            f"{band.share_right:.0%}",
        ]
        for band in reversed(calibration.bands)
    ]
    print_table([["Score", "Suggestions", "Mean score", "Right"], *rows])
    print(f"On average, a score is {calibration.expected_error:.3f} from the share that is right (calibration error).")


def _print_errors(labels: "list[LabelErrors]") -> None:
    if labels:
        print("\nLabels with the most errors")
    for label in labels:
        counts = f"{label.right:,} right, {label.wrong:,} wrongly given, {label.missed:,} missed"
        print(f"{one_line(label.label)}: {counts}; on {counted(label.training_items, 'item')} of the library")
        for mistake in label.wrong_examples:
            print(f"  wrongly given  {_example(mistake)}\n{'':17}It {one_line(mistake.reason)}.")
        for mistake in label.missed_examples:
            print(f"  missed         {_example(mistake)}")


def _example(mistake: "Mistake") -> str:
    score = "not suggested" if mistake.score is None else f"score {mistake.score:.2f}"
    return one_line(f"{mistake.id}: {mistake.opening} ({score})")
