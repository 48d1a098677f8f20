"""Many short pieces of texts, by their character offsets."""

import polars as pl

_LONG = 5_000  # bytes


def excerpts(texts: pl.Series, spans: pl.DataFrame) -> pl.Series:
    """`texts[row][start:end]` for each row of `spans`."""
    # Polars counts characters from a text's start for each piece, which is quadratic in a long text.
    long = (texts.str.len_bytes() > _LONG).gather(spans["row"])
    start, end = pl.col("start"), pl.col("end")
    near = pl.when(long).then(0).otherwise(start)
    pieces = spans.select(pl.lit(texts.gather(spans["row"])).str.slice(near, end - start)).to_series()
    if not long.any():
        return pieces
    far = spans.filter(long).select("row", "start", "end")
    whole = {row: texts[row] for row in far["row"].unique()}
    return pieces.scatter(long.arg_true(), [whole[row][start:end] for row, start, end in far.iter_rows()])
