"""Files of labelled phrases."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.cascade.classify import decide
from lexibuild.cascade.model import LABELS, STAGES
from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.errors import InputError
from lexibuild.labelling.options import KEYS
from lexibuild.tables.columns import LABEL_WORDS, listing, numbers, plain, require
from lexibuild.tables.language import stated_languages, table_language
from lexibuild.tables.reading import read_table
from lexibuild.tables.sources import display_name
from lexibuild.text.keys import lower, phrase_keys
from lexibuild.text.language import language_code

log = logging.getLogger(__name__)

COLUMNS = ("phrase", "label", "annotator", "lang", "sampling")
PROBABILITIES = tuple(f"p_{stage}" for stage in STAGES)
_SCHEMA = dict.fromkeys((*COLUMNS, "key", "file"), pl.String)
_SPELLINGS = {
    **{word: POLARITY_NAMES[sign] for word, sign in LABEL_WORDS.items()},
    **dict.fromkeys(("malformed", "bozuk", "hatali"), "malformed"),
    **KEYS,
}


def read_annotations(paths: Sequence[Path], lang: str) -> pl.DataFrame:
    """The `COLUMNS` and `key` of each labelled spelling. Keys with conflicting labels are left out."""
    lang = language_code(lang)
    table = pl.concat([pl.DataFrame(schema=_SCHEMA), *(_read(Path(path), lang) for path in paths)])
    disputed = pl.col("label").n_unique().over("key") > 1
    if len(conflicts := table.filter(disputed)):
        first = conflicts.filter(key=conflicts["key"][0]).unique("label", keep="first", maintain_order=True)
        claims = " but ".join(
            f"{listing([phrase])!r} is {label} in {file}"
            for phrase, label, file in first.select("phrase", "label", "file").rows()
        )
        log.warning(
            f"Left out {conflicts['key'].n_unique():,} phrase(s) with conflicting labels: {claims}. "
            "Keep one label for each, or merge the files with `lexibuild agreement`."
        )
    return table.filter(~disputed).unique("phrase", keep="first", maintain_order=True).drop("file")


def read_labels(cells: pl.Series, name: str) -> pl.Series:
    """One of LABELS for each cell that is not empty. A mistyped one must not pass for no label."""
    meanings = {cell: _SPELLINGS.get(plain(cell)) for cell in cells.drop_nulls().unique()}
    labels = cells.replace_strict(meanings, default=None, return_dtype=pl.String)
    if len(rows := (labels.is_null() & cells.is_not_null()).arg_true()):
        raise InputError(
            f"{name}, data row {rows[0] + 1}: {listing([cells[rows[0]]])!r} is not a label. "
            f"Use {', '.join(LABELS)}, or leave the cell empty."
        )
    return labels


def stated_language(paths: Sequence[Path]) -> str:
    """The first that any of these files names. A pipe is passed over, since it can be read only once."""
    for path in paths:
        if str(path) == "-" or path.is_fifo():
            continue
        table = require(read_table(path), path, COLUMNS[:2], optional=["lang"])
        if codes := stated_languages(table, display_name(path)):
            return codes[0]
    raise InputError(f"{display_name(paths[0])}: cannot tell the language from a `lang` column. Give --lang.")


def _read(path: Path, lang: str) -> pl.DataFrame:
    name = display_name(path)
    table = require(read_table(path, lang=lang), path, COLUMNS[:2], optional=COLUMNS[2:])
    table = table.with_columns(pl.lit(None, pl.String).alias(c) for c in COLUMNS if c not in table.columns)
    table_language(table, name, lang)
    labels = read_labels(table["label"], name)
    table = table.with_columns(labels, key=phrase_keys(table["phrase"], lang))
    if len(rows := (labels.is_not_null() & (table["key"] == "")).arg_true()):
        raise InputError(
            f"{name}, data row {rows[0] + 1}: a label with no phrase. Fill it in or remove the row."
        )
    if {*PROBABILITIES, "source"} <= {*table.columns}:
        table = _corrections(table, path)
    table = table.drop_nulls("label")
    if table.is_empty():
        log.warning(f"{name}: holds no labels yet.")
    table = table.with_columns(phrase=lower(table["phrase"], lang), lang=pl.lit(lang), file=pl.lit(name))
    return table.select(*_SCHEMA)


def _corrections(classified: pl.DataFrame, path: Path) -> pl.DataFrame:
    """The rows of a classified table whose label is someone's own: the rest would teach the model itself."""
    answers = decide(np.column_stack([numbers(classified, name, path) for name in PROBABILITIES]))
    own = classified.filter((pl.col("label") != answers) | pl.col("source").eq_missing("annotated"))
    log.info(f"{display_name(path)}: a classified table; took only its {len(own):,} corrected label(s).")
    return own.with_columns(sampling=pl.lit("corrected"))


def locate(annotations: pl.DataFrame, table: pl.DataFrame, lang: str) -> pl.DataFrame:
    """The annotations with `row`: that of their spelling in the table, or else of their key, or else null."""
    rows = pl.DataFrame({"phrase": lower(table["phrase"], lang), "key": phrase_keys(table["phrase"], lang)})
    rows = rows.with_row_index("row")
    for column in ("phrase", "key"):
        first = rows.group_by(column).agg(pl.col("row").min().alias(f"{column}_row"))
        annotations = annotations.join(first, column, "left", maintain_order="left")
    return annotations.select(*COLUMNS, "key", row=pl.coalesce("phrase_row", "key_row"))
