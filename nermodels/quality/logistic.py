"""Logistic regression on named features, shrunk towards chosen weights and not towards zero."""

from collections.abc import Mapping, Sequence
from math import exp

import numpy as np
from numpy.typing import NDArray

Features = dict[str, float]
Vector = NDArray[np.float64]


def fit_logistic(
    examples: Sequence[Features], targets: Sequence[bool], *, prior: Features, penalty: float
) -> tuple[Features, Vector]:
    """Return the weights, and the chance that they give each example."""
    from scipy import optimize, sparse, special  # slow to import, and seldom needed

    names = {name: number for number, name in enumerate(prior)}
    columns = [names.setdefault(name, len(names)) for example in examples for name in example]
    values = [value for example in examples for value in example.values()]
    starts = np.cumsum([0, *map(len, examples)])
    matrix = sparse.csr_array((values, columns, starts), shape=(len(examples), len(names)))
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
