"""Which phrase to ask for next."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.fitting import Examples, example_logits
from lexibuild.cascade.logistic import sigmoid
from lexibuild.labelling.learner import Learner
from lexibuild.text.hashing import hash_strings

_FOCUS = 4.0  # 3 and 10 did about as well


def shuffled(keys: pl.Series) -> NDArray[np.intp]:
    """A row for each key, in a random order that the keys alone decide: two people get the same sample."""
    _, rows = np.unique(hash_strings(keys), return_index=True)
    return rows[(keys != "").to_numpy()[rows]]


def most_informative(
    learner: Learner, pool: Examples, labels: Mapping[int, str], seed: int = 0
) -> NDArray[np.intp]:
    """The pool's unlabelled rows, those that a cascade fitted to the `labels` most doubts coming first.

    They are drawn by a power of the doubt, not sorted by it: the top of a sorted list is one odd
    kind of phrase many times over, and more so the larger the pool.
    """
    rows = np.fromiter(labels, np.intp)
    labelled = replace(pool.take(rows), labels=pl.Series(list(labels.values()), dtype=pl.String))
    wellformed, subjective, positive = sigmoid(example_logits(learner.fit(labelled), pool)).T
    polar = wellformed * subjective
    # [label, row] probabilities, the likeliest last
    chances = np.sort([1 - wellformed, wellformed - polar, polar * positive, polar * (1 - positive)], axis=0)
    doubt = 1 - (chances[-1] - chances[-2])
    # Sorting log weights plus Gumbel noise samples without replacement.
    noise = np.random.default_rng([seed, len(labels)]).gumbel(size=len(doubt))
    order = np.argsort(-_FOCUS * np.log(doubt + 1e-9) - noise)
    return order[~np.isin(order, rows)]
