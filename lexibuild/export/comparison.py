"""What changed from one lexicon to another."""

import polars as pl

from lexibuild.polarity.words import by_key

CHANGES = ("flipped", "gained", "lost", "kept")


def compare_lexicons(old: pl.DataFrame, new: pl.DataFrame, lang: str) -> pl.DataFrame:
    """A row for each polar phrase of either, whatever its spelling; by `change`, then commonest first."""
    a, b = (
        by_key(entries.select("phrase", "score", "frequency"), "phrase", lang).filter(pl.col("score") != 0)
        for entries in (old, new)
    )
    before, after = pl.col("score"), pl.col("score_b")
    change = (
        pl.when(before.is_null())
        .then(pl.lit("gained"))
        .when(after.is_null())
        .then(pl.lit("lost"))
        .when(before * after < 0)
        .then(pl.lit("flipped"))
        .otherwise(pl.lit("kept"))
    )
    table = a.join(b, "key", "full", suffix="_b").select(
        change=change.cast(pl.Enum(CHANGES)),
        phrase=pl.coalesce("phrase_b", "phrase"),
        score_a=before,
        score_b=after,
        frequency_a="frequency",
        frequency_b="frequency_b",
    )
    frequency = pl.sum_horizontal("frequency_a", "frequency_b")
    return table.sort("change", frequency, "phrase", descending=[False, True, False])
