"""The labelled reviews of a file."""

import logging
from pathlib import Path

import polars as pl

from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.rows import read_labelled
from lexibuild.errors import InputError
from lexibuild.tables.columns import find_column
from lexibuild.tables.sources import display_name
from lexibuild.text.language import language_code
from lexibuild.text.mismatch import refuse_other_language

log = logging.getLogger(__name__)


def read_reviews(path: Path, lang: str, options: CorpusOptions, neutral: bool = True) -> pl.DataFrame:
    """The rows that have a text and a label: `text`, `label`, `lang` and, if the file has it, `fold`."""
    table = read_labelled(path, lang, options)
    reviews = table.select("text", "label", lang=pl.lit(lang))
    if fold := find_column(table, "fold"):
        reviews = reviews.with_columns(fold=table[fold].str.strip_chars().replace("", None))
    reviews = reviews.filter(
        pl.col("label").is_in([1, 0, -1] if neutral else [1, -1]), pl.col("text").str.contains(r"\S")
    )
    sizes = {name: (reviews["label"] == label).sum() for label, name in POLARITY_NAMES.items()}
    found = ", ".join(f"{size:,} {name}" for name, size in sizes.items())
    if sum(size > 0 for size in sizes.values()) < 2:
        raise InputError(
            f"{display_name(path)}: a classifier needs reviews of two classes, and this has {found}. "
            "Check --label-column and --rating-scale."
        )
    refuse_other_language(reviews["text"], language_code(lang))
    log.info("Using %s reviews; %s other rows are left out.", found, f"{len(table) - len(reviews):,}")
    return reviews
