"""Exact counts of hashes, from chunks that spill to disk and merge a range at a time."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, HashTable, count_sorted

_RANGE = 3_000_000  # hashes merged at once


def spill(hashes: Iterable[Hashes], path: Path) -> None:
    merged = np.concatenate([np.empty(0, np.uint64), *hashes])
    merged.sort()
    np.save(path, merged)


def merge(paths: Sequence[Path], min_count: int, pool: Executor) -> HashTable:
    """The count of every hash that the files hold at least `min_count` times in all."""
    ranges = sum(path.stat().st_size for path in paths) // (8 * _RANGE) + 1
    bounds = np.array([2**64 * n // ranges for n in range(ranges)], np.uint64)
    # [file][range + 1] where each range of hash values begins
    cuts = []
    for path in paths:
        hashes = np.load(path, mmap_mode="r")
        cuts.append([*np.searchsorted(hashes, bounds), len(hashes)])

    def count(n: int) -> tuple[Hashes, NDArray[np.int32]]:
        merged = np.concatenate(
            [np.load(path, mmap_mode="r")[cut[n] : cut[n + 1]] for path, cut in zip(paths, cuts, strict=True)]
        )
        merged.sort()
        # A hash that equals the one `lag` places on is frequent; this drops the rare ones before counting.
        lag = min_count - 1
        frequent = merged[lag:][merged[lag:] == merged[: max(len(merged) - lag, 0)]]
        distinct, counts = count_sorted(frequent)
        return distinct, counts + np.int32(lag)

    hashes, counts = zip(*pool.map(count, range(ranges)), strict=True)
    return HashTable(np.concatenate(hashes), np.concatenate(counts))
