"""Multinomial logistic regression, with the offset and the penalties of `fit_logistic`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibuild.cascade.logistic import Floats


def fit_softmax(
    features: Any, targets: NDArray[np.bool_], weights: Floats, penalty: Floats, offset: Floats
) -> Floats:
    """[feature, class] the coefficients of each class's log odds against a reference class.

    `targets` and `offset` are [row, class]; a row with no target is of the reference class.
    That class has coefficients too while fitting, so that the penalty treats all classes alike.
    """
    from scipy.optimize import minimize

    truth = np.column_stack([~targets.any(axis=1), targets])
    offset = np.column_stack([np.zeros(len(offset)), offset])
    scale = 1 / np.sqrt((features * features).T @ weights / 8 + penalty)[:, None]

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled.reshape(len(scale), -1) * scale
        logits = features @ coefficients + offset
        logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        pull = penalty[:, None] * coefficients
        gradient = features.T @ (weights[:, None] * (np.exp(logs) - truth)) + pull
        return (pull * coefficients).sum() / 2 - weights @ logs[truth], (gradient * scale).ravel()

    start = np.zeros(len(scale) * truth.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7, "maxiter": 400})
    fitted = found.x.reshape(len(scale), -1) * scale
    return fitted[:, 1:] - fitted[:, :1]
