"""Exact counts of hashes, a range at a time, so that no one holds the counts of the whole corpus.

A hash's range is its top `bits` bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, HashIndex, HashTable, count_sorted, distinct_sorted, extend, group

# Sorted, distinct hashes; and [hash, 2] how often it occurs, and how often a pattern proposed it
Counts = tuple[Hashes, NDArray[np.int32]]

# Sets a pattern match's hash apart from its n-gram's, and leaves it in the same range.
PROPOSED = np.uint64(0x00ED270B9F3A4C65)
_MOST_BITS = 8


def range_bits(chunks: int) -> int:
    """Up to as many ranges as chunks, so that a range is as large as a chunk or two."""
    return min(chunks.bit_length() - 1, _MOST_BITS)


def _ranges(hashes: Hashes, bits: int) -> NDArray[np.uint8]:
    return (hashes >> np.uint64(64 - _MOST_BITS)).astype(np.uint8) >> np.uint8(_MOST_BITS - bits)


def split_rows(rows: pl.DataFrame, bits: int) -> list[pl.DataFrame]:
    """[range] the rows whose `id` lies there, in their order."""
    ranges = _ranges(rows["id"].to_numpy(), bits)
    ends = np.cumsum(np.bincount(ranges, minlength=1 << bits))
    return [rows[piece] for piece in np.split(np.argsort(ranges, kind="stable"), ends[:-1])]


def merge_rows(
    rows: pl.DataFrame, by: Sequence[str], sums: Sequence[str], maxima: Sequence[str] = ()
) -> pl.DataFrame:
    """Rows that agree in the integers `by`, as one: `sums`, `maxima`, and the other columns of any of them.

    With so many small groups this is about twice as fast as Polars' `group_by`.
    The first of `by` is a hash; if it is the only one, the result is sorted by it.
    """
    members, groups = group(reduce(extend, (rows[name].to_numpy().astype(np.uint64) for name in by)))
    merged = {}
    for name in sums:
        values = rows[name].to_numpy()
        merged[name] = np.bincount(groups, values, len(members)).astype(np.result_type(values, np.int32))
    for name in maxima:
        values = rows[name].to_numpy()
        merged[name] = values.take(members)
        np.maximum.at(merged[name], groups, values)
    return rows.drop(merged)[members].hstack(pl.DataFrame(merged))


def _sorted(hashes: Iterable[Hashes]) -> Hashes:
    merged = np.concatenate(list(hashes))
    merged.sort()
    return merged


def split_hashes(hashes: Iterable[Hashes], bits: int) -> list[Hashes]:
    """[range] the hashes that lie there, sorted."""
    merged = _sorted(hashes)
    bounds = np.array([number << 64 - bits for number in range(1, 1 << bits)], np.uint64)
    return np.split(merged, np.searchsorted(merged, bounds))


def count_range(pieces: list[Hashes], bits: int, min_count: int) -> Iterator[Counts]:
    """For each chunk's piece of one range, its hashes that all pieces hold `min_count` times or more."""
    merged, lag = _sorted(pieces), min_count - 1
    # A hash that equals the one `lag` places on is frequent; this drops the rare ones before counting.
    frequent, counts = count_sorted(
        merged[lag:].compress(merged[lag:] == merged[: max(len(merged) - lag, 0)])
    )
    del merged
    # A table goes by the top bits, and those of one range are all the same.
    shift = np.uint64(bits)
    index, counts = HashIndex(frequent << shift), np.append(counts + np.int32(lag), np.int32(0))
    both = np.stack([counts[:-1], counts.take(index.find((frequent ^ PROPOSED) << shift))], axis=1)
    for piece in pieces:
        place = index.find(distinct_sorted(piece) << shift)
        place = place.compress(place >= 0)
        yield frequent.take(place), both.take(place, axis=0)


def join_ranges(pieces: list[Counts]) -> HashTable:
    """One chunk's counts, from every range in order."""
    hashes, counts = zip(*pieces, strict=True)
    return HashTable(np.concatenate(hashes), np.concatenate(counts))
