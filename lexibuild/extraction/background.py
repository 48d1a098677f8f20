"""The shipped n-gram table that stands in for a search engine's hit counts."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.resources import shipped
from lexibuild.text.hashing import Hashes, HashTable

SOURCE = "background"
# Forty bits of each hash are kept: under one look-up in a million then meets another n-gram's count.
_DROPPED = np.uint64(24)


class Background:
    """Counts of n-grams, by key, in the public corpora that the models were fitted on."""

    def __init__(self, hashes: Hashes, counts: np.ndarray, words: int) -> None:
        """`hashes` are sorted; `words` is the size of the corpora."""
        self._table = HashTable(hashes >> _DROPPED << _DROPPED, counts)
        self.words = words

    def hits(self, hashes: Hashes) -> np.ndarray:
        return self._table[hashes >> _DROPPED << _DROPPED]

    def save(self, path: Path) -> None:
        gaps = np.diff(self._table.hashes >> _DROPPED, prepend=np.uint64(0)).astype(np.uint32)
        table = pl.DataFrame({"gap": gaps, "count": self._table.values})
        table.write_parquet(path, compression_level=19, metadata={"words": str(self.words)})


@cache
def load_background(lang: str) -> Background | None:
    path = shipped("models", f"{lang}-background.parquet")
    if not path.exists():
        return None
    table = pl.read_parquet(path)
    hashes = np.cumsum(table["gap"].to_numpy(), dtype=np.uint64) << _DROPPED
    return Background(hashes, table["count"].to_numpy(), int(pl.read_parquet_metadata(path)["words"]))
