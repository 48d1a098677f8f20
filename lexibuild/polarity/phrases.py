"""Finding listed phrases in keyed text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import HashTable, extend, hash_ngrams
from lexibuild.text.keyed import Keyed

Flags = NDArray[np.bool_]
Places = NDArray[np.intp]


@dataclass(frozen=True)
class Spans:
    start: Places  # [span] its first token
    end: Places  # [span] one past its last token
    entry: Places  # [span] which phrase it is
    words: Places  # [span] how many words that phrase has; one less than the span if a word was inserted

    def take(self, rows: Flags | Places) -> "Spans":
        return Spans(self.start[rows], self.end[rows], self.entry[rows], self.words[rows])

    def tokens(self) -> tuple[Places, Places]:
        """Every token that a span covers, and the span that covers it."""
        sizes = self.end - self.start
        span = np.repeat(np.arange(len(sizes)), sizes)
        return np.arange(len(span)) + (self.start - np.cumsum(sizes) + sizes)[span], span


class PhraseIndex:
    """A trie of keys, held as the hashes of its nodes."""

    def __init__(self, keys: pl.Series) -> None:
        """`keys` are distinct."""
        whole, prefixes = hash_ngrams(keys)
        nodes, node = np.unique(np.concatenate([whole, prefixes]), return_inverse=True)
        # [node] twice the entry that ends here, counted from 1; plus 1 if a longer one goes on
        values = np.zeros(len(nodes), np.int32)
        values[node[: len(whole)]] = np.arange(1, len(whole) + 1) * 2
        values[node[len(whole) :]] |= 1
        self._nodes = HashTable(nodes, values)

    def find(self, keyed: Keyed, fillers: Flags | None = None, insertable: Flags | None = None) -> Spans:
        """Every occurrence, overlapping ones too.

        One token may stand inside a phrase: a filler in any, another insertable word in one of three
        words or more.
        """
        words = keyed.hashes
        node = self._nodes[keyed.key_hashes].take(keyed.key)
        start = np.flatnonzero(node > 0)
        node, hashes, end = node[start], words[start], start + 1
        inserted = np.zeros(len(start), np.int8)  # 0 nothing, 1 a filler, 2 another word
        found, length = [], 1
        while True:
            done = np.flatnonzero((node > 1) & ((inserted < 2) | (length > 2)))
            found.append((start[done], end[done], node[done] // 2 - 1, np.full(len(done), length)))
            rows = np.flatnonzero((node & 1 > 0) & keyed.joined[end])
            if not len(rows):
                return Spans(*(np.concatenate(column).astype(np.intp) for column in zip(*found, strict=True)))
            at, inserted = end[rows], inserted[rows]
            if fillers is not None and insertable is not None:
                jump = np.flatnonzero((inserted == 0) & insertable[at] & keyed.joined[at + 1])
                inserted = np.concatenate([inserted, np.int8(2) - fillers[at[jump]]])
                rows, at = np.concatenate([rows, rows[jump]]), np.concatenate([at, at[jump] + 1])
            start, end, hashes = start[rows], at + 1, extend(hashes[rows], words[at])
            node, length = self._nodes[hashes], length + 1


def longest_first(spans: Spans, strength: NDArray[np.floating], size: int) -> Spans:
    """The spans that stand when longer ones, then unbroken, stronger and earlier ones, choose first."""
    spans = spans.take(np.lexsort((-spans.start, strength, spans.start - spans.end, spans.words)))
    token, span = spans.tokens()  # a span's number is now its rank
    won = np.zeros(len(spans.start), bool)
    best, taken = np.empty(size, np.intp), np.zeros(size, bool)
    while len(span):
        best[token] = span  # the last one written, which is the highest, stays
        beaten = np.zeros(len(won), bool)
        beaten[span[best[token] != span]] = True
        winning = ~beaten[span]
        won[span[winning]] = taken[token[winning]] = True
        out = np.zeros(len(won), bool)
        out[span[taken[token]]] = True
        token, span = token[~out[span]], span[~out[span]]
    return spans.take(won)
