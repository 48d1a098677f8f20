"""Exact counts of hashes, from chunks that merge a range at a time."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, HashTable, count_sorted

_RANGE = 1_000_000  # hashes merged at once


def sort_all(hashes: Iterable[Hashes]) -> Hashes:
    merged = np.concatenate([np.empty(0, np.uint64), *hashes])
    merged.sort()
    return merged


def merge(parts: Sequence[Callable[[], Hashes]], min_count: int, pool: Executor) -> HashTable:
    """The count of every hash that the sorted parts hold at least `min_count` times in all."""
    ranges = sum(len(part()) for part in parts) // _RANGE + 1
    bounds = np.array([2**64 * n // ranges for n in range(ranges)], np.uint64)
    cuts = [[*np.searchsorted(part(), bounds), None] for part in parts]  # [part][range] where it begins

    def count(n: int) -> tuple[Hashes, NDArray[np.int32]]:
        merged = sort_all(part()[cut[n] : cut[n + 1]] for part, cut in zip(parts, cuts, strict=True))
        # A hash that equals the one `lag` places on is frequent; this drops the rare ones before counting.
        lag = min_count - 1
        frequent = merged[lag:][merged[lag:] == merged[: max(len(merged) - lag, 0)]]
        distinct, counts = count_sorted(frequent)
        return distinct, counts + np.int32(lag)

    hashes, counts = zip(*pool.map(count, range(ranges)), strict=True)
    return HashTable(np.concatenate(hashes), np.concatenate(counts))
