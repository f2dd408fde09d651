"""What `Library.evaluate` and `Library.schemes` return."""

from dataclasses import dataclass, field

from loregraph.results import FileProblem, Named


@dataclass
class Quality:
    precision: float
    recall: float
    f1: float


@dataclass
class RankingQuality(Quality):
    """Of each item's k best labels, averaged over items."""

    ndcg: float


@dataclass
class Coverage:
    """At the threshold."""

    items: float
    """The share of items that get a label."""
    labels: float
    """The share of the items' distinct subjects that are rightly given at least once."""
    given_per_item: float
    wanted_per_item: float


@dataclass
class ScoreBand:
    low: float
    high: float
    suggestions: int
    mean_score: float
    share_right: float


@dataclass
class Calibration:
    bands: list[ScoreBand]
    expected_error: float | None


@dataclass
class Mistake:
    id: str
    opening: str
    """The item's title, or the start of its text."""
    score: float | None
    """None if the label was not among the suggestions."""
    reason: str


@dataclass
class LabelErrors:
    iri: str
    label: str
    right: int
    wrong: int
    missed: int
    f1: float
    training_items: int
    """The library's items that have this subject."""
    wrong_examples: list[Mistake]
    missed_examples: list[Mistake]


@dataclass
class Evaluation:
    scheme: Named
    folds: int | None
    """None for a test on files."""
    items: int
    items_left_out: int
    """Those with no subject in the scheme."""
    subjects_outside_scheme: int
    """Counted once for each item that has them. They are not held against the classifier."""
    seen_in_training: int
    """The items whose text is that of an item in the library."""
    k: int
    at_k: RankingQuality
    baseline: RankingQuality
    """Of giving every item the k commonest subjects of the training items."""
    threshold: float
    """In cross-validation, the mean of the folds' own."""
    micro: Quality
    macro: Quality
    coverage: Coverage
    calibration: Calibration
    worst_labels: list[LabelErrors]
    notes: list[str] = field(default_factory=list)
    refused: list[FileProblem] = field(default_factory=list)
    warnings: list[FileProblem] = field(default_factory=list)


@dataclass
class SchemeDetails:
    iri: str
    id: str
    """Short and readable, made from the IRI."""
    label: str
    size: int
    language: str
    """Of the library's texts."""
    label_languages: list[str]
    """The one that labels are given in by default comes first."""
    is_trained: bool
    modified: str
    """When the library last changed."""
    notations: dict[str, str]
    """By the label's IRI."""
