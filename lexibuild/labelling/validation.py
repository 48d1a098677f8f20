"""Cross-validation of a cascade: Tables IV to IX, XII and XIII of Dehkharghani (2018)."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexibuild.cascade.features import TERMS
from lexibuild.cascade.fitting import Examples, example_logits, members
from lexibuild.cascade.model import LABELS, STAGES
from lexibuild.labelling.learner import FROM_SCRATCH, Learner
from lexibuild.labelling.measures import Logits, Places, measure
from lexibuild.progress import track

FOLDS = 5
ALL = "all"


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
