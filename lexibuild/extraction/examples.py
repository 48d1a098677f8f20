"""Example sentences for candidates. They are kept as places in the corpus until someone asks for the text."""

from itertools import pairwise

import numpy as np
import polars as pl

from lexibuild.corpus.chunked import ChunkedReviews
from lexibuild.extraction.chunks import Chunk
from lexibuild.text.hashing import Hashes, extend, group, hash_strings

PLACE = ("review", "offset", "size")  # where a sentence stands
_MOST = 3
_REACH = 12  # tokens on each side of the phrase


def sentence_ranks(chunk: Chunk) -> Hashes:
    """[sentence] lowest for a readable length. Ties fall to a hash of the text, so that chunking is moot."""
    tokens = chunk.keyed.tokens
    first = np.flatnonzero(np.diff(tokens.sentence, prepend=-1))
    sizes = np.diff(first, append=len(tokens.ids))
    texts = np.add.reduceat(extend(hash_strings(tokens.words), np.uint64(1)).take(tokens.ids), first)
    awkwardness = np.minimum(np.abs(sizes - 11) // 4, 15).astype(np.uint64)
    return awkwardness << np.uint64(60) | texts >> np.uint64(4)


def best(places: pl.DataFrame) -> pl.DataFrame:
    """Each `id`'s few rows of lowest `rank`, in order. Of copies of a sentence, the first stands."""
    _, ids = group(places["id"].to_numpy())
    keys = ids << 32 | np.unique(places["rank"].to_numpy(), return_inverse=True)[1]
    order = np.argsort(keys)  # not stable, which is much quicker; so of equal keys the least place is taken
    order = np.minimum.reduceat(order, np.flatnonzero(np.diff(keys.take(order), prepend=-1)))
    ids = ids.take(order)
    early = np.ones(len(order), bool)
    early[_MOST:] = ids[_MOST:] != ids[:-_MOST]
    return places[order[early]]


def locate(chunk: Chunk, occurrences: pl.DataFrame) -> pl.DataFrame:
    """In characters of a review: the sentence from its first word, cut if long, and the phrase in it."""
    tokens, start = chunk.keyed.tokens, occurrences["start"].to_numpy()
    end = start + occurrences["length"].to_numpy()
    bounds = np.flatnonzero(np.diff(tokens.sentence, prepend=-1, append=-1))
    sentence = tokens.sentence[start]
    first = np.maximum(bounds[sentence], start - _REACH)
    while (blank := ~chunk.keyed.is_word[first]).any():
        first += blank
    last = np.minimum(bounds[sentence + 1], end + _REACH) - 1
    offset = tokens.starts[first]
    return occurrences.select(
        "id",
        "rank",
        review=chunk.reviews["row"].gather(tokens.text[start]),
        offset=offset,
        size=tokens.ends[last] - offset,
        start=tokens.starts[start] - offset,
        end=tokens.ends[end - 1] - offset,
    )


def quote(places: pl.DataFrame, reviews: ChunkedReviews, columns: tuple[str, ...] = ()) -> pl.DataFrame:
    """The `sentence` at each place, and these columns of its review."""
    places = places.select(PLACE).with_row_index("place").sort("review")
    bounds = np.searchsorted(places["review"].to_numpy(), reviews.offsets)
    quoted = [
        reviews.workers.submit(_quote, chunk, places[start:end], offset, columns)
        for chunk, offset, (start, end) in zip(
            reviews.chunks, reviews.offsets, pairwise(bounds), strict=False
        )
    ]
    return pl.concat((part.result() for part in quoted), rechunk=True)[places["place"].arg_sort()]


def _quote(chunk: pl.DataFrame, places: pl.DataFrame, offset: int, columns: tuple[str, ...]) -> pl.DataFrame:
    rows = chunk.select("text", *columns)[places["review"] - offset].hstack(places)
    text = pl.col("text").str.slice("offset", "size")
    return rows.select(*columns, sentence=text.str.replace_all(r"[\x00-\x1f]", " "))
