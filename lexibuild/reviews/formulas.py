"""The weighting formulas, numbered as in Gözükara and Özel (2016), with logarithms to base 10.

They are apart from the scikit-learn transformer so that a saved model is applied without that import.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.reviews.options import Idf, Norm, Tf

Floats = NDArray[np.float64]

_K1, _B = 1.2, 0.95


def document_frequency(counts: sparse.csr_array) -> NDArray[np.intp]:
    """[term] how many documents hold it."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def term_factors(idf: Idf, n: int, n_t: NDArray[np.integer], n_p: int, n_pt: NDArray[np.integer]) -> Floats:
    """[term] its weight, when it is in `n_t` of `n` documents and in `n_pt` of the `n_p` positive ones."""
    seen, factors = n_t > 0, np.zeros(len(n_t))
    factors[seen] = _idf(idf, n, n_t[seen].astype(np.float64), n_p, n_pt[seen].astype(np.float64))
    return factors


def _idf(idf: Idf, n: int, n_t: Floats, n_p: int, n_pt: Floats) -> Floats:
    n_n, n_nt = n - n_p, n_t - n_pt
    match idf:
        case Idf.UNARY:  # equation 7
            return np.ones_like(n_t)
        case Idf.PLAIN:  # 8
            return np.log10(n / n_t)
        case Idf.SMOOTH:  # 9
            return np.log10(1 + n / n_t)
        case Idf.MAX:  # 10 depends on the document, so `TermWeights.apply` finishes it
            return n_t
        case Idf.PROBABILISTIC:  # 11
            return np.log10(np.where(n_t == n, 1, (n - n_t) / n_t))
        case Idf.BM25:  # the paper gives no formula; this is Robertson and Spärck Jones's
            return np.log10((n - n_t + 0.5) / (n_t + 0.5))
        case Idf.DELTA:  # 12
            # For a term of one class the paper has log(count); here it keeps the class's sign.
            ratio = np.maximum(n_nt, 1) / np.maximum(n_pt, 1)
            return np.log10(np.where((n_nt > 0) & (n_pt > 0), ratio * n_p / max(n_n, 1), ratio))
        case Idf.DELTA_BM25:  # 13
            return np.log10(((n_p - n_pt + 0.5) * n_nt + 0.5) / ((n_n - n_nt + 0.5) * n_pt + 0.5))
        case Idf.RF:  # 14
            return np.log10(2 + n_pt / np.maximum(n_nt, 1))
        case Idf.NAIVE_BAYES:
            # The log-count ratio of Wang and Manning (2012). Its root times the IDF did better than the
            # ratio itself on development reviews.
            positive, negative = n_pt + 1, n_nt + 1
            ratio = np.log10((positive / positive.sum()) / (negative / negative.sum()))
            return np.sqrt(np.abs(ratio)) * np.log10((n + 1) / n_t)


@dataclass(frozen=True)
class TermWeights:
    """A weighting scheme with what it learned from the training documents."""

    tf: Tf
    idf: Idf
    norm: Norm
    factors: Floats  # [term] 0 for a term that training did not see
    average_length: float

    def apply(self, counts: sparse.csr_array) -> sparse.csr_array:
        # [entry] one value for each stored count, row after row
        factors = self.factors[counts.indices]
        if self.idf is Idf.MAX:
            commonest = _by_document(np.maximum, factors, counts)
            factors = np.log10(1 + np.divide(commonest, factors, out=factors, where=factors > 0))
        values = self._frequencies(counts) * factors
        if self.norm is not Norm.NONE:  # equation 1
            p = int(self.norm[1])
            lengths = _by_document(np.add, np.abs(values) ** p, counts, root=p)
            np.divide(values, lengths, out=values, where=lengths > 0)
        return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)

    def _frequencies(self, counts: sparse.csr_array) -> Floats | float:
        if self.tf is Tf.BINARY:  # equation 2
            return 1.0
        f = counts.data.astype(np.float64)
        match self.tf:
            case Tf.RAW:  # 3
                return f
            case Tf.LOG:  # 4
                return 1 + np.log10(f)
            case Tf.DOUBLE:  # 5
                return 0.5 + 0.5 * f / _by_document(np.maximum, f, counts)
            case Tf.BM25:  # 6, with the `+ f` that the paper leaves out
                length = _by_document(np.add, f, counts)
                return (_K1 + 1) * f / (f + _K1 * (1 - _B + _B * length / self.average_length))


def weigh(weights: list[TermWeights], counts: list[sparse.csr_array]) -> sparse.csr_array:
    """The vectors of the families side by side, as long as one of them."""
    families = [scheme.apply(family) for scheme, family in zip(weights, counts, strict=True)]
    if len(families) == 1:
        return families[0]
    vectors = sparse.hstack(families, format="csr")
    vectors.data /= np.sqrt(len(families))
    return vectors


def _by_document(combine: np.ufunc, values: Floats, counts: sparse.csr_array, root: int = 1) -> Floats:
    """[entry] the sum or maximum of `values` over the entry's document."""
    sizes = np.diff(counts.indptr)
    filled = sizes > 0
    return np.repeat(combine.reduceat(values, counts.indptr[:-1][filled]) ** (1 / root), sizes[filled])
