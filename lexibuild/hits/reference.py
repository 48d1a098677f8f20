"""The labelled phrases that are looked up with a table's own, and the file in which their counts travel.

Counts mean nothing until they are set beside those of phrases that are known to be well formed or not.
"""

import re
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.extraction.background import SOURCE as BACKGROUND
from lexibuild.labelling.annotations import read_annotations
from lexibuild.labelling.ordering import shuffled
from lexibuild.resources import shipped
from lexibuild.tables.columns import listing, numbers, require
from lexibuild.tables.reading import read_table
from lexibuild.text.keys import phrase_keys

SIZE = 300


@cache
def shipped_annotations(lang: str) -> pl.DataFrame | None:
    """The training phrases, with their `key`. The actively chosen ones are many, and no fair sample."""
    paths = [shipped("annotations", f"{lang}-phrases{part}.tsv") for part in ("", "-test")]
    if not paths[0].exists():
        return None
    tables = (pl.read_csv(path, separator="\t").filter(pl.col("sampling") != "active") for path in paths)
    train, test = (table.with_columns(key=phrase_keys(table["phrase"], lang)) for table in tables)
    return train.join(test, "key", "anti", maintain_order="left")


def reference_phrases(lang: str, annotations: Path | None = None) -> pl.DataFrame:
    """`phrase` and `wellformed` (1 or 0). The same every time, so that the cache has them after one run."""
    train = shipped_annotations(lang)
    if annotations is None and train is not None:
        labelled = train.filter(sampling="uniform")
    else:
        labelled = read_annotations([annotations] if annotations else [], lang)
    # Shuffled, so that any number of first rows is a fair sample.
    chosen = (
        labelled[shuffled(labelled["phrase"])].unique("key", keep="first", maintain_order=True).head(SIZE)
    )
    return chosen.select("phrase", wellformed=(pl.col("label") != "malformed").cast(pl.Int64))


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
