"""One classification task: its splits, its predictions, and their figures with their uncertainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import GroupKFold

from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.errors import InputError

FOLDS = 5
_REPEATS = 5
_RESAMPLES = 2000
_MANY = 20_000  # rows; past this, one split and fewer resamples are steady enough

Labels = NDArray[np.int8]
Split = tuple[NDArray[np.intp], NDArray[np.intp]]


@dataclass(frozen=True)
class Task:
    """Some labelled rows, and how they are split. Each repeat predicts every scored row once."""

    rows: NDArray[np.intp]  # [row] its place among all sentences or opinions
    labels: Labels  # [row]
    reviews: NDArray[np.int32]  # [row]
    scored: NDArray[np.intp]
    repeats: list[list[Split]]

    def predict(self, features: NDArray[np.float64]) -> Labels:
        """[repeat, scored row] by a logistic regression fitted on each training fold."""
        features = features[self.rows]
        predicted = np.zeros((len(self.repeats), len(self.rows)), np.int8)
        for repeat, splits in enumerate(self.repeats):
            for train, test in splits:
                if len(np.unique(self.labels[train])) == 1:
                    predicted[repeat, test] = self.labels[train[0]]
                else:
                    model = LogisticRegression(solver="newton-cholesky").fit(
                        features[train], self.labels[train]
                    )
                    predicted[repeat, test] = model.predict(features[test])
        return predicted[:, self.scored]

    def classify(self, texts: pl.Series, lang: str, extra: NDArray[np.float64] | None) -> Labels:
        """[1, scored row] by the review classifier, trained on the texts in the first repeat's folds."""
        from lexibuild.reviews.yardstick import predict_out_of_fold

        splits, predicted = self.repeats[0], np.zeros((1, len(self.rows)), np.int8)
        answers = predict_out_of_fold(
            texts.gather(self.rows), self.labels, lang, splits, None if extra is None else extra[self.rows]
        )
        for (_, test), labels in zip(splits, answers, strict=True):
            predicted[0, test] = labels
        return predicted[:, self.scored]

    def figures(self, predicted: Labels) -> dict[str, Any]:
        truth = self.labels[self.scored]
        classes, counts = np.unique(truth, return_counts=True)
        repeated, flat = np.tile(truth, len(predicted)), predicted.ravel()
        order = np.union1d(classes, flat)[::-1]
        confusion = confusion_matrix(repeated, flat, labels=order) / len(predicted)
        return {
            "n": len(truth),
            "accuracy": float((flat == repeated).mean()),
            "interval": self._interval((predicted == truth).mean(axis=0)),
            "macro_f1": float(f1_score(repeated, flat, labels=classes, average="macro", zero_division=0)),
            "majority": float(counts.max() / len(truth)),
            "confusion": {
                POLARITY_NAMES[true]: dict(zip(map(POLARITY_NAMES.get, order), row.tolist(), strict=True))
                for true, row in zip(order, confusion, strict=True)
            },
        }

    def gain(self, without: Labels, with_: Labels) -> dict[str, Any]:
        """Paired: the p-value is that of a two-sided test that swaps the arms within whole reviews."""
        truth = self.labels[self.scored]
        differences = (with_ == truth).mean(axis=0) - (without == truth).mean(axis=0)
        by_review = np.bincount(self.reviews[self.scored], differences)
        by_review = by_review[by_review != 0]
        random = np.random.default_rng(0)
        swapped = np.array([by_review @ random.choice([-1, 1], len(by_review)) for _ in range(_RESAMPLES)])
        as_large = np.count_nonzero(np.abs(swapped) >= abs(by_review.sum()) - 1e-9)
        return {
            "gain": float(differences.mean()),
            "interval": self._interval(differences),
            "p_value": (as_large + 1) / (_RESAMPLES + 1),
        }

    def _interval(self, values: NDArray[np.float64]) -> list[float]:
        """95% for the mean, by drawing whole reviews with replacement."""
        _, review = np.unique(self.reviews[self.scored], return_inverse=True)
        sums, sizes = np.bincount(review, values), np.bincount(review)
        random = np.random.default_rng(0)
        draws = (
            random.integers(len(sums), size=len(sums))
            for _ in range(_RESAMPLES if len(sums) < _MANY else 200)
        )
        return np.percentile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [2.5, 97.5]).tolist()


def make_task(table: pl.DataFrame, chosen: pl.Expr, name: str) -> Task:
    """`table` has `label`, `review` and `test`. With no test row, the chosen rows are cross-validated."""
    rows = table.with_row_index().filter(chosen)
    reviews, is_test = rows["review"].to_numpy(), rows["test"].to_numpy()
    if table["test"].any():
        scored = np.flatnonzero(is_test)
        repeats = [[(np.flatnonzero(~is_test), scored)]]
    elif len(np.unique(reviews)) < FOLDS:
        raise InputError(
            f"{name}: {FOLDS}-fold evaluation needs at least {FOLDS} polar reviews. Give more data."
        )
    else:
        scored = np.arange(len(rows))
        seeds = range(_REPEATS if len(rows) < _MANY else 1)
        repeats = [
            list(GroupKFold(FOLDS, shuffle=True, random_state=seed).split(scored, groups=reviews))
            for seed in seeds
        ]
    return Task(rows["index"].to_numpy().astype(np.intp), rows["label"].to_numpy(), reviews, scored, repeats)
