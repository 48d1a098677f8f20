"""Labelled sentences to evaluate on."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.rows import read_labelled
from lexibuild.corpus.semeval import read_semeval
from lexibuild.errors import InputError
from lexibuild.text.mismatch import refuse_other_language


@dataclass(frozen=True)
class Gold:
    name: str
    sentences: pl.DataFrame  # `review`, `text`, `label` (the majority's), `single` (all opinions agree)
    opinions: pl.DataFrame | None  # `sentence` (its row), `start` (of the target, or null), `label`
    skipped: int  # rows with no opinion or label


def read_gold(path: Path, lang: str, options: CorpusOptions) -> Gold:
    gold = _semeval(path, lang) if ".xml" in map(str.lower, path.suffixes) else _table(path, lang, options)
    if gold.sentences["label"].filter(gold.sentences["label"] != 0).n_unique() < 2:
        raise InputError(
            f"{path}: evaluation needs both positive and negative rows. "
            "Give labelled data, or name the column with --label-column."
        )
    refuse_other_language(gold.sentences["text"], lang)
    return gold


def _semeval(path: Path, lang: str) -> Gold:
    rows = read_semeval(path, lang)
    labels = pl.col("opinions").list.eval(pl.element().struct.field("label"))
    votes = [labels.list.count_matches(label) for label in (1, 0, -1)]
    positive, neutral, negative = votes
    kept = rows.filter(pl.col("opinions").list.len() > 0)
    sentences = kept.select(
        "review",
        text=clean(kept["text"]),
        label=pl.when((positive > negative) & (positive > neutral))
        .then(1)
        .when((negative > positive) & (negative > neutral))
        .then(-1)
        .otherwise(0)
        .cast(pl.Int8),
        single=labels.list.n_unique() == 1,
    )
    opinions = (
        kept.with_row_index("sentence")
        .explode("opinions")
        .unnest("opinions")
        .select("sentence", "start", "label")
    )
    return Gold(str(path), sentences, opinions if opinions["start"].count() else None, len(rows) - len(kept))


def _table(path: Path, lang: str, options: CorpusOptions) -> Gold:
    rows = read_labelled(path, lang, options)
    kept = rows.drop_nulls(["text", "label"]).filter(pl.col("text") != "")
    # A row is a review of its own, but copies stay in one fold.
    return Gold(
        str(path), kept.select("text", "label", review="text", single=True), None, len(rows) - len(kept)
    )
