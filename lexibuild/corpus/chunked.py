"""A corpus as chunks of distinct reviews, which stay with the workers.

Chunks are ranges of the texts' alphabetical order. So copies meet in one chunk whichever files they came
from, and a review's number does not depend on how the corpus was cut.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.workers import Held, Workers

_MARKS_A_CHUNK = 512
_MARK_SIZE = 200  # characters
_SAMPLE = 300  # reviews of each chunk
_SAMPLE_SIZE = 400  # characters


@dataclass(frozen=True)
class Contents:
    """What one chunk holds."""

    rows: int
    text_bytes: int
    labels: tuple[int, ...]  # positive, neutral and negative reviews
    sample: pl.DataFrame  # the beginnings of some reviews


@dataclass(frozen=True)
class ChunkedReviews:
    workers: Workers
    chunks: list[Held[pl.DataFrame]]  # each has the columns of `Corpus.reviews`
    contents: list[Contents]  # [chunk]

    @property
    def offsets(self) -> list[int]:
        """[chunk + 1] the number of its first review."""
        return [0, *accumulate(held.rows for held in self.contents)]

    @property
    def text_bytes(self) -> int:
        return sum(held.text_bytes for held in self.contents)

    @property
    def labels(self) -> list[int]:
        return [sum(counts) for counts in zip(*(held.labels for held in self.contents), strict=True)]

    @property
    def sample(self) -> pl.DataFrame:
        return pl.concat(held.sample for held in self.contents)

    def whole(self) -> pl.DataFrame:
        return pl.concat((chunk.result() for chunk in self.chunks), rechunk=True)


def hold(workers: Workers, chunks: Sequence[Held[pl.DataFrame]]) -> ChunkedReviews:
    contents = [held.result() for held in [workers.submit(_describe, chunk) for chunk in chunks]]
    filled = [number for number, held in enumerate(contents) if held.rows]
    reviews = ChunkedReviews(workers, [chunks[n] for n in filled], [contents[n] for n in filled])
    workers.expect(reviews.text_bytes)
    return reviews


def _describe(reviews: pl.DataFrame) -> Contents:
    return Contents(
        len(reviews),
        text_bytes(reviews["text"]),
        tuple(int((reviews["label"] == label).sum()) for label in (1, 0, -1)),
        reviews.gather_every(len(reviews) // _SAMPLE + 1).with_columns(beginnings(reviews["text"])),
    )


def beginnings(texts: pl.Series) -> pl.Series:
    """Of some of the texts. They are copied, or they would keep all the others in memory."""
    heads = texts.gather_every(len(texts) // _SAMPLE + 1).str.head(_SAMPLE_SIZE)
    return pl.Series(texts.name, heads.to_list(), pl.String)


def text_bytes(texts: pl.Series) -> int:
    return int(texts.str.len_bytes().cast(pl.Int64).sum())


def chunk_count(size: int, chunk_bytes: int, jobs: int) -> int:
    """As many for each job, unless there is too little to share."""
    count = max(-(-size // chunk_bytes), 1)
    return -(-count // jobs) * jobs if size > chunk_bytes // 16 else count


def split_reviews(reviews: pl.DataFrame, chunk_bytes: int, jobs: int) -> list[pl.DataFrame]:
    """Slices of about equal size, in order; always one at least."""
    reach, size = _reach(reviews["text"]), text_bytes(reviews["text"])
    count = chunk_count(size, chunk_bytes, jobs)
    cuts = np.unique([0, *np.searchsorted(reach, size * np.arange(1, count) / count), len(reviews)])
    return [reviews[start:end] for start, end in pairwise(cuts)] or [reviews]


def _reach(texts: pl.Series) -> NDArray[np.int64]:
    """[text] the bytes up to its end."""
    return texts.str.len_bytes().cast(pl.Int64).cum_sum().to_numpy()


def marks(texts: pl.Series, chunk_bytes: int) -> list[str]:
    """The beginnings of the texts that lie at even steps of bytes: a sample to cut the corpus evenly by."""
    reach = _reach(texts)
    steps = np.arange(0, reach.max(initial=0), chunk_bytes // _MARKS_A_CHUNK + 1)
    return texts.gather(np.searchsorted(reach, steps, "right")).str.head(_MARK_SIZE).to_list()


def distinct_chunks(
    workers: Workers, batches: Sequence[Held[pl.DataFrame]], sample: list[str], count: int
) -> ChunkedReviews:
    """From batches of rows in any order, and the `marks` of them all."""
    ordered = sorted(sample)
    bounds = pl.Series(sorted({ordered[len(ordered) * n // count] for n in range(1, count)}), dtype=pl.String)
    pieces = [workers.submit_parts(len(bounds) + 1, _cut, batch, bounds) for batch in batches]
    return hold(workers, [workers.submit(_distinct, list(row)) for row in zip(*pieces, strict=True)])


def _cut(rows: pl.DataFrame, bounds: pl.Series) -> Iterator[pl.DataFrame]:
    rows = rows.sort("text")
    for start, end in pairwise([0, *rows["text"].search_sorted(bounds), len(rows)]):
        yield rows[start:end]


def _distinct(pieces: list[pl.DataFrame]) -> pl.DataFrame:
    """One row for each text, the same whatever the order of the rows."""
    rows, text, label = pl.concat(pieces).sort("text"), pl.col("text"), pl.col("label")
    merged = [pl.when(label.min() == label.max()).then(label.min()), pl.col("group").min()]
    if "tags" in rows.columns:
        merged.append(pl.col("tags").list.join(" ").min().str.split(" "))
    # Grouping copies the texts, so it is kept to those that recur.
    recurs = text.eq_missing(text.shift(1)) | text.eq_missing(text.shift(-1))
    return pl.concat([rows.filter(~recurs), rows.filter(recurs).group_by("text").agg(merged)]).sort("text")
