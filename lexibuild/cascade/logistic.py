"""Logistic regression that starts from an earlier model's answer.

scikit-learn's has no offset and one penalty for all features. Both are needed to let a few
labels adjust a shipped model, or ratings adjust a word list, without overturning it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

SCORE_LOGIT = 2.5  # of a sentence, for each unit of word score
_SENTENCE = 12  # tokens


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def length_damping(sizes: NDArray[np.number]) -> Floats:
    """What each word of a text counts for toward its label: less, once the text is longer than a sentence."""
    return np.minimum(1, _SENTENCE / sizes.clip(1)) ** 0.6


def fit_logistic(features: Any, targets: Floats, weights: Floats, penalty: Floats, offset: Floats) -> Floats:
    """The coefficients that minimise weighted log loss plus `penalty * coefficient**2 / 2`.

    `features` is [row, feature], dense or sparse; `targets` lie from 0 to 1; `offset` is added to each logit.
    """

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits = features @ coefficients + offset
        value = weights @ (np.logaddexp(0, logits) - targets * logits) + penalty @ coefficients**2 / 2
        return value, features.T @ (weights * (sigmoid(logits) - targets)) + penalty * coefficients

    return minimum(loss, curvature(features, weights, penalty))


def curvature(features: Any, weights: Floats, penalty: Floats) -> Floats:
    """[feature] roughly, the second derivative of the loss."""
    return (features * features).T @ weights / 8 + penalty


def minimum(loss: Callable[[Floats], tuple[float, Floats]], curvatures: Floats) -> Floats:
    """Where a loss, given with its gradient, is least. `curvatures` has the shape of its argument."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    scale = 1 / np.sqrt(curvatures)  # searching in these units takes several times fewer steps

    def scaled_loss(scaled: Floats) -> tuple[float, Floats]:
        value, gradient = loss(scaled.reshape(scale.shape) * scale)
        return value, (gradient * scale).ravel()

    # The products are too small for BLAS's threads, which spin: on a busy machine that is ten times as slow.
    with threadpool_limits(1, "blas"):
        options = {"ftol": 1e-7, "maxiter": 400}
        found = minimize(scaled_loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(scale.shape) * scale
