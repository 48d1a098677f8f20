"""Working a word out once for a whole corpus. Most of a chunk's words were in an earlier one."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import HashTable

_REMEMBERED = 250_000  # words


class WordMemory:
    """The answers of one function for the words met so far."""

    def __init__(self) -> None:
        # Each word's row, counted from 1, and the answers.
        # Replaced whole, so that threads need no lock: at worst a word is worked out twice.
        self._known = HashTable(np.empty(0, np.uint64), np.empty(0, np.int32)), pl.DataFrame()

    def recall(
        self, words: pl.Series, work_out: Callable[[pl.Series], pl.DataFrame]
    ) -> tuple[pl.DataFrame, NDArray[np.int32]]:
        """A table of answers, and [word] its row there. `work_out` gives a row for each distinct word."""
        (rows, answers), hashes = self._known, words.hash().to_numpy()
        row, size = rows[hashes] - 1, len(answers)
        new = np.flatnonzero(row < 0)
        if size and not len(new):
            return answers, row
        row[new] = np.arange(size, size + len(new))
        answers = answers.vstack(work_out(words.gather(new))).rechunk()
        if size < _REMEMBERED:
            hashes = np.append(rows.hashes, hashes[new])
            order = np.argsort(hashes, kind="stable")
            self._known = HashTable(hashes[order], np.append(rows.values, row[new] + 1)[order]), answers
        return answers, row
