"""Cross-validation of one configuration."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.errors import InputError
from lexibuild.progress import track
from lexibuild.reviews.documents import Documents, Split
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.svm import check_solvable
from lexibuild.reviews.training import fit

_MAX_FOLDS = 100


@dataclass(frozen=True)
class FoldResult:
    accuracy: float
    f_measure: float  # the mean over the classes
    f_classes: dict[str, float]
    empty_train: float  # the share of documents that have no term
    empty_test: float
    tested: int
    terms: int
    c: float


@dataclass(frozen=True)
class Validation:
    folds: list[FoldResult]

    def summary(self) -> dict[str, float]:
        """Means over the folds, as the paper takes them, and the standard deviation of the two scores."""
        figures = {}
        for name in ("accuracy", "f_measure", "empty_train", "empty_test", "terms"):
            values = [getattr(fold, name) for fold in self.folds]
            figures[name] = float(np.mean(values))
            if name in ("accuracy", "f_measure"):
                figures[f"{name}_sd"] = float(np.std(values, ddof=1))
        return figures | {f"f_{name}": figure for name, figure in self.f_classes().items()}

    def f_classes(self) -> dict[str, float]:
        """Each class's F-measure, over the folds in which it occurs."""
        scores = {
            name: [fold.f_classes[name] for fold in self.folds if name in fold.f_classes]
            for name in POLARITY_NAMES.values()
        }
        return {name: float(np.mean(values)) for name, values in scores.items() if values}


def cross_validate(reviews: pl.DataFrame, options: ReviewOptions) -> Validation:
    """`reviews` has `text`, `label` and optionally `fold` and `lang`.

    Without `fold`, ten folds are made. Without `lang`, which is the same in every row, no stems are counted.
    """
    check_solvable(options, len(reviews))
    given = given_splits(reviews["fold"]) if "fold" in reviews.columns else None
    lang = reviews["lang"][0] if "lang" in reviews.columns else None
    documents = Documents(reviews["text"], reviews["label"].to_numpy(), options, lang)
    splits = given or list(documents.splits(np.arange(len(reviews))))
    return Validation([validate_fold(documents, split) for split in track(splits, len(splits), "Folds")])


def given_splits(folds: pl.Series) -> list[Split]:
    names = sorted(folds.drop_nulls().unique(), key=lambda name: (len(str(name)), name))
    if folds.has_nulls() or not 2 <= len(names) <= _MAX_FOLDS:
        raise InputError(
            f"The fold column has {len(names):,} different values and {folds.null_count():,} blanks. "
            f"Put every labelled row in one of 2 to {_MAX_FOLDS} folds, or remove the column."
        )
    masks = [(folds == name).to_numpy() for name in names]
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in masks]


def validate_fold(documents: Documents, split: Split) -> FoldResult:
    train, test = split
    fitted = fit(documents, train)
    tested = documents.used(test, fitted.view)
    if not len(tested):
        raise InputError(
            "Every review of a test fold was dropped as empty. Raise top, or set drop-empty=false."
        )
    truth, predicted = documents.labels[tested], fitted.predict(tested)[:, 0]
    classes = np.union1d(truth, predicted)
    f_measures = f1_score(truth, predicted, labels=classes, average=None)
    return FoldResult(
        accuracy=float(np.mean(truth == predicted)),
        f_measure=float(f_measures.mean()),
        f_classes={POLARITY_NAMES[label]: float(f) for label, f in zip(classes, f_measures, strict=True)},
        empty_train=float(fitted.view.empty[train].mean()),
        empty_test=float(fitted.view.empty[test].mean()),
        tested=len(tested),
        terms=sum(len(family.chosen) for family in fitted.view.families),
        c=fitted.costs[0],
    )
