"""Reviews cut into their sentences."""

import numpy as np
import polars as pl

from lexibuild.text.tokens import tokenize


def split_sentences(reviews: pl.DataFrame, lang: str) -> pl.DataFrame:
    """A row for each sentence of `text`, with its review's other columns."""
    tokens = tokenize(reviews["text"], lang)
    first = np.flatnonzero(np.diff(tokens.sentence, prepend=-1))
    last = np.flatnonzero(np.diff(tokens.sentence, append=-1))
    start, size = pl.Series(tokens.starts[first]), pl.Series(tokens.ends[last] - tokens.starts[first])
    return reviews[tokens.text[first]].with_columns(pl.col("text").str.slice(start, size))
