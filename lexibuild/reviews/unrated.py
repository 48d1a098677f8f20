"""Labels from a review classifier, for a corpus that lacks ratings."""

import logging

import polars as pl

from lexibuild.corpus.chunked import ChunkedReviews, hold
from lexibuild.progress import track
from lexibuild.reviews.model import ReviewModel
from lexibuild.text.sentences import split_sentences

log = logging.getLogger(__name__)

_SURE = 0.7  # a model of two classes has no other way to say that a sentence holds no opinion


def label_sentences(reviews: ChunkedReviews, model: ReviewModel) -> ChunkedReviews:
    """The reviews with each unrated one replaced by its sentences, labelled. Real ratings stand."""
    rated = reviews.labels
    if sum(rated) == reviews.offsets[-1]:
        log.warning("Every review has a label, so --review-model is not used. See --label-column none.")
        return reviews
    workers, shared = reviews.workers, reviews.workers.share(model)
    results = [workers.submit_parts(2, _label, chunk, shared) for chunk in reviews.chunks]
    read = sum(count.result() for _, count in track(results, len(results), "Labelling sentences"))
    labelled = hold(workers, [chunk for chunk, _ in results])
    positive, _, negative = (now - before for now, before in zip(labelled.labels, rated, strict=True))
    log.info(f"The review model read {read:,} sentences: {positive:,} positive, {negative:,} negative.")
    return labelled


def _label(reviews: pl.DataFrame, model: ReviewModel) -> tuple[pl.DataFrame, int]:
    """Also counts the sentences. The order stays that of the reviews, so that chunking is moot."""
    numbered = reviews.with_row_index("review")
    rated, unrated = (numbered.filter(pl.col("label").is_null() == missing) for missing in (False, True))
    if unrated.is_empty():
        return reviews, 0
    # Tagged rows are sentences already.
    sentences = unrated if "tags" in unrated.columns else split_sentences(unrated, model.lang)
    said = model.classify(sentences["text"])
    sure = (said["confidence"].fill_null(1) >= _SURE) & (said["terms"] > 0)
    rows = pl.concat([rated, sentences.with_columns(label=(said["label"] * sure).cast(pl.Int8))])
    return rows.sort("review", maintain_order=True).drop("review"), len(sentences)
