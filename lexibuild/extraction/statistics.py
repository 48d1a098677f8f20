"""Measures that mean the same in a corpus of any size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[Any]

_PRIOR = 3.0  # occurrences' worth of belief that a phrase leans neither way


def association(
    whole: Counts, prefix: Counts, last: Counts, first: Counts, suffix: Counts, size: int
) -> Counts:
    """Normalised PMI (Bouma 2009) across the weaker of an n-gram's two outer joints, from -1 to 1.

    The n-gram's count is discounted by a half, or every pair of rare words would look like an idiom.
    """
    share = np.log((whole - 0.5) / size)
    parts = np.maximum(prefix.astype(np.float64) * last, first.astype(np.float64) * suffix)
    return ((share - np.log(parts / size**2)) / -share).astype(np.float32)


def bond(pair: Counts, first: Counts, second: Counts, size: int) -> Counts:
    """The log of how many times as often as by chance two words follow each other; 0 for a loose pair.

    The pair's first two occurrences are discounted, so that the usual `--min-count` changes nothing.
    """
    return np.log1p((pair - 2).clip(0) / (first.astype(np.float32) * second / size + 0.3))


def log_odds(positive: Counts, negative: Counts, positive_share: float) -> Counts:
    """How much likelier in praise than in complaints, shrunk toward 0.

    `positive_share` is the corpus's own skew: in a corpus that is 95% praise, 19 positive
    occurrences to 1 negative say nothing.
    """
    prior = _PRIOR / (2 * np.sqrt(positive_share * (1 - positive_share)))
    return np.log((positive / positive_share + prior) / (negative / (1 - positive_share) + prior))
