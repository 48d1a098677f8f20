"""Multinomial logistic regression, with the offset and the penalties of `fit_logistic`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexibuild.cascade.logistic import Floats, curvature, minimum


def fit_softmax(
    features: Any, targets: NDArray[np.bool_], weights: Floats, penalty: Floats, offset: Floats
) -> Floats:
    """[feature, class] the coefficients of each class's log odds against a reference class.

    `targets` and `offset` are [row, class]; a row with no target is of the reference class.
    That class has coefficients too while fitting, so that the penalty treats all classes alike.
    """
    truth = np.column_stack([~targets.any(axis=1), targets])
    offset = np.column_stack([np.zeros(len(offset)), offset])

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits = features @ coefficients + offset
        logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        pull = penalty[:, None] * coefficients
        gradient = features.T @ (weights[:, None] * (np.exp(logs) - truth)) + pull
        return (pull * coefficients).sum() / 2 - weights @ logs[truth], gradient

    fitted = minimum(loss, curvature(features, weights, penalty)[:, None].repeat(truth.shape[1], axis=1))
    return fitted[:, 1:] - fitted[:, :1]
