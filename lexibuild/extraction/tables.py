"""Reading back the tables of phrases that the commands hand to each other."""

from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean, strip
from lexibuild.errors import InputError
from lexibuild.extraction.candidates import COUNT_COLUMNS, FORM_COLUMNS, RATING_COLUMNS, SENTENCE_COLUMNS
from lexibuild.extraction.patterns import MAX_WORDS
from lexibuild.tables.columns import WORD_NAMES, named, numbers, require
from lexibuild.tables.language import table_language
from lexibuild.tables.reading import read_table
from lexibuild.tables.sources import display_name

_WHOLE = ("frequency", "document_frequency", "hits", *SENTENCE_COLUMNS, "positive_words", "negative_words")
_NUMERIC = (
    *COUNT_COLUMNS,
    *SENTENCE_COLUMNS,
    *FORM_COLUMNS,
    *RATING_COLUMNS,
    "positive_words",
    "negative_words",
)
_ANSWERS = ("score", "confidence", "p_wellformed", "p_subjective", "p_positive")
_OPTIONAL = ("lang", "pattern", "tags", "variants", "example", "composition", "source", *_NUMERIC, *_ANSWERS)


def read_phrases(path: Path, lang: str | None, needs: tuple[str, ...] = ()) -> tuple[pl.DataFrame, str]:
    """Any of our tables of phrases, with its numbers as numbers; and its language."""
    table = require(_read(path, lang), path, ["phrase", *needs], optional=_OPTIONAL)
    table = table.with_columns(strip(clean(table["phrase"])))
    for name in {*_NUMERIC, *_ANSWERS} & {*table.columns}:
        values = numbers(table, name, path)
        table = table.with_columns(values.round().cast(pl.Int64, strict=False) if name in _WHOLE else values)
    return table, table_language(table, display_name(path), lang)


def read_phrase_list(path: Path, lang: str) -> pl.Series:
    """A table's `phrase` column, or a file with one phrase a line."""
    return clean(require(_read(path, lang), path, ["phrase"])["phrase"].drop_nulls())


def _read(path: Path, lang: str | None) -> pl.DataFrame:
    """A bare list is a table whose one column is `phrase`."""
    table = read_table(path, lang=lang, list_of="phrase")
    if table.width > 1 or not named(table, WORD_NAMES):
        return table
    # `hits` would send them to a web service.
    if 2 * (table.to_series().str.count_matches(r"\S+") > MAX_WORDS).sum() > len(table):
        raise InputError(
            f"{path}: most lines have over {MAX_WORDS} words, so they are reviews and not phrases. "
            "Give this file to `lexibuild extract` or `lexibuild score`."
        )
    return table.rename({table.columns[0]: "phrase"})
