"""Logistic regression that starts from an earlier model's answer.

scikit-learn's has no offset and one penalty for all features. Both are needed to let a few
labels adjust a shipped model, or ratings adjust a word list, without overturning it.
"""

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
    from scipy.optimize import minimize

    # Searching in units of each feature's curvature takes several times fewer steps.
    scale = 1 / np.sqrt((features * features).T @ weights / 8 + penalty)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * scale
        logits = features @ coefficients + offset
        value = weights @ (np.logaddexp(0, logits) - targets * logits) + penalty @ coefficients**2 / 2
        return value, (features.T @ (weights * (sigmoid(logits) - targets)) + penalty * coefficients) * scale

    start = np.zeros(features.shape[1])
    return (
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7, "maxiter": 400}).x * scale
    )
