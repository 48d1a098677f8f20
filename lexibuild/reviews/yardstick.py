"""The default classifier as the supervised yardstick for a lexicon."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from sklearn.preprocessing import StandardScaler

from lexibuild.reviews.documents import Documents, Split
from lexibuild.reviews.formulas import Floats
from lexibuild.reviews.model import Labels
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.training import calibrate, fit, held_out_scores
from lexibuild.reviews.view import Rows

_EXTRA_SPREAD = 0.1  # the calibration is barely regularised; this gives the extra features the usual C = 1


def predict_out_of_fold(
    texts: pl.Series, labels: Labels, lang: str, splits: Sequence[Split], extra: Floats | None = None
) -> list[Labels]:
    """For each split, the labels of its test rows as predicted from its training rows.

    `extra` is [text, feature], such as a lexicon's scores.
    """
    options = ReviewOptions(calibrate=extra is None)
    documents = Documents(texts, labels, options, lang)
    if extra is None:
        return [fit(documents, train).predict(test)[:, 0] for train, test in splits]
    return [_predict_with(extra, documents, train, test) for train, test in splits]


def _predict_with(extra: Floats, documents: Documents, train: Rows, test: Rows) -> Labels:
    """The extra features join the calibration.

    Beside the n-grams they would get little weight, because the n-grams fit their own rows perfectly.
    """
    extra = StandardScaler().fit(extra[train]).transform(extra) * _EXTRA_SPREAD
    fitted = fit(documents, train)
    rows, scores = held_out_scores(documents, train, fitted)
    calibration = calibrate(np.hstack([scores, extra[rows]]), documents.labels[rows], fitted.classes)
    probabilities = calibration.probabilities(np.hstack([fitted.scores(test)[:, 0], extra[test]]))
    return fitted.classes[probabilities.argmax(axis=1)]
