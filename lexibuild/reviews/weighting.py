"""The paper's weighting schemes as one scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lexibuild.reviews.formulas import TermWeights, document_frequency, term_factors
from lexibuild.reviews.options import Idf, Norm, Tf

_SUPERVISED = (Idf.DELTA, Idf.DELTA_BM25, Idf.RF, Idf.NAIVE_BAYES)


class TermWeighting(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Term counts to document vectors: TF times IDF, normalised.

    The supervised forms set the greatest label against the others. A term that `fit` did not see weighs 0.
    """

    def __init__(self, tf: str = "log", idf: str = "probabilistic", norm: str = "l2") -> None:
        self.tf = tf
        self.idf = idf
        self.norm = norm

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        counts, idf = self._counts(X, reset=True), Idf(self.idf)
        positive = counts[:0]
        if idf in _SUPERVISED:
            if y is None:
                raise ValueError(f"idf={self.idf!r} requires y to be passed, but the target y is None")
            positive = counts[np.asarray(y) == np.unique(y)[-1]]
        n_t, n_pt = document_frequency(counts), document_frequency(positive)
        factors = term_factors(idf, counts.shape[0], n_t, positive.shape[0], n_pt)
        average_length = float(counts.data.sum(dtype=np.float64)) / counts.shape[0]
        self.weights_ = TermWeights(Tf(self.tf), idf, Norm(self.norm), factors, average_length or 1.0)
        return self

    def transform(self, X: ArrayLike) -> sparse.csr_array:
        check_is_fitted(self)
        return self.weights_.apply(self._counts(X, reset=False))

    def _counts(self, X: ArrayLike, reset: bool) -> sparse.csr_array:
        counts = sparse.csr_array(validate_data(self, X, accept_sparse="csr", reset=reset))
        check_non_negative(counts, type(self).__name__)
        if not counts.data.all():
            counts = counts.copy()
            counts.eliminate_zeros()
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.target_tags.required = self.idf in _SUPERVISED
        return tags
