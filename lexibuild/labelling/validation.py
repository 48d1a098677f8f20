"""Cross-validation of a cascade: Tables IV to IX, XII and XIII of Dehkharghani (2018)."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.features import TERMS
from lexibuild.cascade.fitting import Examples, example_logits, members, stage_targets
from lexibuild.cascade.model import LABELS, STAGES
from lexibuild.labelling.learner import FROM_SCRATCH, Learner
from lexibuild.progress import track

FOLDS = 5
# Each task's classes, in the order of the paper's confusion matrices.
CLASSES = {
    "wellformed": ("wellformed", "malformed"),
    "subjective": ("subjective", "neutral"),
    "positive": ("positive", "negative"),
    "ternary": ("positive", "negative", "neutral"),
    "cascade": ("positive", "negative", "neutral", "malformed"),
}
ALL = "all"

Logits = NDArray[np.float64]  # [row, stage]
Places = NDArray[np.intp]


def task_classes(answers: NDArray[np.bool_]) -> dict[str, Places]:
    """[row] each task's class, by its place in CLASSES, from [row, stage] yes or no."""
    wellformed, subjective, positive = answers.T
    ternary = np.where(subjective, ~positive, 2)
    return {
        **{stage: (~yes).astype(np.intp) for stage, yes in zip(STAGES, answers.T, strict=True)},
        "ternary": ternary,
        "cascade": np.where(wellformed, ternary, 3),
    }


def true_classes(labels: pl.Series) -> dict[str, Places]:
    """As `task_classes`, with -1 for a phrase that an earlier stage should have turned away."""
    targets = stage_targets(labels)
    stage_of = {"wellformed": 0, "subjective": 1, "positive": 2, "ternary": 1, "cascade": 0}
    return {
        task: np.where(np.isnan(targets[:, stage_of[task]]), -1, classes)
        for task, classes in task_classes(targets == 1).items()
    }


def confusion(truth: Places, guess: Places, task: str) -> Places:
    """[true class, guessed class] counts."""
    size, asked = len(CLASSES[task]), (truth >= 0) & (guess >= 0)
    return np.bincount(truth[asked] * size + guess[asked], minlength=size**2).reshape(size, size)


def measure(labels: pl.Series, logits: Logits) -> dict[str, dict[str, Any]]:
    """Figures by task. As in the paper, a stage meets only the phrases that truly reach it."""
    guesses, figures = task_classes(logits >= 0), {}
    for task, truth in true_classes(labels).items():
        counts, names = confusion(truth, guesses[task], task), CLASSES[task]
        if total := int(counts.sum()):
            figures[task] = {
                "n": total,
                "accuracy": float(counts.trace() / total),
                "majority": float(counts.sum(axis=1).max() / total),
                "confusion": {
                    name: dict(zip(names, row, strict=True))
                    for name, row in zip(names, counts.tolist(), strict=True)
                },
            }
    return figures


def assign_folds(keys: pl.Series, labels: pl.Series) -> Places:
    """[row] its fold. The spellings of one key share a fold, and each label is dealt out evenly."""
    rows = pl.DataFrame({"key": keys, "label": labels.cast(pl.Enum(LABELS))})
    groups = rows.group_by("key").agg(pl.col("label").min()).sort("key")
    groups = groups[np.random.default_rng(0).permutation(len(groups))].sort("label", maintain_order=True)
    return keys.replace_strict(groups["key"], np.arange(len(groups)) % FOLDS).to_numpy()


def held_out_logits(learner: Learner, examples: Examples, folds: Places) -> Logits:
    logits = np.zeros((len(folds), len(STAGES)))
    for fold in np.unique(folds):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        logits[test] = example_logits(learner.fit(examples.take(train)), examples.take(test))
    return logits


def compare_groups(learner: Learner, examples: Examples, folds: Places) -> dict[str, dict[str, Any]]:
    """`measure` for each group of features alone and for ALL, from scratch, in the stages that use the group.

    The ternary task here is always the paper's single three-way regression.
    """
    design = learner.design if learner.base is None else FROM_SCRATCH
    dense = examples.dense
    groups = [
        group
        for group in dict.fromkeys(sum(design.groups, ()))
        if group == TERMS or any(dense[name].n_unique() > 1 for name in members(group, dense.columns))
    ]

    def figures(chosen: list[str], stages: list[bool], ternary: bool) -> dict[str, dict[str, Any]]:
        kept = tuple(tuple(group for group in of_stage if group in chosen) for of_stage in design.groups)
        alone = Learner(learner.priors, replace(design, groups=kept, ternary=ternary))
        weighed = replace(examples, weights=examples.weights * stages)
        return measure(examples.labels, held_out_logits(alone, weighed, folds))

    table = {}
    for name in track([*groups, ALL], len(groups) + 1, "Comparing features"):
        chosen = groups if name == ALL else [name]
        stages = [name == ALL or name in of_stage for of_stage in design.groups]
        tasks = [stage for stage, uses in zip(STAGES, stages, strict=True) if uses]
        table[name] = {task: found for task, found in figures(chosen, stages, False).items() if task in tasks}
        if any(stages[1:]) and (found := figures(chosen, [False, True, True], True).get("ternary")):
            table[name]["ternary"] = found
    return table
