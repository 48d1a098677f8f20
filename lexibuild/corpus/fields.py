"""The text, label and group of each row of a table."""

from dataclasses import dataclass

import polars as pl

from lexibuild.corpus.cleaning import clean, strip
from lexibuild.corpus.formats import Part
from lexibuild.corpus.survey import Survey
from lexibuild.errors import InputError

MAX_REVIEW_BYTES = 10_000_000


@dataclass(frozen=True)
class Fields:
    """Where they stand in one file."""

    columns: list[str]  # all that it has
    text: list[str]
    label: str | None
    meanings: dict[str, int | None]  # of the label column's cells
    how: str  # the labels were read; "" if there are none
    group: str | None
    by_file: bool  # the group is the file's name
    in_folders: bool  # the label is the folder's name

    def texts(self, part: Part) -> pl.Series:
        """As they were typed, with several columns joined by a blank line; "" where a row has none."""
        texts, *more = (_cells(part, column) for column in self.text)
        if more:
            texts = pl.select(pl.concat_str(texts, *more, separator="\n\n", ignore_nulls=True)).to_series()
        if (long := texts.str.len_bytes() > MAX_REVIEW_BYTES).any():
            raise InputError(
                f"{part.name}, data row {part.rows_above + long.arg_true()[0] + 1}: a review of over "
                f"{MAX_REVIEW_BYTES // 10**6} MB, which is the limit. "
                "Put each review in a row or line of its own."
            )
        return texts.fill_null("").alias("text")

    def labels(self, part: Part) -> pl.Series:
        if self.in_folders and part.labels is not None:
            return part.labels
        cells = _cells(part, self.label)
        return cells.replace_strict(self.meanings, default=None, return_dtype=pl.Int8).cast(pl.Int8)

    def groups(self, part: Part) -> pl.Series:
        return part.files if self.by_file else strip(clean(_cells(part, self.group)))


def _cells(part: Part, column: str | None) -> pl.Series:
    """The first pieces of JSON lack the keys that come later."""
    if column is not None and column in part.table.columns:
        return part.table[column]
    return pl.repeat(None, len(part.table), dtype=pl.String, eager=True)


def find_fields(survey: Survey, has_folder_labels: bool) -> Fields:
    options = survey.options
    in_folders = has_folder_labels and not options.label_column
    label, meanings, how = (None, {}, "from the folders' names") if in_folders else survey.labels()
    by_file = options.group_by == "file" and "file" not in survey.columns
    group = None if by_file or options.group_by is None else survey.column(options.group_by, "--group-by")
    return Fields(survey.columns, survey.text_columns(), label, meanings, how, group, by_file, in_folders)
