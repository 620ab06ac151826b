"""Logistic regression on named features, shrunk towards chosen weights and not towards zero."""

from collections.abc import Mapping, Sequence
from math import exp
from typing import Any

import numpy as np
from numpy.typing import NDArray

Features = dict[str, float]
Vector = NDArray[np.float64]


def feature_matrix[N](rows: Sequence[Mapping[N, float]], names: Sequence[N]) -> Any:
    """A sparse matrix with a column for each name."""
    from scipy import sparse  # slow to import, and seldom needed

    column = {name: number for number, name in enumerate(names)}
    columns = [column[name] for row in rows for name in row]
    values = [value for row in rows for value in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((values, columns, starts), shape=(len(rows), len(names)))


def fit_logistic(
    examples: Sequence[Features], targets: Sequence[bool], *, prior: Features, penalty: float
) -> tuple[Features, Vector]:
    """Return the weights, and the chance that they give each example."""
    from scipy import optimize, special  # slow to import, and seldom needed

    names = list(dict.fromkeys(name for example in (prior, *examples) for name in example))
    matrix = feature_matrix(examples, names)
    centre = np.array([prior.get(name, 0.0) for name in names])
    wanted = np.array(targets, dtype=np.float64)

    def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
        logits, shift = matrix @ weights, weights - centre
        loss = (np.logaddexp(0, logits) - logits * wanted).sum() + penalty / 2 * (shift**2).sum()
        return loss, (special.expit(logits) - wanted) @ matrix + penalty * shift

    weights = optimize.minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.tolist(), strict=True)), special.expit(matrix @ weights)


def predict_logistic(weights: Mapping[str, float], features: Features) -> float:
    return 1 / (1 + exp(-sum(weights.get(name, 0) * value for name, value in features.items())))
