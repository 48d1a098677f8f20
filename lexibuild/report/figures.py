"""The numbers behind the report's figures."""

from dataclasses import dataclass

import polars as pl

_PARTS_OF_SPEECH = {"adjective": "ADJ", "adverb": "ADV", "noun": "NOUN", "verb": "VERB"}
MOST_WORDS = 3  # the last row and column of the polar word grids stand for this many or more


@dataclass(frozen=True)
class Bar:
    name: str
    count: int
    share: float


def funnel(classified: pl.DataFrame, entries: pl.DataFrame) -> list[Bar]:
    label = classified["label"]
    counts = {
        "candidates": len(classified),
        "well-formed": int((label != "malformed").sum()),
        "subjective": int(label.is_in(["positive", "negative"]).sum()),
        "in the lexicon": len(entries),
    }
    return _bars(counts, len(classified))


def parts_of_speech(classified: pl.DataFrame) -> list[Bar]:
    """Figure 2 of Dehkharghani (2018): the share of the candidates that hold each part of speech."""
    tags = classified["tags"]
    counts = {name: int(tags.str.contains(tag, literal=True).sum()) for name, tag in _PARTS_OF_SPEECH.items()}
    return _bars(counts, len(classified))


def _bars(counts: dict[str, int], total: int) -> list[Bar]:
    return [Bar(name, count, count / max(total, 1)) for name, count in counts.items()]


def polar_words(entries: pl.DataFrame, polarity: str) -> list[tuple[int, int, float]]:
    """Figures 3 and 4: (positive words, negative words, share of the entries of this polarity)."""
    counts = pl.col("positive_words", "negative_words").clip(0, MOST_WORDS)
    cells = entries.filter(polarity=polarity).select(counts).drop_nulls().group_by(pl.all()).len()
    return sorted(cells.with_columns(pl.col("len") / pl.col("len").sum()).rows())


def pattern_counts(classified: pl.DataFrame, entries: pl.DataFrame) -> list[tuple[str, int, int, int, str]]:
    """(pattern, candidates, positive entries, negative entries, its commonest entry), largest first."""
    polarity = pl.col("polarity")
    kept = entries.group_by("pattern").agg(
        positive=(polarity == "positive").sum(),
        negative=(polarity == "negative").sum(),
        example=pl.col("phrase").first(),
    )
    counts = classified.select("pattern").drop_nulls().group_by("pattern").len().join(kept, "pattern", "left")
    return counts.fill_null(0).fill_null("").sort("len", "pattern", descending=[True, False]).rows()
