"""The tasks of the phrase paper's tables, and a cascade's accuracy and confusion in each."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.fitting import stage_targets
from lexibuild.cascade.model import STAGES

# Each task's classes, in the order of the paper's confusion matrices.
CLASSES = {
    "wellformed": ("wellformed", "malformed"),
    "subjective": ("subjective", "neutral"),
    "positive": ("positive", "negative"),
    "ternary": ("positive", "negative", "neutral"),
    "cascade": ("positive", "negative", "neutral", "malformed"),
}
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
