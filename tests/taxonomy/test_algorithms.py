from graphlib import TopologicalSorter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from loregraph.taxonomy import medoids, metric
from loregraph.taxonomy.cooccurrence import Cooccurrence
from loregraph.taxonomy.groups import metric_from
from loregraph.taxonomy.hierarchy import Hierarchy
from loregraph.taxonomy.pair_features import NAMES
from loregraph.taxonomy.scheme import Edge

SEEDS = st.integers(0, 10_000)
# Term 1 occurs only with terms 0 and 2, which are twice as common and always go together.
OCCURRENCES = Cooccurrence(csr_array(np.array([[1, 1, 1, 0]] * 5 + [[1, 0, 1, 0]] * 5 + [[0, 0, 0, 1]] * 10)))


def test_subsumption_follows_its_definition():
    assert list(OCCURRENCES.subsumptions(0.8)) == [(1, 0, 1.0), (1, 2, 1.0)]


def test_the_inclusion_index_is_one_under_full_inclusion_and_nothing_by_chance():
    assert list(OCCURRENCES.inclusions()) == [(1, 0, pytest.approx(1)), (1, 2, pytest.approx(1))]
    independent = csr_array(np.array([[1, 1]] * 5 + [[1, 0]] * 15 + [[0, 1]] * 5 + [[0, 0]] * 15))
    assert list(Cooccurrence(independent).inclusions()) == []


def test_terms_that_always_go_together_are_the_most_related():
    assert next(OCCURRENCES.associations()) == (0, 2, pytest.approx(1))


@given(st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from("abcdefg")), max_size=30))
def test_a_hierarchy_has_no_cycles_or_redundant_edges(links):
    hierarchy = Hierarchy()
    for child, parent in links:
        hierarchy.link(Edge(child, parent, ["topic"], 1))
    TopologicalSorter(hierarchy.parents).prepare()
    above = {node: hierarchy.ancestors(node) for node in hierarchy.parents}
    hierarchy.reduce()
    for node, parents in hierarchy.parents.items():
        assert hierarchy.ancestors(node) == above[node]
        assert not any(a in hierarchy.ancestors(b) for a in parents for b in parents)


@given(SEEDS, st.integers(1, 4))
def test_no_single_swap_improves_the_medoids(seed, count):
    points = np.random.default_rng(seed).random((12, 2))
    distances = cdist(points, points)
    found = medoids.k_medoids(distances, count).tolist()
    neighbours = (other for other in combinations(range(12), count) if len(set(other) - set(found)) <= 1)
    best = min(distances[list(other)].min(axis=0).sum() for other in neighbours)
    assert distances[found].min(axis=0).sum() == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_gap_statistic_counts_the_blobs(count):
    random = np.random.default_rng(count)
    points = np.repeat(20 * np.eye(5)[:count], 25, axis=0) + random.random((25 * count, 5))
    distances = cdist(points, points)
    assert medoids.cluster_count(distances, 8) == count
    clusters = medoids.clusters_of(distances, medoids.k_medoids(distances, count))
    assert sorted(cluster.tolist() for cluster in clusters) == np.arange(25 * count).reshape(count, 25).tolist()


@given(SEEDS)
def test_the_metric_is_positive_semi_definite_and_no_worse_than_where_it_starts(seed):
    random = np.random.default_rng(seed)
    features, apart = random.random((40, 3)), random.random(40) < 0.5
    matrix = metric.learn_metric(features, apart, np.ones(40))
    assert np.linalg.eigvalsh(matrix).min() > -1e-9
    learned, plain = (((apart - metric.distances(features, at) ** 2) ** 2).sum() for at in (matrix, np.eye(3) / 3))
    assert learned <= plain + 1e-9


def test_the_metric_recovers_a_planted_one():
    features, planted = np.random.default_rng(0).random((500, 3)), np.outer([1, 0.5, 0], [1, 0.5, 0])
    squared = np.einsum("ij,jk,ik->i", features, planted, features)
    assert metric.learn_metric(features, squared, np.ones(500)) == pytest.approx(planted, abs=0.02)


class Differences:
    """Forty concepts. The first feature tells their tens apart, and the second their parity."""

    def among(self, concepts):
        features = np.zeros((len(concepts), len(concepts), len(NAMES)), np.float32)
        features[..., 0] = concepts[:, None] // 10 != concepts // 10
        features[..., 1] = concepts[:, None] % 2 != concepts % 2
        return features


def test_people_s_pairs_move_the_metric():
    families = [list(range(start, start + 8)) for start in range(0, 40, 10)]
    by_families = metric_from(Differences(), families, {})
    assert by_families[0, 0] > 0.9 > 0.05 > by_families[1, 1]
    curated = metric_from(Differences(), families, {(at, at + 1): True for at in range(0, 40, 2)})
    assert curated[1, 1] > 0.3
