"""Turns the signals for a label into the probability that it is right."""

import warnings
from dataclasses import dataclass

import numpy as np

from loregraph.text.tokens import Array

_LEAST_POSITIVES_FOR_NETWORK = 1500
_HIDDEN = (32, 16)
_EPOCHS = 10


@dataclass
class Calibrator:
    """A small network, or with few examples a logistic regression."""

    means: Array
    weights: list[Array]
    biases: list[Array]

    def probabilities(self, signals: Array) -> Array:
        values = signals @ self.weights[0] + self.biases[0]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            values = np.maximum(values, 0, out=values) @ weights + biases
        return np.asarray(1 / (1 + np.exp(-np.clip(values[:, 0], -30, 30))))


def fit_calibrator(signals: Array, is_right: Array) -> Calibrator:
    """The signals must come from rules that have not seen these items, and include right and wrong labels."""
    means, scales = signals.mean(axis=0), np.maximum(signals.std(axis=0), 0.05)
    standard = (signals - means) / scales
    with warnings.catch_warnings(action="ignore"):  # that it stopped before converging, as it is meant to
        fit = _network if np.count_nonzero(is_right) >= _LEAST_POSITIVES_FOR_NETWORK else _regression
        weights, biases = fit(standard, is_right)
    weights[0] = weights[0] / scales[:, None]
    biases[0] = biases[0] - means @ weights[0]
    return Calibrator(means, *([layer.astype(np.float32) for layer in part] for part in (weights, biases)))


def _regression(signals: Array, is_right: Array) -> tuple[list[Array], list[Array]]:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(C=0.2, max_iter=200).fit(signals, is_right)
    return [fitted.coef_.T], [fitted.intercept_]


def _network(signals: Array, is_right: Array) -> tuple[list[Array], list[Array]]:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        _HIDDEN,
        batch_size=min(max(len(signals) // 400, 64), 1024),
        learning_rate_init=0.003,
        alpha=0.02,
        random_state=np.random.RandomState(0),
    )
    history = []
    for _ in range(_EPOCHS):
        network.partial_fit(signals, is_right, classes=[False, True])
        history.append([layer.copy() for layer in network.coefs_ + network.intercepts_])
    # The mean of the last epochs is steadier than any one of them.
    layers = [np.mean(layer, axis=0) for layer in zip(*history[_EPOCHS // 2 :], strict=True)]
    return layers[: len(_HIDDEN) + 1], layers[len(_HIDDEN) + 1 :]


def best_threshold(scores: Array, is_right: Array, all_right: int) -> float:
    """The one with the highest micro-averaged F1."""
    order = np.argsort(-scores)
    f1 = np.cumsum(is_right[order]) / (np.arange(1, len(order) + 1) + all_right)
    return float(scores[order[f1.argmax()]])
