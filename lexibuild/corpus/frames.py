"""Strings and data frames that a caller has in memory."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from lexibuild.corpus.fields import find_fields
from lexibuild.corpus.formats import as_parts
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.survey import Survey
from lexibuild.errors import InputError
from lexibuild.tables.columns import valid_text

_NO_TEXT = (pl.Binary, pl.Duration, pl.Object)


def as_table(data: Any) -> pl.DataFrame:
    """Strings (as the column `text`) or a pandas or Polars frame, as a frame of strings."""
    if isinstance(data, str | bytes | Path):
        raise InputError("Give a list of texts or a data frame. To read a file, use read_corpus.")
    if isinstance(data, pl.DataFrame):
        return data.select(
            c.cast(pl.String) for c in data if not (c.dtype.is_nested() or c.dtype in _NO_TEXT)
        )
    if hasattr(data, "columns"):
        if len(set(map(str, data.columns))) < len(data.columns):
            raise InputError("the data: two columns have one name. Rename one.")
        return pl.DataFrame({_text(str(name)) or "": _strings(column) for name, column in data.items()})
    return _strings(data).to_frame("text")


def _strings(values: Iterable[Any]) -> pl.Series:
    if hasattr(values, "isna"):  # pandas has several kinds of missing value
        values = values.astype(object).where(~values.isna(), None)  # type: ignore[attr-defined]
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    return valid_text(str(value))


def texts_of(table: pl.DataFrame, name: str, options: CorpusOptions) -> pl.Series:
    """Each row's text as it was typed."""
    survey = Survey(name, replace(options, label_column="none"))
    survey.add(table)
    return find_fields(survey, False).texts(next(as_parts(name, [table])))
