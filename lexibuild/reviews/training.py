"""Fitting the classifier to some rows, with the inner search for C."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lexibuild.errors import InputError
from lexibuild.reviews.documents import Documents
from lexibuild.reviews.formulas import Floats, weigh
from lexibuild.reviews.model import Calibration, Labels, ReviewModel, Side, class_scores
from lexibuild.reviews.options import SEARCH, ReviewOptions, Svm
from lexibuild.reviews.stochastic import descend, suits_descent
from lexibuild.reviews.svm import COSTS, check_solvable, fit_machines
from lexibuild.reviews.view import Rows, View
from lexibuild.text.language import language_code

_CALIBRATION_FOLDS = 5
_MIN_TO_CALIBRATE = 10  # reviews in each of two classes; the held-out scores of fewer are noise
_ENOUGH_TO_CALIBRATE = 4000  # held-out reviews, after which further folds are skipped
_MORE_REVIEWS = "Give more reviews of each class."


@dataclass(frozen=True)
class Fit:
    """Classifiers fitted to the same rows, one for each cost."""

    view: View
    classes: Labels
    sides: list[Side]
    costs: Sequence[float]
    calibration: Calibration | None = None

    def scores(self, rows: Rows) -> Floats:
        """[row, C, class]"""
        return np.concatenate(
            [class_scores(self.sides, counts, len(self.costs)) for counts in self.view.counts(rows)]
        )

    def predict(self, rows: Rows) -> Labels:
        """[row, C]"""
        scores = self.scores(rows)
        if self.calibration:
            scores = self.calibration.probabilities(scores)
        return self.classes[scores.argmax(axis=-1)]


def train_review_model(texts: pl.Series, labels: Labels, lang: str, options: ReviewOptions) -> ReviewModel:
    check_solvable(options, len(labels))
    fitted = fit(Documents(texts, labels, options, lang), np.arange(len(labels)))
    vocabularies = [family.hashes for family in fitted.view.families]
    options = replace(options, c=fitted.costs[0])
    return ReviewModel(
        language_code(lang),
        options,
        fitted.classes,
        fitted.view.dictionary,
        vocabularies,
        fitted.sides,
        fitted.calibration,
    )


def fit(documents: Documents, train: Rows) -> Fit:
    """The classifier at its one cost. It learns from `train` and from nothing else."""
    options = documents.options
    if options.svm is Svm.NU:
        cost = 1.0  # nu-SVC has none
    elif options.c == SEARCH:
        cost = COSTS[inner_accuracies(documents, train).argmax()]
    else:
        cost = float(options.c)
    fitted = _fit_path(documents, train, [cost])
    sizes = sorted(documents.distinct(train[documents.labels[train] == label]) for label in fitted.classes)
    if not options.calibrate or sizes[-2] < _MIN_TO_CALIBRATE:
        return fitted
    rows, scores = held_out_scores(documents, train, fitted)
    return replace(fitted, calibration=calibrate(scores, documents.labels[rows], fitted.classes))


def held_out_scores(documents: Documents, train: Rows, fitted: Fit) -> tuple[Rows, Floats]:
    """Training rows, and [row, class] their scores from classifiers like `fitted` that did not see them."""
    rows, scores = [], []
    for inner_train, inner_test in documents.splits(train, _CALIBRATION_FOLDS):
        inner = _fit_path(documents, inner_train, fitted.costs)
        rows.append(documents.used(inner_test, inner.view))
        scores.append(np.full((len(rows[-1]), len(fitted.classes)), -1.0))  # the fold may lack a rare class
        _, here, there = np.intersect1d(fitted.classes, inner.classes, return_indices=True)
        scores[-1][:, here] = inner.scores(rows[-1])[:, 0, there]
        if sum(map(len, rows)) >= _ENOUGH_TO_CALIBRATE:
            break
    return np.concatenate(rows), np.concatenate(scores)


def calibrate(scores: Floats, labels: Labels, classes: Labels) -> Calibration:
    """Unseen reviews score near the intercept, so without this an SVM favours the largest class."""
    known = _check_classes(labels[np.isin(labels, classes)], _MORE_REVIEWS)
    kept = np.isin(labels, known)
    regression = LogisticRegression(C=100, max_iter=1000).fit(scores[kept], labels[kept])
    weights, intercepts = np.zeros((scores.shape[1], len(classes))), np.full(len(classes), -np.inf)
    columns = np.searchsorted(classes, known)
    intercepts[columns] = 0
    columns = columns[-len(regression.coef_) :]  # of two classes, only the second has coefficients
    weights[:, columns], intercepts[columns] = regression.coef_.T, regression.intercept_
    return Calibration(weights, intercepts)


def inner_accuracies(documents: Documents, train: Rows) -> Floats:
    """[C] the accuracy of each cost in a cross-validation within the training rows."""
    right = []  # [row, C] for each inner fold
    for inner_train, inner_test in documents.splits(train):
        path = _fit_path(documents, inner_train, COSTS)
        held = documents.used(inner_test, path.view)
        right.append(path.predict(held) == documents.labels[held, None])
    pooled = np.concatenate(right)
    return pooled.sum(axis=0) / max(len(pooled), 1)


def _fit_path(documents: Documents, train: Rows, costs: Sequence[float]) -> Fit:
    options = documents.options
    _check_classes(documents.labels[train], _MORE_REVIEWS)
    view = documents.view(train)
    if not all(len(family.chosen) for family in view.families):
        raise InputError("The training reviews hold no terms. Check --text-column and the settings.")
    train = documents.used(train, view)
    if stochastic := suits_descent(options, view.entries):
        train = np.random.default_rng(0).permutation(train)
    labels = documents.labels[train]
    classes = _check_classes(labels, "The others were dropped as empty: raise top, or set drop-empty=false.")
    sides = []
    for label in classes[1:] if len(classes) == 2 else classes:
        weights = [family.weights(options, train, labels, label) for family in view.families]
        blocks = (weigh(weights, counts) for counts in view.counts(train))
        if stochastic:
            machines = descend(blocks, labels == label, costs[0])
        else:
            machines = fit_machines(
                sparse.vstack(list(blocks), format="csr"), labels == label, options, costs
            )
        sides.append(Side(weights, machines))
    return Fit(view, classes, sides, costs)


def _check_classes(labels: Labels, remedy: str) -> Labels:
    classes = np.unique(labels)
    if len(classes) < 2:
        raise InputError(f"A training fold has reviews of fewer than two classes. {remedy}")
    return classes
