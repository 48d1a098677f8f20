"""From the merged tally to the table of candidates."""

import numpy as np
import polars as pl

from lexibuild.extraction.background import SOURCE, Background
from lexibuild.extraction.examples import PLACE
from lexibuild.extraction.occurrences import EDGES, TAG_BITS, Plan, Tally
from lexibuild.extraction.patterns import BY_ASSOCIATION
from lexibuild.extraction.statistics import log_odds
from lexibuild.extraction.vocabulary import Vocabulary
from lexibuild.tagging.tagger import UPOS
from lexibuild.text.hashing import hash_ngrams
from lexibuild.text.keys import phrase_keys

VARIANT_SEPARATOR = " | "
_MAX_VARIANTS = 20

COUNT_COLUMNS = ("frequency", "document_frequency", "log_probability", "hits")
SENTENCE_COLUMNS = ("positive_sentences", "negative_sentences")
SHARES = ("proposed", "clause_start", "clause_end", "after_modifier", "before_noun", "before_verb")
FORM_COLUMNS = ("association", "after_prefix", "before_suffix", "nested", *SHARES, *EDGES)
RATING_COLUMNS = ("rating_polarity", "word_polarity")
COLUMNS = (
    *("phrase", "lang", "pattern", "tags", "variants"),
    *(*COUNT_COLUMNS, "hits_source", *SENTENCE_COLUMNS, *FORM_COLUMNS, *RATING_COLUMNS),
    "example",
)


def describe_candidates(
    tally: Tally, plan: Plan, pattern_names: tuple[str, ...], vocabulary: Vocabulary, labelled: bool
) -> pl.DataFrame:
    """A row for each candidate, with its `id`, the place of its example, and every column but the hits."""
    first = tally.examples.filter(pl.col("id").ne_missing(pl.col("id").shift()))
    table = tally.features.join(_spellings(tally, plan), "id").join(_shapes(tally), "id")
    table = table.join(first.select("id", *PLACE), "id")
    frequency = pl.col("frequency")

    def share(column: str, prior: float) -> pl.Expr:
        return (pl.col(column) + prior) / (frequency + 1)

    rated = vocabulary.positive_share is not None
    positive, negative = (table[column].to_numpy() for column in SENTENCE_COLUMNS)
    unknown = pl.lit(None, pl.Float64)
    otherwise = BY_ASSOCIATION if plan.wanted is None else None
    table = table.with_columns(
        *(pl.when(labelled).then(pl.col(column)).alias(column) for column in SENTENCE_COLUMNS),
        *(pl.col(column) / 100 / frequency for column in EDGES),
        lang=pl.lit(plan.language.code),
        pattern=pl.col("pattern")
        .replace_strict(dict(enumerate(pattern_names)), default=otherwise, return_dtype=pl.String)
        .cast(pl.String),
        # Equation 1. With counts for probabilities, P(t1) P(t2|t1) P(t3|t1 t2) cancels down to this.
        log_probability=(frequency / vocabulary.size).log(),
        after_prefix=frequency / (pl.col("prefix") + 1),
        before_suffix=frequency / (pl.col("suffix") + 1),
        nested=pl.col("extension").clip(1) / (frequency + 1),
        proposed=share("proposed", 0.5),
        clause_start=share("clause_start", 0.2),
        clause_end=share("clause_end", 0.2),
        after_modifier=share("after_modifier", 0.3),
        before_noun=share("before_noun", 0.2),
        before_verb=share("before_verb", 0.1),
        rating_polarity=pl.Series(log_odds(positive, negative, vocabulary.positive_share or 0.5))
        if rated
        else unknown,
        word_polarity=pl.col("word_polarity") if rated else unknown,
    ).drop("length", "prefix", "suffix", "extension")
    # Rounded as a file would be, so that a table in memory classifies as one read back does.
    return table.with_columns(pl.col(pl.Float32, pl.Float64).cast(pl.Float64).round(4))


def finish(table: pl.DataFrame, plan: Plan, background: Background | None) -> pl.DataFrame:
    """Add the hits, and keep the public columns."""
    hits, source = pl.lit(None, pl.Int32), pl.lit(None, pl.String)
    if background is not None:
        ids = table["id"].to_numpy()
        if plan.by_surface:
            ids, _ = hash_ngrams(phrase_keys(table["phrase"], plan.language.code))
        hits, source = pl.lit(pl.Series(background.hits(ids))), pl.lit(SOURCE)
    return table.with_columns(hits=hits, hits_source=source).select(COLUMNS)


def _spellings(tally: Tally, plan: Plan) -> pl.DataFrame:
    phrase = pl.col("phrase")
    if attached := plan.language.setting("attached"):
        phrase = phrase.str.replace_all(rf" ({'|'.join(attached)})(?-u:\b)", "$1")
    ranked = tally.spellings.sort("id", "count", "phrase", descending=[False, True, False]).with_columns(
        phrase
    )
    return (
        ranked.group_by("id")
        .agg(pl.col("phrase").first(), variants=pl.col("phrase").slice(1, _MAX_VARIANTS))
        .with_columns(pl.col("variants").list.join(VARIANT_SEPARATOR).replace("", None))
    )


def _shapes(tally: Tally) -> pl.DataFrame:
    """Each candidate's commonest tag sequence among those that a pattern matched."""
    rank = (pl.col("pattern") >= 0).cast(pl.Int64) * 2**40 + pl.col("count")
    # A tag sequence nearly always decides the pattern, so the smallest of each is a fixed tie-break.
    best = tally.shapes.filter(rank == rank.max().over("id"))
    best = best.group_by("id").agg(
        pl.col("tags", "pattern").get((pl.col("tags") * 2**16 + pl.col("pattern")).arg_min())
    )
    codes, sequence = np.unique(best["tags"].to_numpy(), return_inverse=True)
    # [word][sequence] its tag + 1, or 0
    places = codes >> np.arange(0, 60, TAG_BITS)[:, None] & (2**TAG_BITS - 1)
    tags = map(pl.Series([None, *UPOS]).gather, places)
    names = pl.select(pl.concat_str(tags, separator=" ", ignore_nulls=True)).to_series()
    return best.with_columns(tags=names.gather(sequence))
