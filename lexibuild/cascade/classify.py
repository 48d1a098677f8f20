"""Running the cascade over a table of phrases."""

import logging

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.embeddings import SCORE
from lexibuild.cascade.features import Evidence, Features, Priors, phrase_features
from lexibuild.cascade.model import LABELS, Cascade
from lexibuild.cascade.strength import load_strength, phrase_scores
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset
from lexibuild.workers import start_workers

log = logging.getLogger(__name__)

_BATCH = 32_768  # rows. Their features take many times the memory of the rows themselves.


def classify(
    table: pl.DataFrame, cascade: Cascade, priors: Priors, preset: Preset = Preset.DEFAULT
) -> pl.DataFrame:
    """The table, in its order, with each phrase's label, score and probabilities."""
    if priors.extra or len(table) <= _BATCH:  # an embedding model takes every core by itself
        results = [_classify_batch(table, cascade, priors)]
    else:
        workers = start_workers()
        held = [workers.submit(_classify_batch, rows, cascade, priors) for rows in table.iter_slices(_BATCH)]
        results = [part.result() for part in held]
    parts, signals = zip(*results, strict=True)
    if not any(signals):
        raise InputError(
            "Nothing here tells praise from complaint. Give a corpus with both good and bad ratings, "
            'or a word list with --words, or use embeddings (`pip install ".[multilingual]"`).'
        )
    classified = pl.concat(parts)
    if preset is Preset.PAPER:
        classified = classified.with_columns(preset=pl.lit(preset.value))  # for `export`
    elif is_paper(classified):
        classified = classified.drop("preset")
    counts = dict(classified["label"].value_counts().rows())
    log.info(
        f"Classified {len(table):,}: "
        + ", ".join(f"{counts.get(label, 0):,} {label}" for label in LABELS)
        + "."
    )
    return classified


def _classify_batch(table: pl.DataFrame, cascade: Cascade, priors: Priors) -> tuple[pl.DataFrame, bool]:
    """Also says whether anything tells praise from complaint."""
    features, lang = phrase_features(table, priors), priors.knowledge.language.code
    probabilities = cascade.probabilities(features).round(4)
    wordless = np.bincount(features.keyed.tokens.text, features.keyed.is_word, len(table)) == 0
    probabilities[wordless] = 0, 0, 0.5
    positive, negative = pl.col("positive_words") > 0, pl.col("negative_words") > 0
    classified = table.with_columns(
        features.dense["positive_words"].cast(pl.Int64),
        features.dense["negative_words"].cast(pl.Int64),
        lang=pl.lit(lang),
    ).with_columns(
        composition=pl.when(positive & negative)
        .then(pl.lit("PosNeg"))
        .when(positive)
        .then(pl.lit("PosObj"))
        .when(negative)
        .then(pl.lit("NegObj"))
        .otherwise(pl.lit("Obj")),
        source=pl.lit("model"),
        label=decide(probabilities),
        score=phrase_scores(probabilities, features, load_strength(lang)).round(4),
        p_wellformed=probabilities[:, 0],
        p_subjective=probabilities[:, 1],
        p_positive=probabilities[:, 2],
    )
    return classified, _has_polarity_signal(features, cascade, priors)


def is_paper(classified: pl.DataFrame) -> bool:
    return "preset" in classified.columns and Preset.PAPER.value in classified["preset"].cast(pl.String)


def _has_polarity_signal(features: Features, cascade: Cascade, priors: Priors) -> bool:
    """Listed words, ratings, embeddings, or words that the cascade has learned from labels."""
    return bool(
        len(priors.knowledge.entries)
        or (features.evidence == Evidence.RATINGS).any()
        or SCORE in features.dense.columns
        or cascade.terms.values[:, 2].any()
    )


def decide(probabilities: NDArray[np.floating]) -> pl.Series:
    """The label for each row of [row, stage]: the first stage to say no has the last word."""
    passed = probabilities >= 0.5
    return pl.Series("label", LABELS).gather(
        np.select([~passed[:, 0], ~passed[:, 1], passed[:, 2]], [0, 1, 2], 3)
    )
