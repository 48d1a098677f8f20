"""From classified phrases to the entries of a lexicon."""

from pathlib import Path

import numpy as np
import polars as pl

from lexibuild.cascade.classify import is_paper
from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.extraction.vocabulary import IS_COMMON_WORD, Vocabulary
from lexibuild.lexicon import LEAST_ANNOTATED_SCORE, MIN_CONFIDENCE
from lexibuild.lexicon.lexicon import shipped_phrases, stack
from lexibuild.lexicon.scoring import find_matches, polarity_of, text_totals
from lexibuild.polarity.knowledge import Knowledge
from lexibuild.polarity.matcher import POLAR
from lexibuild.polarity.words import WordScores
from lexibuild.tables.columns import numbers
from lexibuild.text.keys import phrase_keys, word_keys

COLUMNS = (
    *("phrase", "polarity", "score", "confidence", "composition", "pattern", "frequency"),
    *("variants", "example", "lang", "source"),
)
_FULL_LIST = 3000  # words
_NESTED = 0.9  # a fragment with this share of its occurrences inside one longer entry is that entry


def select_entries(classified: pl.DataFrame, lang: str, min_confidence: float | None = None) -> pl.DataFrame:
    """The polar phrases, commonest first. `confidence` is the probability that all three stages are right.

    A phrase annotated as neutral stays too, if `score` would find it polar without that entry.
    """
    paper = is_paper(classified)  # its lexicon is whatever the cascade called polar
    if min_confidence is None:
        min_confidence = 0 if paper else MIN_CONFIDENCE
    optional = (*COLUMNS[4:], "p_wellformed", "p_subjective", "p_positive")
    table = classified.with_columns(
        pl.lit(None).alias(name) for name in optional if name not in classified.columns
    )
    label = pl.col("label").str.strip_chars().str.to_lowercase()
    positive, annotated = pl.col("polarity") == "positive", pl.col("source").eq_missing("annotated")
    # A label that is not the model's own was put there by someone, and is taken at its word.
    wellformed, subjective, sign = (
        pl.col(f"p_{name}").cast(pl.Float64) for name in ("wellformed", "subjective", "positive")
    )
    sign = pl.when(positive).then(sign).otherwise(1 - sign)
    edited = (pl.min_horizontal(wellformed, subjective, sign) < 0.5).fill_null(True)
    silencing = annotated & (pl.col("polarity") == "neutral")
    silencing &= pl.col("phrase").is_in(_otherwise_polar(table.filter(annotated, label == "neutral"), lang))
    entries = (
        table.with_columns(polarity=label, lang=pl.lit(lang))
        .filter(pl.col("polarity").is_in(["positive", "negative"]) | silencing)
        .with_columns(source=pl.when(edited).then(pl.lit("annotated")).otherwise("source"))
        .with_columns(
            confidence=pl.when(annotated).then(1.0).otherwise(wellformed * subjective * sign).round(4),
            score=pl.col("polarity").replace_strict({"positive": 1, "negative": -1}, default=0)
            * pl.when(annotated)
            .then(pl.col("score").abs().fill_null(0).clip(LEAST_ANNOTATED_SCORE))
            .otherwise(pl.col("score").abs()),
        )
        .filter(pl.col("confidence") >= min_confidence)
        .select(COLUMNS)
        .sort("frequency", "confidence", "phrase", descending=[True, True, False], nulls_last=True)
    )
    if paper:
        return entries
    return _fold_nested(entries.with_columns(key=phrase_keys(entries["phrase"], lang))).drop("key")


def _otherwise_polar(rows: pl.DataFrame, lang: str) -> list[str]:
    """Those of the phrases that the shipped words and lexicon find polar."""
    if rows.is_empty() or shipped_phrases(lang).is_empty():
        return []
    totals = text_totals(find_matches(rows["phrase"], stack(lang).matcher()), len(rows))
    return rows["phrase"].filter(polarity_of(totals) != 0).to_list()


def complete(entries: pl.DataFrame, lang: str, path: Path | str) -> pl.DataFrame:
    """Entries that have `phrase` and `score`, with every column of a lexicon and then their own."""
    entries = entries.with_columns(
        pl.lit(None, pl.String).alias(name) for name in COLUMNS if name not in entries.columns
    )
    counted = entries.select(pl.col("confidence", "frequency").cast(pl.String))
    score = pl.col("score").cast(pl.Float64).round(4)
    return entries.with_columns(
        score,
        numbers(counted, "confidence", path),
        numbers(counted, "frequency", path).round().cast(pl.Int64, strict=False),
        polarity=score.sign().cast(pl.Int8).replace_strict(POLARITY_NAMES, return_dtype=pl.String),
        lang=pl.lit(lang),
    ).select(*COLUMNS, pl.exclude(COLUMNS))


def _fold_nested(entries: pl.DataFrame) -> pl.DataFrame:
    """Drop the entries that are hardly seen but as a piece of a longer one."""
    pieces = pl.concat(
        entries.select("polarity", whole="frequency", key=pl.col("key").str.extract(piece))
        for piece in (r"^\S+ (.+ .+)$", r"^(.+ .+) \S+$")
    )
    longer = pieces.drop_nulls().group_by("key", "polarity").agg(pl.col("whole").max())
    joined = entries.join(longer, ["key", "polarity"], "left", maintain_order="left")
    nested = (pl.col("whole") >= _NESTED * pl.col("frequency")) & (pl.col("whole") > 2)
    return joined.filter(~nested.fill_null(False) | pl.col("source").eq_missing("annotated")).drop("whole")


def learned_words(vocabulary: Vocabulary, knowledge: Knowledge) -> pl.DataFrame:
    """The polar single words of a corpus: those already known, and those that its ratings reveal.

    A word's lean must be both large and beyond chance. It may add a word, but
    overturns a known score only on overwhelming evidence: a review's rating is not each word's.
    """
    lang, share = knowledge.language.code, vocabulary.positive_share or 0.5
    attached = pl.col("word").is_in(knowledge.language.setting("attached"))
    words = vocabulary.words.filter(pl.col("frequency") > 1, IS_COMMON_WORD, ~attached)
    keys, scores = word_keys(words["word"], lang), WordScores(knowledge.words)
    known, unlisted = scores.of(keys), np.isnan(scores.listed(keys))
    positive, negative, lean, frequency = (
        words[name].to_numpy() for name in ("positive", "negative", "polarity", "frequency")
    )
    rated = positive + negative
    z = np.abs(positive - rated * share) / np.sqrt(rated.clip(1) * share * (1 - share))
    # Nouns lean because of what people complain about, and most verbs because complaints tell a story.
    adjective, verb = (words[name].to_numpy() * 2 > frequency for name in ("adjective", "verb"))
    judging = adjective | verb & (z >= 8) & (np.abs(lean) >= 2)
    learned, trust = np.tanh(lean / 4), 1.0
    if knowledge.words.is_empty():
        judging = adjective | verb | (not words["adjective"].sum())
    elif len(knowledge.words) >= _FULL_LIST:
        # What such a list lacks is seldom a verdict: "outdoor" and "Greek" lean as much as "tasty".
        judging, trust = adjective, 0.6
    new = (
        unlisted
        & (known == 0)
        & judging
        & (z >= 4)
        & (np.abs(lean) >= 1.2)
        & (np.where(lean > 0, positive, negative) >= 6)
    )
    overturned = (known * lean < 0) & (z >= 6) & (np.abs(lean) >= 1.5)
    score = np.select([new, overturned], [trust * learned, (known + learned) / 2], known).round(4)
    table = words.select(
        "word",
        polarity=pl.when(pl.Series(score) > 0).then(pl.lit("positive")).otherwise(pl.lit("negative")),
        score=pl.Series(score, dtype=pl.Float64),
        frequency="frequency",
        rating_polarity=pl.when(vocabulary.positive_share is not None).then("polarity"),
        source=pl.when(pl.Series(new | overturned)).then(pl.lit("corpus")).otherwise(pl.lit("known")),
        lang=pl.lit(lang),
    )
    return table.filter(new | overturned | (np.abs(score) >= POLAR)).sort(
        "frequency", "word", descending=[True, False]
    )
