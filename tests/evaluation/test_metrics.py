import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.calibration import calibration_curve
from sklearn.metrics import ndcg_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from loregraph.mining import metrics

LABELS = list("abcdef")
GOLD = st.sets(st.sampled_from(LABELS), min_size=1)


@settings(max_examples=30)
@given(st.lists(st.tuples(GOLD, st.sets(st.sampled_from(LABELS))), min_size=1, max_size=8))
def test_averages_are_those_of_scikit_learn(items):
    gold, got = zip(*items, strict=True)
    matrices = [MultiLabelBinarizer(classes=LABELS).fit_transform(side) for side in (gold, got)]
    occurring = np.flatnonzero(sum(matrices).sum(axis=0))
    by_label = metrics.tallies_by_label(gold, got).values()
    for ours, options in (
        (metrics.averaged(metrics.tallies_by_item(gold, got)), {"average": "samples"}),
        (metrics.averaged(by_label), {"average": "macro", "labels": occurring}),
        (metrics.pooled(by_label), {"average": "micro"}),
    ):
        assert ours == approx(precision_recall_fscore_support(*matrices, zero_division=0, **options)[:3])


@settings(max_examples=30)
@given(st.lists(st.tuples(GOLD, st.permutations(LABELS)), min_size=1, max_size=8), st.integers(1, 7))
def test_ndcg_is_that_of_scikit_learn(items, k):
    gold, ranked = zip(*items, strict=True)
    scores = [[-order.index(label) for label in LABELS] for order in ranked]
    expected = ndcg_score(MultiLabelBinarizer(classes=LABELS).fit_transform(gold), scores, k=k)
    assert metrics.ndcg(gold, ranked, k) == approx(expected)


def test_a_short_ranking_is_held_to_the_full_ideal():
    assert metrics.ndcg([{"a", "b"}, {"a"}], [["a"], []], 5) == approx(1 / (1 + 1 / math.log2(3)) / 2)


def test_reliability_is_that_of_scikit_learn():
    chance = np.random.default_rng(0)
    scores = chance.random(500)
    right = chance.random(500) < scores**2
    bands = metrics.reliability(zip(scores, right, strict=True))
    shares, means = calibration_curve(right, scores, n_bins=10)
    assert [band.share_right for band in bands] == approx(shares)
    assert [band.mean_score for band in bands] == approx(means)


def test_calibration_error_weighs_bands_by_size():
    bands = metrics.reliability([(1.0, True), (0.9, False), (0.95, True), (0.2, False)])
    assert metrics.calibration_error(bands) == approx((3 * (0.95 - 2 / 3) + 0.2) / 4)
    assert metrics.calibration_error([]) is None
