"""Labels from a review classifier, for a corpus that lacks ratings."""

import logging

import polars as pl

from lexibuild.reviews.model import ReviewModel
from lexibuild.text.sentences import split_sentences

log = logging.getLogger(__name__)

_SURE = 0.7  # a model of two classes has no other way to say that a sentence holds no opinion


def label_sentences(reviews: pl.DataFrame, model: ReviewModel) -> pl.DataFrame:
    """`Corpus.reviews` with each unrated review replaced by its sentences, labelled. Real ratings stand."""
    rated, unrated = (reviews.filter(pl.col("label").is_null() == missing) for missing in (False, True))
    if unrated.is_empty():
        log.warning("Every review has a label, so --review-model is not used. See --label-column none.")
        return reviews
    # Tagged rows are sentences already.
    sentences = unrated if "tags" in unrated.columns else split_sentences(unrated, model.lang)
    said = model.classify(sentences["text"])
    sure = (said["confidence"].fill_null(1) >= _SURE) & (said["terms"] > 0)
    labels = (said["label"] * sure).cast(pl.Int8)
    log.info(
        f"The review model read {len(labels):,} sentences: "
        f"{(labels > 0).sum():,} positive, {(labels < 0).sum():,} negative."
    )
    return pl.concat([rated, sentences.with_columns(label=labels)])
