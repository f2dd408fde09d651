import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from loregraph.mining.alpha_beta import Thresholds, learn_alpha_beta


def rules_for(percentages, items_per_term=100, **thresholds):
    """Terms in separate items, of which the given percentages have the one label."""
    has_term = np.repeat(np.eye(len(percentages), dtype=int), items_per_term, axis=0)
    has_label = np.concatenate([np.arange(items_per_term) < items_per_term * p / 100 for p in percentages])
    found = learn_alpha_beta(
        csr_array(has_term),
        csr_array(has_label[:, None].astype(int)),
        Thresholds(**{"least_beta_support": 0} | thresholds),
    )
    return {(rule.is_alpha, *sorted(rule.terms)) for rule in found}


def test_the_published_example():
    published = {"alpha": 0.91, "beta": 0.7}
    assert rules_for([60, 95, 90], **published, least_beta_terms=1) == {(True, 1), (False, 2)}
    assert rules_for([75, 75, 5], **published) == {(False, 0, 1)}


def test_beta_terms_must_combine():
    assert rules_for([85]) == set()
    assert rules_for([85, 85, 85]) == {(False, 0, 1), (False, 0, 2), (False, 1, 2)}


def test_by_default_beta_terms_must_have_been_seen_together():
    assert rules_for([85, 85], least_beta_support=3) == set()
    has_term, has_label = csr_array(np.ones((20, 2), int)), csr_array((np.arange(20) < 17)[:, None].astype(int))
    assert list(learn_alpha_beta(has_term, has_label, Thresholds())) == [(0, (0, 1), False, 0.85, 20)]


def test_the_bounds_belong_to_beta():
    assert rules_for([90, 80, 79]) == {(False, 0, 1)}


def test_each_set_keeps_its_best_terms():
    assert rules_for([92, 99, 95, 81, 89, 85], most_terms=2) == {(True, 1), (True, 2), (False, 4, 5)}


def test_rare_terms_make_no_rules():
    assert rules_for([100], items_per_term=2) == set()
    assert rules_for([100], items_per_term=3) == {(True, 0)}


def test_a_name_does_not_use_up_the_limit():
    both = csr_array(np.ones((3, 2), int))
    rules = learn_alpha_beta(both, both[:, :1], Thresholds(most_terms=1), lambda term, label: term == label)
    assert [rule.terms for rule in rules] == [(1,)]


@given(arrays(bool, (12, 5), elements=st.booleans()), arrays(bool, (12, 3), elements=st.booleans()))
def test_alpha_rules_match_their_definition(terms, labels):
    rules = learn_alpha_beta(
        csr_array(terms.astype(int)), csr_array(labels.astype(int)), Thresholds(alpha=0.7, beta=0.5)
    )
    expected = {
        (label, (term,), terms[:, term].sum())
        for label in range(3)
        for term in range(5)
        if terms[:, term].sum() >= 3 and labels[terms[:, term], label].mean() > 0.7
    }
    assert {(rule.label, rule.terms, rule.support) for rule in rules if rule.is_alpha} == expected
