"""Fitting a user's cascade, and saying how good it is."""

import logging
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexibuild.cascade.features import Evidence
from lexibuild.cascade.fitting import Examples, example_logits, stage_targets
from lexibuild.cascade.model import LABELS, Cascade
from lexibuild.errors import InputError
from lexibuild.extraction.candidates import RATING_COLUMNS
from lexibuild.labelling.annotations import locate
from lexibuild.labelling.learner import Learner
from lexibuild.labelling.measures import measure
from lexibuild.labelling.validation import FOLDS, assign_folds, compare_groups, held_out_logits
from lexibuild.tables.columns import listing

log = logging.getLogger(__name__)

MIN_LABELS = 20
_UNBIASED = ("uniform", "random", "paper")
# What a stage lacks if it has [stage][no, yes] no such answer.
_ANSWERS = (("malformed", "well-formed"), ("neutral", "positive or negative"), ("negative", "positive"))


@dataclass(frozen=True)
class Trained:
    cascade: Cascade
    figures: dict[str, Any]


def train(candidates: pl.DataFrame, annotations: pl.DataFrame, learner: Learner) -> Trained:
    """Fit to all the labelled candidates, and cross-validate that fit."""
    labelled = labelled_candidates(candidates, annotations, learner.lang)
    _check_amount(labelled)
    examples = _teachable(learner.examples(labelled), learner)
    folds = assign_folds(labelled["key"], labelled["label"])
    tasks = measure(examples.labels, held_out_logits(learner, examples, folds))
    if learner.base is not None:
        for task, before in measure(examples.labels, example_logits(learner.base, examples)).items():
            tasks[task]["before"] = before["accuracy"]
    sampling = labelled["sampling"].str.to_lowercase().fill_null("unknown")
    groups = compare_groups(learner, replace(examples, weights=np.ones_like(examples.weights)), folds)
    figures = {
        "lang": learner.lang,
        "start": "scratch" if learner.base is None else "base",
        "ternary": learner.design.ternary,
        "folds": FOLDS,
        "n": len(labelled),
        "labels": {label: int((examples.labels == label).sum()) for label in LABELS},
        "sampling": dict(sorted(sampling.value_counts().rows())),
        "biased": not sampling.is_in(_UNBIASED).all(),
        "tasks": tasks,
        "groups": {
            group: {task: found["accuracy"] for task, found in by_task.items()}
            for group, by_task in groups.items()
        },
    }
    return Trained(_fit_for_any_table(learner, labelled, examples), figures)


def labelled_candidates(candidates: pl.DataFrame, annotations: pl.DataFrame, lang: str) -> pl.DataFrame:
    """The candidates that have a label, with `label`, `key` and `sampling`, sorted by key."""
    located = locate(annotations, candidates, lang).sort("key", "phrase")
    missing = located.filter(pl.col("row").is_null())["phrase"]
    if len(missing):
        what = f"{len(missing):,} of the {len(located):,} labelled phrases are not among the candidates"
        remedy = "To use them, measure them in your corpus with `lexibuild extract --phrases`."
        if len(missing) == len(located):
            raise InputError(f"{what} ({listing(missing.head(4), 3)}). Check the files. {remedy}")
        log.warning(f"{what} and were left out: {listing(missing.head(4), 3)}. {remedy}")
    found = located.drop_nulls("row").unique("row", keep="first", maintain_order=True)
    return candidates[found["row"]].with_columns(found.select("label", "key", "sampling"))


def _check_amount(labelled: pl.DataFrame) -> None:
    if (count := labelled["key"].n_unique()) < MIN_LABELS:
        raise InputError(
            f"Too few labels: {count} of the candidates have one, and training needs at least {MIN_LABELS}. "
            "Label more with `lexibuild annotate`; 100 is a good start."
        )
    if labelled["label"].n_unique() == 1:
        raise InputError(
            f"Only one class: all {len(labelled):,} phrases are labelled {labelled['label'][0]}. "
            "Label some of the other kinds with `lexibuild annotate`."
        )


def _teachable(examples: Examples, learner: Learner) -> Examples:
    """A stage that hears one answer only would learn to give it always. With a base, it is left as it was."""
    targets, taught = stage_targets(examples.labels), np.ones(len(_ANSWERS))
    for stage, answers in enumerate(_ANSWERS):
        for answer, name in enumerate(answers):
            if (targets[:, stage] != answer).all() and not np.isnan(targets[:, stage]).all():
                taught[stage] = learner.base is None
                effect = (
                    "the model will not give that label" if taught[stage] else "that stage stays as it was"
                )
                log.warning(f"No phrase is labelled {name}, so {effect}. Label some that are.")
    return replace(examples, weights=examples.weights * taught)


def _fit_for_any_table(learner: Learner, labelled: pl.DataFrame, examples: Examples) -> Cascade:
    """The model may later meet a table without ratings or counts, so it is also fitted without them."""
    cascade = learner.fit(examples)
    poorer = {
        Evidence.COUNTS: labelled.drop(RATING_COLUMNS, strict=False),
        Evidence.TEXT: labelled.select("phrase", "label"),
    }
    for kind, table in poorer.items():
        if kind < examples.evidence.min():
            fitted = learner.fit(replace(learner.examples(table), weights=examples.weights))
            cascade.coefficients[kind] = fitted.coefficients[kind]
    return cascade
