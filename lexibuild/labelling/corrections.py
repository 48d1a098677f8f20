"""The precedence of a user's labels over the model's."""

import logging

import polars as pl

from lexibuild.cascade.model import LABELS
from lexibuild.lexicon import LEAST_ANNOTATED_SCORE
from lexibuild.text.keys import phrase_keys
from lexibuild.text.language import language_code

log = logging.getLogger(__name__)


def apply_annotations(classified: pl.DataFrame, annotations: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Put the annotations' labels in place of the model's. The probabilities stay the model's.

    A polar phrase that is no longer among the candidates is added at the end, with no counts, so that a new
    corpus or cut-off cannot take it out of the lexicon. A table without counts keeps exactly its rows.
    """
    if annotations.is_empty():
        return classified
    lang, keys = language_code(lang), phrase_keys(classified["phrase"], lang)
    labels = annotations.sort("phrase").unique("key", keep="first", maintain_order=True)
    absent = labels.filter(~pl.col("key").is_in(keys.implode()))
    added = absent.filter(pl.col("label").is_in(LABELS[2:]) & ("frequency" in classified.columns))
    table = pl.concat([classified, added.select("phrase", "lang")], how="diagonal_relaxed")
    own = pl.concat([keys, added["key"]]).replace_strict(labels["key"], labels["label"], default=None)
    sign = own.replace_strict({"positive": 1, "negative": -1}, default=0)
    message = f"{len(labels) - len(absent):,} of {len(labels):,} annotated phrases are in the table"
    log.info(message + (f"; added {len(added):,} polar one(s) that are not." if len(added) else "."))
    strength = pl.col("score").abs().fill_null(0).clip(LEAST_ANNOTATED_SCORE)
    return table.with_columns(
        label=pl.coalesce(own, "label"),
        source=pl.when(own.is_null()).then("source").otherwise(pl.lit("annotated")),
        score=pl.when(own.is_null()).then("score").otherwise(strength * sign),
    )
