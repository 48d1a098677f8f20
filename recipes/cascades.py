"""Fitting the shipped cascades to the annotations, and measuring them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.cascade.features import Priors, phrase_features
from lexibuild.cascade.fitting import PAPER, Examples, as_examples, fit_cascade, join_examples
from lexibuild.cascade.model import Cascade
from lexibuild.extraction.candidates import RATING_COLUMNS
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.polarity.matcher import POLAR
from lexibuild.resources import shipped
from lexibuild.text.keys import phrase_keys
from recipes.corpora import CORPORA, sst_constituents, training_reviews
from recipes.priors import fit_priors, word_lists
from recipes.strengths import graded

_PAPER_CORPORA = {"tr": "tr-movies", "en": "en-movies"}
_POLAR_GRADE = 0.28


@cache
def annotations(lang: str, test: bool = False) -> pl.DataFrame:
    table = pl.read_csv(shipped("annotations", f"{lang}-phrases{'-test' * test}.tsv"), separator="\t")
    table = table.with_columns(key=phrase_keys(table["phrase"], lang)).filter(pl.col("key").str.contains(" "))
    return table if test else table.join(annotations(lang, test=True), "key", "anti", maintain_order="left")


def measure(reviews: pl.DataFrame, labelled: pl.DataFrame, lang: str) -> pl.DataFrame:
    """The labelled phrases as rows of these reviews' candidates."""
    return extract(reviews, lang, ExtractOptions(), labelled["phrase"]).candidates.with_columns(
        labelled["label"]
    )


@cache
def measured(data: Path, name: str, test: bool = False) -> pl.DataFrame:
    return measure(training_reviews(data, name), annotations(name[:2], test).filter(corpus=name), name[:2])


def _examples(table: pl.DataFrame, priors: Priors, weight: float | tuple[float, ...]) -> Examples:
    return as_examples(phrase_features(table, priors), table["label"], weight)


@cache
def corpus_examples(data: Path, name: str) -> Examples:
    """Each phrase as a user might bring it: with ratings, without, bare, and as seen in a small corpus."""
    lang = name[:2]
    table, priors = measured(data, name), fit_priors(data, lang, CORPORA[lang][name])
    parts = [
        _examples(table, priors, 0.4),
        _examples(table.drop(RATING_COLUMNS), priors, 0.25),
        _examples(table.select("phrase", "label"), priors, 0.25),
    ]
    reviews = training_reviews(data, name)
    small = measure(reviews.sample(len(reviews) // 12, seed=0), table, lang)
    # Phrases that never recur are most of a small corpus's candidates, but few of the labelled ones.
    for rows, weight in ((table["frequency"] > 1, 0.1), (table["frequency"] == 1, 0.3)):
        if len(seen := small.filter(rows, pl.col("frequency") > 0)):
            parts += [
                _examples(seen, priors, 2 * weight),
                _examples(seen.drop(RATING_COLUMNS), priors, weight),
            ]
    return join_examples(parts)


@cache
def text_examples(data: Path, lang: str) -> Examples:
    """Phrases that have a label and no corpus: the idioms and, in English, SST's and our graded ones."""
    idioms = word_lists(data, lang).filter(pl.col("key").str.contains(" "))
    idioms = idioms.join(annotations(lang, test=True), "key", "anti", maintain_order="left")
    priors = fit_priors(data, lang)
    # Seen without the list, an idiom teaches what its words suggest; seen with it, to trust the list.
    unaided = replace(priors, knowledge=replace(priors.knowledge, entries=priors.knowledge.words))
    table = idioms.select(phrase="word", label=_label(pl.col("listed"), POLAR))
    parts = [_examples(table, unaided, (0.1, 0.15, 0.5)), _examples(table, priors, 0.1)]
    if lang == "en":
        sst = sst_constituents(data / "phrases/sst-train.txt").filter(pl.col("words").is_between(2, 6))
        table = sst.select("phrase", label=_label(pl.col("grade") - 2, 1))
        parts.append(_examples(table, fit_priors(data, lang, "films"), (0.06, 0.5, 0.6)))
        labelled = pl.concat([annotations(lang), annotations(lang, test=True)], how="diagonal")
        table = graded(lang, "train")
        table = table.filter(~phrase_keys(table["phrase"], lang).is_in(labelled["key"].implode()))
        table = table.select("phrase", label=_label(pl.col("score"), _POLAR_GRADE))
        parts.append(_examples(table, priors, (0, 0.1, 0.3)))
    return join_examples(parts)


def _label(score: pl.Expr, polar: float) -> pl.Expr:
    positive, neutral, negative = map(pl.lit, ("positive", "neutral", "negative"))
    return pl.when(score >= polar).then(positive).when(score <= -polar).then(negative).otherwise(neutral)


def training_examples(data: Path, lang: str, without: str | None = None) -> Examples:
    names = [name for name, domain in CORPORA[lang].items() if domain != without]
    return join_examples([*(corpus_examples(data, name) for name in names), text_examples(data, lang)])


def fit_default(data: Path, lang: str, without: str | None = None) -> Cascade:
    return fit_cascade(training_examples(data, lang, without), lang)


def fit_paper(data: Path, lang: str) -> Cascade:
    name = _PAPER_CORPORA[lang]
    candidates = extract(training_reviews(data, name), lang, ExtractOptions(Preset.PAPER)).candidates
    labelled = annotations(lang).filter(corpus=name, sampling="paper").select("phrase", "label")
    table = candidates.join(labelled, "phrase", maintain_order="left")
    return fit_cascade(_examples(table, fit_priors(data, lang, "films"), 1.0), lang, PAPER)
