"""Applying a lexicon to texts."""

import numpy as np
import polars as pl

from lexibuild.corpus.chunked import split_reviews
from lexibuild.corpus.cleaning import clean
from lexibuild.lexicon.excerpts import excerpts
from lexibuild.polarity.matcher import POLAR, Matcher
from lexibuild.progress import track
from lexibuild.text.keyed import key_texts
from lexibuild.text.mismatch import refuse_other_language
from lexibuild.workers import start_workers

NEUTRAL_BAND = 0.2  # a total nearer to 0 than this is no opinion
_BATCH_BYTES = 4_000_000


def find_matches(texts: pl.Series, matcher: Matcher) -> pl.DataFrame:
    """A row for each word or phrase that fires in cleaned texts, in order.

    `row` is its text, `start` and `end` are in characters, `entry` is its row among the phrases (-1 for a
    word), `score` is as listed, and `value` is the score in its context.
    """
    keyed = key_texts(texts, matcher.language.code)
    tokens, matches = keyed.tokens, matcher.match(keyed)
    row = tokens.text[matches.start]
    # Words that only lean, such as "room" and "pm", tip a verdict but seldom make one.
    has_verdict = np.bincount(row, np.abs(matches.score) >= POLAR)[row] > 0
    found = pl.DataFrame(
        {
            "row": row,
            "start": tokens.starts[matches.start],
            "end": tokens.ends[matches.end - 1],
            "entry": matches.entry,
            "score": matches.score,
            "value": np.where(has_verdict, matches.value, matches.value / 2),
        }
    )
    return found.filter(pl.col("score") != 0)


def text_totals(matches: pl.DataFrame, texts: int) -> np.ndarray:
    """[text] the summed values of its rows of `find_matches`."""
    return np.bincount(matches["row"].to_numpy(), matches["value"].to_numpy(), texts)


def polarity_of(totals: np.ndarray) -> np.ndarray:
    """1, 0 or -1 for the summed values of a text's matches."""
    return (np.sign(totals) * (np.abs(totals) >= NEUTRAL_BAND)).astype(np.int8)


def score_texts(texts: pl.Series, matcher: Matcher, sample: pl.Series | None = None) -> pl.DataFrame:
    """`polarity`, `score` (-1 to 1) and `matches` for each text."""
    texts = clean(texts.fill_null(""))
    refuse_other_language(texts if sample is None else sample, matcher.language.code)
    workers = start_workers()
    batches = split_reviews(texts.to_frame("text"), _BATCH_BYTES, workers.jobs)
    scores = [workers.submit(_score, batch["text"], matcher) for batch in batches]
    return pl.concat(part.result() for part in track(scores, len(scores), "Scoring"))


def _score(texts: pl.Series, matcher: Matcher) -> pl.DataFrame:
    found = find_matches(texts, matcher)
    totals = text_totals(found, len(texts))
    hundredths = (found["value"] * 100).round().cast(pl.Int32)
    values = hundredths.unique()
    shown = found.select(
        "row",
        matches=pl.lit(excerpts(texts, found)).str.replace_all("\n", " ", literal=True)
        + hundredths.replace_strict(
            values, [f" ({value / 100:+.2f})" for value in values], return_dtype=pl.String
        ).cast(pl.String),
    )
    shown = shown.group_by("row").agg(pl.col("matches").str.join("; "))
    return pl.DataFrame(
        {
            "polarity": pl.Series(["negative", "neutral", "positive"]).gather(polarity_of(totals) + 1),
            "score": np.tanh(totals),
            "matches": pl.repeat(None, len(texts), dtype=pl.String, eager=True).scatter(
                shown["row"], shown["matches"]
            ),
        }
    )


def with_scores(rows: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    """A user's own `score` or `polarity` column is kept, as `input_score` or `input_polarity`."""
    for name in scores.columns:
        if name in rows.columns:
            free = f"input_{name}"
            while free in rows.columns:
                free = f"input_{free}"
            rows = rows.rename({name: free})
    return rows.hstack(scores)
