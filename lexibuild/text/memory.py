"""Working a word out once for a whole corpus. Most of a chunk's words were in an earlier one."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexibuild.text.hashing import HashTable

_REMEMBERED = 300_000  # words


class WordMemory:
    """The answers of one function for the words met so far."""

    def __init__(self) -> None:
        # Each word's row, counted from 1, and the answers.
        # Replaced whole, so that threads need no lock: at worst a word is worked out twice.
        self._known = HashTable(np.empty(0, np.uint64), np.empty(0, np.int32)), pl.DataFrame()

    def recall(self, words: pl.Series, work_out: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
        """`work_out(words)`: a row for each of these distinct words."""
        (rows, answers), hashes = self._known, words.hash().to_numpy()
        row = rows[hashes] - 1
        new, old = np.flatnonzero(row < 0), np.flatnonzero(row >= 0)
        if len(old) and not len(new):
            return answers[row]
        learnt = work_out(words.gather(new))
        self._learn(hashes[new], learnt)
        if not len(old):
            return learnt
        place = np.empty(len(words), np.uint32)
        place[np.append(old, new)] = np.arange(len(words))
        return pl.concat([answers[row[old]], learnt], rechunk=True)[place]

    def _learn(self, hashes: np.ndarray, learnt: pl.DataFrame) -> None:
        rows, answers = self._known
        if len(answers) < _REMEMBERED:
            new = np.flatnonzero(rows[hashes] == 0)
            hashes = np.append(rows.hashes, hashes[new])
            order = np.argsort(hashes, kind="stable")
            row = np.append(rows.values, np.arange(len(answers), len(hashes), dtype=np.int32) + 1)
            self._known = HashTable(hashes[order], row[order]), answers.vstack(learnt[new]).rechunk()
