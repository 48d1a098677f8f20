"""A file of reviews with a model's labels added."""

import logging
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.rows import read_rows
from lexibuild.reviews.model import ReviewModel
from lexibuild.text.mismatch import refuse_other_language

log = logging.getLogger(__name__)


def predict_file(path: Path, model: ReviewModel, options: CorpusOptions) -> pl.DataFrame:
    """Every row in order, with `predicted` and `confidence`. A row without text has neither."""
    rows, texts = read_rows(path, model.lang, options)
    texts = clean(texts)
    refuse_other_language(texts, model.lang)
    has_text = texts.str.strip_chars() != ""
    results = model.classify(texts)
    if unknown := (has_text & (results["terms"] == 0)).sum():
        log.warning("Reviews with no term that the model knows, whose label is a guess: %s.", f"{unknown:,}")
    added = results.select(
        predicted=pl.when(has_text).then(
            pl.col("label").replace_strict(POLARITY_NAMES, return_dtype=pl.String)
        ),
        confidence=pl.when(has_text).then("confidence"),
    )
    for name in added.columns:
        free = name
        while free in rows.columns:  # the user's own column stays
            free += "_new"
        rows = rows.with_columns(added[name].alias(free))
    return rows
