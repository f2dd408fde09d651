"""What tagged items teach about each label: its rule, its typical item, its company, and how telling its name is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from loregraph.mining.sparse import Rows, top_products
from loregraph.text.matrices import row_of_cells, unit, unit_rows
from loregraph.text.names import NameMatches
from loregraph.text.tokens import Array

_CENTROID_TERMS = 100
_COMPANIONS = 100
_DIMENSIONS = 64


class Texts(NamedTuple):
    """A batch of items, as matrices with a row for each."""

    vectors: csr_array
    sharp_vectors: csr_array
    known_share: Array
    strange_words: Array
    lengths: Array
    roots: csr_array
    names: NameMatches

    def rows(self, chosen: Array) -> "Texts":
        """`chosen` is sorted."""
        if len(chosen) == len(self.lengths):
            return self
        new_number = np.full(len(self.lengths), -1)
        new_number[chosen] = np.arange(len(chosen))
        kept = new_number[self.names.documents] >= 0
        names = NameMatches(*(column[kept] for column in self.names))
        vectors, sharp, share, strange, lengths, roots = (part[chosen] for part in self[:-1])
        return Texts(
            vectors, sharp, share, strange, lengths, roots, names._replace(documents=new_number[names.documents])
        )

    def intelligibility(self) -> Array:
        """1 unless nearly half of a text's words are in no dictionary, no item and no name."""
        in_names = np.bincount(self.names.documents, self.names.words * self.names.is_exact, len(self.lengths))
        return np.asarray(np.minimum((1 - (self.strange_words - in_names) / (self.lengths + 1)) / 0.6, 1))

    def named(self, label_count: int, only: Array | None = None) -> csr_array:
        """Items by labels: 1 where one of the matches, or of those in `only`, names the label."""
        cells = (
            (self.names.documents, self.names.labels)
            if only is None
            else (self.names.documents[only], self.names.labels[only])
        )
        return csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(len(self.lengths), label_count)).sign()


@dataclass
class LabelProfiles:
    weights: csr_array
    """Terms by labels."""
    centroids: csr_array
    """Terms by labels."""
    companions: csr_array
    """P(column | row)."""
    heralds: csr_array
    """P(row | column)."""
    label_points: Array
    """In a space where labels of one field lie close."""
    words: Array
    word_points: Array
    frequency: Array
    named: Array
    """In how many items each label is named: anywhere, and in the title."""
    named_rightly: Array

    def main_terms(self, count: int) -> csr_array:
        """Labels by terms: the weights that add most to the score of each label's typical item, in that order.

        The largest weights would not do, since rare terms have those.
        """
        weights = self.weights.T.tocsr()
        main = _pruned(weights.multiply(self.centroids.T).tocsr(), count)
        if main.nnz:
            main.data = weights[row_of_cells(main), main.indices]
        return main

    @cached_property
    def name_precision(self) -> Array:
        anywhere = (self.named_rightly[0] + 0.1) / (self.named[0] + 2)
        return np.array([anywhere, (self.named_rightly[1] + 2 * anywhere) / (self.named[1] + 2)], np.float32)

    @cached_property
    def wide_word_points(self) -> Array:
        """They are stored in half precision."""
        return self.word_points.astype(np.float32)

    @cached_property
    def point_of_term(self) -> Array:
        """Its row in `word_points`, whose last row is zeros."""
        rows = np.full(self.weights.shape[0], len(self.words), np.int32)
        rows[self.words] = np.arange(len(self.words))
        return rows


def learn_profiles(texts: Texts, has_label: csr_array, is_word: Array) -> LabelProfiles:
    from loregraph.mining.weighted_rules import fit_weighted_rules

    label_count, members = has_label.shape[1], has_label.T.tocsr()
    frequency = np.diff(members.indptr).astype(np.float32)
    together = members @ has_label
    apart = together.copy()
    apart.data = np.where(row_of_cells(apart) == apart.indices, 0, apart.data) / (frequency + 3)[row_of_cells(apart)]
    apart.eliminate_zeros()
    words = np.flatnonzero(is_word).astype(np.int32)
    label_points, word_points = _embed(texts.sharp_vectors[:, words], has_label, together, frequency)
    named = [texts.named(label_count), texts.named(label_count, texts.names.in_title)]
    return LabelProfiles(
        fit_weighted_rules(texts.vectors, has_label),
        unit_rows(_pruned_product(members, texts.sharp_vectors, _CENTROID_TERMS)).T.tocsr(),
        _pruned(apart),
        _pruned(apart.T.tocsr()),
        label_points,
        words,
        np.vstack([word_points, np.zeros_like(label_points[:1])]).astype(np.float16),
        frequency,
        np.array([matrix.sum(axis=0) for matrix in named], np.float32),
        np.array([matrix.multiply(has_label).sum(axis=0) for matrix in named], np.float32),
    )


def _pruned_product(left: csr_array, right: csr_array, count: int) -> csr_array:
    found = top_products(Rows.of(left), Rows.of(right), right.shape[1], count)
    return csr_array(found[::-1], shape=(left.shape[0], right.shape[1]))


def _pruned(matrix: csr_array, count: int = _COMPANIONS) -> csr_array:
    each = np.arange(matrix.shape[0] + 1)
    return _pruned_product(csr_array((np.ones(len(each) - 1), each[:-1], each)), matrix, count)


def _embed(words: csr_array, has_label: csr_array, together: csr_array, frequency: Array) -> tuple[Array, Array]:
    """Labels by the SVD of their words and companions; each word at the mean of the labels that it goes with."""
    from sklearn.utils.extmath import randomized_svd

    used = np.flatnonzero(frequency)
    if not len(used):
        return np.zeros((len(frequency), 1), np.float32), np.zeros((words.shape[1], 1), np.float32)
    company = together[used]
    company.data = company.data * np.log((has_label.shape[0] + 2) / (frequency + 1))[company.indices]
    described = unit_rows(hstack([unit_rows(has_label.T.tocsr()[used] @ words), unit_rows(company)], "csr"))
    axes, sizes, _ = randomized_svd(described, min(_DIMENSIONS, *described.shape), n_iter=2, random_state=0)
    label_points = np.zeros((len(frequency), axes.shape[1]), np.float32)
    label_points[used] = unit(axes * np.sqrt(sizes))
    item_points = unit(has_label @ label_points)
    word_points = words.T @ (item_points - item_points.mean(axis=0)) / (words.sum(axis=0) + 1)[:, None]
    return label_points, word_points
