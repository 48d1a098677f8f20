"""The entries of a lexicon, from wherever a user has them."""

from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.extraction.tables import read_phrases
from lexibuild.labelling.annotations import read_labels
from lexibuild.lexicon.entries import complete, select_entries
from lexibuild.lexicon.lexicon import entries_of, is_classified, shipped_phrases
from lexibuild.tables.columns import numbers, plain, require
from lexibuild.tables.reading import header_names, read_table
from lexibuild.tables.sources import display_name
from lexibuild.text.language import language_code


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
        name = display_name(path)
        # A pipe can be read only once, so its header cannot be looked at first.
        if path.is_file() and not is_classified(header_names(path)):
            table = read_table(path, lang=lang)
        else:
            table, lang = read_phrases(path, lang)
            if is_classified(set(map(plain, table.columns))):
                return select_entries(_with_our_labels(table, name), lang, min_confidence), lang
        entries, lang = entries_of(table, name, lang)
        entries = complete(entries, lang, name)
    return entries.filter(pl.col("confidence").fill_null(1) >= (min_confidence or 0)), lang


def _with_our_labels(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """A classified table that may have been edited."""
    table = require(table, name, ["label", "score"])
    labels, scores = read_labels(table["label"], name), numbers(table, "score", name)
    # A spreadsheet that expects decimal commas reads 0.8251 as 8251.
    for column in (scores, *table.select(pl.col("^p_(wellformed|subjective|positive)$"))):
        if len(rows := (column.abs() > 1).arg_true()):
            raise InputError(
                f"{name}, data row {rows[0] + 1}: {column[rows[0]]:g} in column {column.name!r} is beyond 1. "
                "If a spreadsheet lost the decimal points, edit an xlsx file from `classify -o FILE.xlsx`."
            )
    return table.with_columns(label=labels, score=scores).drop_nulls("phrase")


def shipped_entries(lang: str) -> pl.DataFrame:
    phrases = shipped_phrases(lang)
    if phrases.is_empty():
        raise InputError(f"No lexicon is shipped for {lang}. Make one with `lexibuild build`.")
    entries = complete(phrases.drop("key").filter(pl.col("score") != 0), lang, "the shipped lexicon")
    return entries.sort("frequency", "phrase", descending=[True, False], nulls_last=True)
