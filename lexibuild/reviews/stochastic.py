"""The default SVM on a large corpus, in little memory.

LIBLINEAR needs the vectors in double precision and then copies them: 28 bytes for each value.
Stochastic gradient descent minimises the same loss on blocks of 8 bytes a value.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from lexibuild.reviews.machines import Machines
from lexibuild.reviews.options import ReviewOptions

_LARGE = 30_000_000  # stored counts; with fewer, LIBLINEAR fits in a gigabyte
_STEPS = (0.25, 0.2, 0.15, 0.1, 0.05)  # one for each pass


def suits_descent(options: ReviewOptions, entries: int) -> bool:
    """The steps are those for the default loss and cost, on vectors of length 1."""
    default = ReviewOptions()
    return entries > _LARGE and (options.svm, options.c, options.norm) == (
        default.svm,
        default.c,
        default.norm,
    )


def descend(blocks: Iterable[sparse.csr_array], positive: NDArray[np.bool_], cost: float) -> Machines:
    """Much what `fit_machines` makes of the blocks, one below the other. Their rows must be shuffled."""
    vectors = [block.astype(np.float32) for block in blocks]
    labels = np.split(positive, np.cumsum([block.shape[0] for block in vectors[:-1]], dtype=np.intp))
    svm = SGDClassifier(
        "squared_hinge", alpha=1 / (cost * len(positive)), learning_rate="constant", random_state=0
    )
    for step in _STEPS:
        for block, own in zip(vectors, labels, strict=True):
            svm.set_params(eta0=step).partial_fit(block, own, classes=[False, True])
    return Machines(svm.coef_.T, svm.intercept_.astype(np.float64))
