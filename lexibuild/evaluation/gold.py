"""Labelled sentences to evaluate on."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import read_labelled
from lexibuild.corpus.semeval import read_semeval
from lexibuild.errors import InputError
from lexibuild.tables.files import MARKER, checksum
from lexibuild.text.mismatch import refuse_other_language

log = logging.getLogger(__name__)

_CHANCE = 0.05  # two corpora may share this much of their texts, such as "Great food!"
_TELLING = 30  # characters; a shorter sentence is written by many people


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


def refuse_own_corpus(lexicon: Path, scored: Path) -> None:
    """A lexicon that has seen the labels of a file would be marked on its own answers."""
    try:
        run = json.loads(lexicon.with_name(MARKER).read_text("utf-8"))
        inputs, labelled = {source["sha256"] for source in run["inputs"]}, run["corpus"]["labels"]
    except (OSError, ValueError, KeyError, TypeError):
        return  # not a build's folder
    if labelled and scored.is_file() and checksum(scored) in inputs:
        raise InputError(
            f"{scored}: {lexicon} was built from this file and its labels, so the figures would flatter it. "
            "Evaluate on other reviews, or build with --label-column none."
        )


def warn_of_examples(entries: pl.DataFrame, scored: Gold) -> None:
    """A checksum misses a corpus that was saved again or split, and a lexicon that has left its folder."""
    if "example" not in entries.columns:
        return
    examples = entries["example"].filter(entries["example"].str.len_chars() >= _TELLING)
    texts = scored.sentences["text"]
    seen = int(texts.str.contains_any(examples.unique().to_list()).sum()) if len(examples) else 0
    if seen > _CHANCE * len(texts):
        log.warning(
            f"{scored.name}: the lexicon was built from these texts ({seen:,} of {len(texts):,} hold one of "
            "its examples), so the figures may flatter it. Evaluate on other reviews."
        )


def refuse_overlap(data: Gold, test: Gold) -> None:
    texts = test.sentences["text"]
    shared = int(texts.is_in(data.sentences["text"].implode()).sum())
    problem = f"{test.name}: {shared:,} of its {len(texts):,} texts are also in {data.name}"
    if shared == len(texts):
        raise InputError(f"{problem}. Give --test other reviews, or leave it out to cross-validate.")
    if shared > _CHANCE * len(texts):
        log.warning(f"{problem}, so the figures will be too high.")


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
