"""The cascades for a language with no annotations. They weigh nothing that belongs to one language."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from lexibuild.cascade.embeddings import Embeddings
from lexibuild.cascade.features import GROUPS, Priors
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.extraction.occurrences import EDGES
from lexibuild.resources import shipped

ANY_LANGUAGE = "und"  # ISO 639's "undetermined"
UNTAGGED = "untagged"

# What needs no tags, and so must count for more without them.
_WITHOUT_TAGS = {
    # With no tags, the shares that come from them are a prior divided by the frequency. This cancels them.
    "frequency": pl.col("frequency").log1p(),
    "association": pl.col("association"),
    **{name: GROUPS["boundaries"][name] for name in ("clause_start", "clause_end", *EDGES)},
}


def generic_path(with_words: bool, with_embeddings: bool) -> Path:
    """Each case has its own: only with a word list is it a sign of neutrality to hold no listed word."""
    return shipped("models", f"generic{'-words' * with_words}{'-embeddings' * with_embeddings}-cascade.npz")


def load_generic(lang: str, with_words: bool, with_embeddings: bool) -> Cascade:
    return replace(load_cascade(ANY_LANGUAGE, generic_path(with_words, with_embeddings)), lang=lang)


def with_extra_features(priors: Priors, generic: bool, embeddings: Embeddings | None) -> Priors:
    def extra(table: pl.DataFrame) -> pl.DataFrame:
        columns = untagged_features(table).get_columns() if generic else []
        if embeddings is not None:
            columns += embeddings.features(table, priors.knowledge.language.code).get_columns()
        return pl.DataFrame(columns)

    return replace(priors, extra=extra) if generic or embeddings else priors


def untagged_features(table: pl.DataFrame) -> pl.DataFrame:
    """Features that are 0 except in the rows that `--tagger none` proposed."""
    table = table.with_columns(
        pl.lit(None, pl.String if name == "tags" else pl.Float64).alias(name)
        for name in ("tags", *_WITHOUT_TAGS)
        if name not in table.columns
    )
    untagged = pl.col("tags").cast(pl.String).str.contains("^X( X)*$")
    values = {UNTAGGED: pl.lit(1)} | {f"{UNTAGGED}_{name}": value for name, value in _WITHOUT_TAGS.items()}
    return table.select(
        pl.when(untagged & value.is_finite()).then(value).otherwise(0).cast(pl.Float32).alias(name)
        for name, value in values.items()
    )
