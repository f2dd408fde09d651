import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from loregraph.mining.boolean_rules import induce_rules
from loregraph.mining.sparse import Rows, largest_terms, top_products, top_sums, values_at
from loregraph.mining.weighted_rules import fit_weighted_rules


def matrices(*shape):
    return arrays(np.float32, shape, elements=st.sampled_from([0, 0, 1, 2, 5]))


def rows(dense):
    return Rows.of(csr_array(dense))


def assert_are_the_largest(found, dense, count):
    for row, values in enumerate(dense):
        own = slice(*found.indptr[row : row + 2])
        assert found.data[own].tolist() == sorted(values[values > 0], reverse=True)[:count]
        assert values[found.indices[own]].tolist() == found.data[own].tolist()


@given(matrices(4, 5), matrices(5, 6), matrices(4, 5), st.integers(1, 7))
def test_the_loops_agree_with_dense_arithmetic(left, right, other, count):
    assert_are_the_largest(top_products(rows(left), rows(right), 6, count), left @ right, count)
    assert_are_the_largest(top_sums([(1, rows(left)), (2, rows(other))], 5, count), left + 2 * other, count)
    assert values_at(rows(left), rows(other), 5).tolist() == left[other > 0].tolist()
    _, parts, totals = largest_terms(rows(left), rows(right), np.arange(4), np.arange(4), count)
    assert totals.tolist() == (left @ right).diagonal().tolist()
    assert parts.tolist() == [(sorted(left[n] * right[:, n], reverse=True) + [0] * 2)[:count] for n in range(4)]


def test_a_weight_minimises_the_stated_loss():
    # Six members and four others have the one term. 6·4·(w − 2) + 4·w + 0.35·w + 0.01 = 0 at w = 1.693.
    has_label = csr_array(np.array([[1]] * 6 + [[0]] * 14, np.float32))
    vectors = csr_array(np.array([[1, 0]] * 10 + [[0, 1]] * 10, np.float32))
    assert fit_weighted_rules(vectors, has_label).toarray().ravel() == pytest.approx([1.693, 0], abs=0.005)


def test_induction_recovers_a_planted_formula():
    terms = np.random.default_rng(0).random((3000, 12)) < [0.1, 0.3, 0.3, *[0.2] * 9]
    label = terms[:, 0] | (terms[:, 1] & terms[:, 2])
    clauses = induce_rules(csr_array(terms.astype(np.float32)), csr_array(label[:, None].astype(np.float32)))
    assert {(tuple(sorted(clause.terms)), clause.precision, clause.support) for clause in clauses} == {
        ((0,), 1, terms[:, 0].sum()),
        ((1, 2), 1, (terms[:, 1] & terms[:, 2]).sum()),
    }
