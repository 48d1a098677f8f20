"""The terms that say most about the class, by chi-square or information gain."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from lexibuild.reviews.formulas import Floats
from lexibuild.reviews.options import Selection

Counts = NDArray[np.integer]


def term_scores(present: Counts, sizes: Counts, method: Selection) -> Floats:
    """[term] how strongly its presence depends on the class; information gain is in bits.

    `present` is [class, term] the documents that hold it, of [class] `sizes`.
    scikit-learn's `chi2` is another statistic: it leaves out the documents that lack the term.
    """
    observed = np.stack([present, sizes[:, None] - present])  # [present or absent, class, term] documents
    expected = observed.sum(axis=1, keepdims=True) * sizes[:, None] / sizes.sum()
    if method is Selection.IG:
        return rel_entr(observed, expected).sum(axis=(0, 1)) / sizes.sum() / math.log(2)
    return ((observed - expected) ** 2 / np.where(expected > 0, expected, 1)).sum(axis=(0, 1))


def select_terms(present: Counts, sizes: Counts, method: Selection, percent: float) -> NDArray[np.intp]:
    """The columns of the best `percent` of the terms that occur, rounded up. Ties go to the first."""
    seen = np.flatnonzero(present.any(axis=0))
    wanted = math.ceil(round(len(seen) * percent / 100, 6))
    if wanted == len(seen):
        return seen
    # Rounded, or the order of summation would break ties in favour of one class.
    scores = term_scores(present[:, seen], sizes, method).round(12)
    return np.sort(seen[np.argsort(-scores, kind="stable")[:wanted]])
