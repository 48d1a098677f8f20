"""64-bit hashes of words and n-grams, and a table to look them up in bulk.

Shipped models are keyed by these hashes, so they must not change with a library's version:
that rules out the hashes of Python and Polars.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)


def _mix(values: Hashes) -> Hashes:
    values ^= values >> np.uint64(32)
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> np.uint64(29)
    return values


def places_within(sizes: NDArray[np.integer]) -> NDArray[np.intp]:
    """0, 1, 2... starting afresh for each of these sizes, none of which is 0."""
    steps = np.ones(sizes.sum(), np.intp)
    steps[np.cumsum(sizes[:-1])] = 1 - sizes[:-1]
    steps[:1] = 0
    return np.cumsum(steps, out=steps)


def hash_strings(strings: pl.Series) -> Hashes:
    """One hash for each string. Meant for words: it takes 16 bytes of memory for each byte."""
    if strings.is_empty():
        return np.empty(0, np.uint64)
    sizes = strings.str.len_bytes().to_numpy().astype(np.int64) + 1
    data = np.frombuffer(strings.str.join("\n").cast(pl.Binary).item() + b"\n", np.uint8)
    multipliers = _mix(np.cumprod(np.full(sizes.max(), _ODD), dtype=np.uint64)) | np.uint64(1)
    terms = multipliers.take(places_within(sizes))
    terms *= data
    return _mix(np.add.reduceat(terms, np.cumsum(sizes) - sizes))


def extend(ngrams: Hashes, words: Hashes | np.uint64) -> Hashes:
    """The hash of each n-gram followed by one more word."""
    return _mix(ngrams * _ODD + words)


def hash_ngrams(ngrams: pl.Series) -> tuple[Hashes, Hashes]:
    """The hash of each string of space-separated words, and the hashes of all their proper prefixes."""
    words = ngrams.str.split(" ")
    sizes = words.list.len().to_numpy().astype(np.int64)
    starts = np.cumsum(sizes) - sizes
    flat = hash_strings(words.explode(empty_as_null=False))
    hashes, prefixes = flat[starts], [flat[:0]]
    for place in range(1, sizes.max(initial=0)):
        longer = np.flatnonzero(sizes > place)
        prefixes.append(hashes[longer])
        hashes[longer] = extend(prefixes[-1], flat[starts[longer] + place])
    return hashes, np.concatenate(prefixes)


def _run_starts(values: NDArray[Any]) -> NDArray[np.intp]:
    first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return np.flatnonzero(first)


def distinct_sorted(values: NDArray[Any]) -> NDArray[Any]:
    """The distinct values of a sorted array."""
    return values.take(_run_starts(values))


def count_sorted(hashes: Hashes) -> tuple[Hashes, NDArray[np.int32]]:
    """The distinct values of a sorted array, and how often each occurs."""
    starts = _run_starts(hashes)
    return hashes.take(starts), np.diff(starts, append=len(hashes)).astype(np.int32)


class HashIndex:
    """The place of a hash among sorted, distinct hashes; several times as fast as a binary search."""

    def __init__(self, hashes: Hashes) -> None:
        bits = max(len(hashes), 1).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._size = len(hashes)
        self._hashes = np.append(hashes, np.uint64(2**64 - 1))
        # [bucket] the first hash whose top bits are at least the bucket's number
        self._first = np.zeros((1 << bits) + 1, np.int32)
        np.cumsum(
            np.bincount((hashes >> self._shift).view(np.int64), minlength=1 << bits), out=self._first[1:]
        )

    def find(self, hashes: Hashes) -> NDArray[np.intp]:
        """The place of each hash, or -1."""
        place = self._first.take((hashes >> self._shift).view(np.int64)).astype(np.intp)
        found = self._hashes.take(place)
        behind = np.flatnonzero(found < hashes)
        while len(behind):
            place[behind] = further = place.take(behind) + 1
            found[behind] = step = self._hashes.take(further)
            behind = behind.compress(step < hashes.take(behind))
        # Arithmetic, since np.where stalls on every branch that the processor guesses wrong.
        place += 1
        place *= (found == hashes) & (place <= self._size)
        place -= 1
        return place


def group(hashes: Hashes) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """[group] the place of one of its members, and [hash] its group. Groups are equal hashes, ascending."""
    distinct = distinct_sorted(np.sort(hashes))
    groups = HashIndex(distinct).find(hashes)
    members = np.empty(len(distinct), np.uint32)
    members[groups] = np.arange(len(groups), dtype=np.uint32)
    return members, groups


class HashTable:
    """Values, or rows of values, by hash. A hash that is absent has zeros."""

    def __init__(self, hashes: Hashes, values: NDArray[Any]) -> None:
        """`hashes` are sorted and distinct."""
        self.hashes = hashes
        self._index = HashIndex(hashes)
        self._padded = np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])

    @property
    def values(self) -> NDArray[Any]:
        return self._padded[:-1]

    def __getitem__(self, hashes: Hashes) -> NDArray[Any]:
        return self._padded.take(self._index.find(hashes), axis=0)
