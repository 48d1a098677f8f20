"""The labelled phrases that are looked up with a table's own, and the file in which their counts travel.

Counts mean nothing until they are set beside those of phrases that are known to be well formed or not.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.cascade.model import LABELS
from lexibuild.errors import InputError
from lexibuild.extraction.background import SOURCE as BACKGROUND
from lexibuild.resources import shipped
from lexibuild.tables.columns import listing, numbers, require
from lexibuild.tables.reading import read_table
from lexibuild.text.keys import phrase_keys

SIZE = 300


@cache
def shipped_annotations(lang: str) -> pl.DataFrame | None:
    """The training phrases, with their `key`."""
    paths = [shipped("annotations", f"{lang}-phrases{part}.tsv") for part in ("", "-test")]
    if not paths[0].exists():
        return None
    train, test = (_keyed(pl.read_csv(path, separator="\t"), lang) for path in paths)
    return train.join(test, "key", "anti", maintain_order="left")


def reference_phrases(lang: str, annotations: Path | None = None) -> pl.DataFrame:
    """`phrase` and `wellformed` (1 or 0). The same every time, so that the cache has them after one run."""
    if annotations is not None:
        labelled = _keyed(_read_annotations(annotations, lang), lang)
    elif (train := shipped_annotations(lang)) is not None:
        labelled = train.filter(sampling="uniform")
    else:
        return pl.DataFrame(schema={"phrase": pl.String, "wellformed": pl.Int64})
    # In the order of a hash, so that any number of first rows is a fair sample.
    order = pl.Series(
        [hashlib.sha256(phrase.encode()).digest() for phrase in labelled["phrase"]], dtype=pl.Binary
    )
    chosen = (
        labelled.with_columns(order=order)
        .sort("order", "label")
        .unique("key", keep="first", maintain_order=True)
    )
    return chosen.head(SIZE).select("phrase", wellformed=(pl.col("label") != "malformed").cast(pl.Int64))


def _keyed(table: pl.DataFrame, lang: str) -> pl.DataFrame:
    return table.with_columns(key=phrase_keys(table["phrase"], lang)).filter(pl.col("key").str.contains(" "))


def _read_annotations(path: Path, lang: str) -> pl.DataFrame:
    table = require(read_table(path, lang=lang), path, ["phrase", "label"])
    table = table.select("phrase", pl.col("label").str.to_lowercase()).drop_nulls()
    if unknown := sorted(set(table["label"]) - set(LABELS)):
        raise InputError(f"{path}: cannot read the labels {listing(unknown)}. Use {', '.join(LABELS)}.")
    return table


def _named_source(table: pl.DataFrame, path: Path) -> str | None:
    """The source of the table's counts, unless it has none besides the background's."""
    if not {"hits", "hits_source"} <= set(table.columns):
        return None
    sources = table.filter(from_source())["hits_source"].unique().sort()
    if len(sources) > 1:
        raise InputError(
            f"{path}: the counts come from {listing(sources)}, whose scales differ. "
            "Run `lexibuild hits` on the whole table."
        )
    return sources[0] if len(sources) else None


def from_source() -> pl.Expr:
    """Whether a row has a count that was looked up."""
    return ((pl.col("hits") >= 0) & (pl.col("hits_source") != BACKGROUND)).fill_null(False)


def reference_path(folder: Path, lang: str, source: str) -> Path:
    """Named for the source and not for the table, so that it also serves a filtered copy of the table."""
    return folder / f"hits-{lang}-{re.sub(r'[^a-z0-9.]+', '-', source.lower())[:100]}.tsv"


def read_reference(table: pl.DataFrame, path: Path, lang: str) -> pl.DataFrame | None:
    """The reference that lies beside the table in `path`; None if the table's counts need none."""
    source = _named_source(table, path)
    if source is None:
        return None
    file = reference_path(path.parent, lang, source)
    if not file.exists():
        raise InputError(
            f"{path}: its hit counts cannot be weighed without {file}, which `lexibuild hits` wrote beside "
            "its output. Copy that file here, run `lexibuild hits` again, or remove the column `hits_source`."
        )
    read = require(read_table(file, lang=lang), file, ["phrase", "wellformed", "hits"])
    reference = read.select("phrase", *(numbers(read, name, file) for name in ("wellformed", "hits")))
    if not (
        reference["wellformed"].is_in([0.0, 1.0]).all(ignore_nulls=False) and (reference["hits"] >= 0).all()
    ):
        raise InputError(f"{file}: the file is damaged. Run `lexibuild hits` again.")
    return reference
