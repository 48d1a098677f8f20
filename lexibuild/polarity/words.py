"""Scores of single words by key, with forms that are not listed worked out from those that are."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import HashTable, hash_strings
from lexibuild.text.keys import phrase_keys

Scores = NDArray[np.float32]

_WISH = -0.4


def negation(scores: Scores) -> Scores:
    """The factor that negation puts on each score.

    "Not great" is milder than "awful". "Not bad" is milder than "good", but is still praise.
    """
    size = np.abs(scores)
    return -np.where(
        scores < 0, np.maximum(0.35 / np.maximum(size, 0.4), 0.4), 0.9 / np.maximum(size / 0.6, 1)
    )


def by_key(entries: pl.DataFrame, column: str, lang: str) -> pl.DataFrame:
    """Add `key`, and merge the rows that share one: their mean score, and the first's other columns."""
    keyed = entries.with_columns(key=phrase_keys(entries[column], lang)).filter(pl.col("key") != "")
    return keyed.with_columns(pl.col("score").mean().over("key")).unique(
        "key", keep="first", maintain_order=True
    )


def layered(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """One row for each `key`, from the last table that has it."""
    return pl.concat(tables, how="diagonal_relaxed").unique("key", keep="last", maintain_order=True)


class WordScores:
    def __init__(self, words: pl.DataFrame) -> None:
        """`words` has a distinct `key` and a `score` in each row."""
        hashes = hash_strings(words["key"])
        order = np.argsort(hashes)
        scores = words["score"].to_numpy()[order]
        self._table = HashTable(
            hashes[order], np.stack([scores, np.ones_like(scores)], axis=1).astype(np.float32)
        )

    def listed(self, keys: pl.Series) -> Scores:
        """The score of each key, or NaN."""
        scores, present = self._table[hash_strings(keys)].T
        return np.where(present > 0, scores, np.float32("nan"))

    def of(self, keys: pl.Series) -> Scores:
        scores = self.listed(keys)
        rows = np.flatnonzero(np.isnan(scores) & keys.str.contains(r".\+[a-z]+$").to_numpy())
        if len(rows):
            # Take off the last mark, score what is left, and apply the mark to that.
            parts = keys.gather(rows).str.extract_groups(r"^(?<rest>.+)\+(?<mark>[a-z]+)$").struct.unnest()
            rest, mark = self.of(parts["rest"]), parts["mark"].to_numpy()
            having = self.listed(parts["rest"] + "+li")
            rest = np.where((mark == "siz") & ~np.isnan(having), having, rest)
            rest = np.where((mark == "neg") | (mark == "siz"), rest * negation(rest), rest)
            scores[rows] = np.where(mark == "wish", np.float32(_WISH), rest)
        return np.nan_to_num(scores)
