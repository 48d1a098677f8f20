"""The entries of a lexicon, from wherever a user has them."""

from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.extraction.tables import read_phrases
from lexibuild.lexicon.entries import COLUMNS, select_entries
from lexibuild.lexicon.lexicon import read_lexicon, shipped_phrases
from lexibuild.tables.columns import find_column, numbers, require
from lexibuild.text.language import language_code

LEXICON = "lexicon.tsv"


def lexicon_file(path: Path) -> Path:
    """A build's folder stands for its lexicon."""
    return path / LEXICON if path.is_dir() else path


def load_entries(
    path: Path | None, lang: str | None, min_confidence: float | None
) -> tuple[pl.DataFrame, str]:
    """From a table of `classify`, a lexicon or, with no path, the shipped lexicon; and their language.

    Without `min_confidence` a lexicon is taken whole, since it has been through that choice once.
    """
    if path is None:
        lang = language_code(str(lang))
        entries = shipped_entries(lang)
    else:
        table, lang = read_phrases(path, lang)
        if find_column(table, "label") and not find_column(table, "polarity"):
            return select_entries(require(table, path, ["label", "score"]), lang, min_confidence), lang
        if str(path) == "-":
            raise InputError("standard input: this is not a table from `classify`. Give a lexicon as a file.")
        entries = complete(read_lexicon(path, lang)[0], lang, path)
    return entries.filter(pl.col("confidence").fill_null(1) >= (min_confidence or 0)), lang


def shipped_entries(lang: str) -> pl.DataFrame:
    phrases = shipped_phrases(lang)
    if phrases.is_empty():
        raise InputError(f"No lexicon is shipped for {lang}. Make one with `lexibuild build`.")
    entries = complete(phrases.drop("key").filter(pl.col("score") != 0), lang, "the shipped lexicon")
    return entries.sort("frequency", "phrase", descending=[True, False], nulls_last=True)


def complete(entries: pl.DataFrame, lang: str, path: Path | str) -> pl.DataFrame:
    """Entries that have `phrase` and `score`, with every column of a lexicon and then their own."""
    entries = entries.with_columns(
        pl.lit(None, pl.String).alias(name) for name in COLUMNS if name not in entries.columns
    )
    counted = entries.select(pl.col("confidence", "frequency").cast(pl.String))
    score = pl.col("score").cast(pl.Float64).round(4)
    return entries.with_columns(
        score,
        numbers(counted, "confidence", path),
        numbers(counted, "frequency", path).round().cast(pl.Int64, strict=False),
        polarity=score.sign().replace_strict({1.0: "positive", -1.0: "negative"}, default="neutral"),
        lang=pl.lit(lang),
    ).select(*COLUMNS, pl.exclude(COLUMNS))
