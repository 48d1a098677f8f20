from math import log10, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chi2_contingency
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from lexibuild.reviews.options import Idf, Selection, Tf
from lexibuild.reviews.selection import select_terms, term_scores
from lexibuild.reviews.weighting import TermWeighting

# N = 5, of which 3 are positive. The terms are in 5, 3 (2 positive), 2 (both positive), 2 (both negative), 0.
COUNTS = np.array([[10, 2, 1, 0, 0], [1, 1, 1, 0, 0], [1, 0, 0, 0, 0], [1, 1, 0, 3, 0], [1, 0, 0, 2, 0]])
LABELS = np.array([1, 1, 1, -1, -1])
PRESENT, SIZES = np.array([[3, 2, 2, 0, 0], [2, 1, 0, 2, 0]]), np.array([3, 2])
BM25_LENGTH = 1.2 * (0.05 + 0.95 * 13 / 5)  # the first document has 13 words, and the average one 5


@pytest.mark.parametrize(
    ("tf", "expected"),
    [
        ("binary", [1, 1, 1]),
        ("raw", [10, 2, 1]),
        ("log", [2, 1.30103, 1]),
        ("double", [1, 0.6, 0.55]),
        ("bm25", [22 / (10 + BM25_LENGTH), 4.4 / (2 + BM25_LENGTH), 2.2 / (1 + BM25_LENGTH)]),
    ],
)
def test_term_frequencies(tf, expected):
    vectors = TermWeighting(tf, "unary", "none").fit_transform(COUNTS)
    assert vectors.toarray()[0] == pytest.approx([*expected, 0, 0])


@pytest.mark.parametrize(
    ("idf", "before_the_logarithm"),
    [
        ("unary", [10, 10, 10, 10]),
        ("idf", [1, 5 / 3, 2.5, 2.5]),
        ("smooth", [2, 8 / 3, 3.5, 3.5]),
        ("probabilistic", [1, 2 / 3, 1.5, 1.5]),
        ("bm25", [1 / 11, 5 / 7, 1.4, 1.4]),
        ("delta", [1, 3 / 4, 1 / 2, 2]),
        ("delta-bm25", [1.5 / 2, 2 / 3.5, 0.5 / 5.5, 7.5 / 0.5]),
        ("rf", [3.5, 4, 4, 2]),
    ],
)
def test_inverse_document_frequencies(idf, before_the_logarithm):
    vector = TermWeighting("binary", idf, "none").fit(COUNTS, LABELS).transform([[1, 1, 1, 1, 1]])
    assert vector.toarray()[0] == pytest.approx([*map(log10, before_the_logarithm), 0])


def test_idf_max_takes_the_commonest_term_of_each_document():
    vectors = TermWeighting("binary", "max", "none").fit(COUNTS).transform([[1, 0, 1, 0, 1], [0, 1, 1, 0, 0]])
    expected = [[log10(2), 0, log10(3.5), 0, 0], [0, log10(2), log10(2.5), 0, 0]]
    assert vectors.toarray() == pytest.approx(np.array(expected))


def test_naive_bayes_weight():
    # Smoothed counts are 4 3 3 1 among the positive and 3 2 1 3 among the negative.
    vector = TermWeighting("binary", "naive-bayes", "none").fit(COUNTS, LABELS).transform([[0, 0, 1, 1, 0]])
    expected = [0, 0, sqrt(log10(27 / 11)) * log10(3), sqrt(log10(33 / 9)) * log10(3), 0]
    assert vector.toarray()[0] == pytest.approx(expected)


@pytest.mark.parametrize(("p", "total"), [(1, 13), (2, 105), (3, 1009), (4, 10017), (5, 100033)])
def test_normalisation(p, total):
    vectors = TermWeighting("raw", "unary", f"l{p}").fit_transform(COUNTS)
    assert vectors.toarray()[0] == pytest.approx(COUNTS[0] / total ** (1 / p))


@given(arrays(int, (6, 4), elements=st.integers(0, 3)), st.sampled_from(Tf), st.sampled_from(Idf))
def test_every_vector_has_length_one_or_zero(counts, tf, idf):
    vectors = TermWeighting(tf, idf, "l3").fit(counts[:4], [0, 0, 1, 1]).transform(counts).toarray()
    assert set((np.abs(vectors) ** 3).sum(axis=1).round(9)) <= {0, 1}


def test_it_works_in_a_pipeline():
    pipeline = clone(make_pipeline(CountVectorizer(), TermWeighting(idf="rf"), LinearSVC()))
    pipeline.fit(["good film", "good book", "bad film", "bad book"], ["pos", "pos", "neg", "neg"])
    assert pipeline.predict(["so good", "so bad"]).tolist() == ["pos", "neg"]


def test_supervised_weights_need_labels():
    with pytest.raises(ValueError, match="requires y"):
        TermWeighting(idf="delta").fit(COUNTS)


def test_selection_scores_worked_by_hand():
    # N (AD - BC)^2 / ((A + B)(C + D)(A + C)(B + D))
    assert term_scores(PRESENT, SIZES, Selection.CHI2) == pytest.approx([0, 5 / 36, 80 / 36, 5, 0])
    # H(3/5) = 0.970951 and H(1/3) = 0.918296
    gains = [0, 0.970951 - 0.6 * 0.918296 - 0.4, 0.970951 - 0.6 * 0.918296, 0.970951, 0]
    assert term_scores(PRESENT, SIZES, Selection.IG) == pytest.approx(gains, abs=1e-6)


@given(arrays(bool, 9).filter(lambda present: 0 < present.sum() < 9))
def test_three_class_scores_equal_those_of_peers(present):
    sizes = np.array([2, 3, 4])
    labels = np.repeat([-1, 0, 1], sizes)
    table = [[(labels[present == p] == label).sum() for label in (-1, 0, 1)] for p in (True, False)]
    holding = np.array(table)[:1].T
    assert term_scores(holding, sizes, Selection.CHI2)[0] == pytest.approx(chi2_contingency(table).statistic)
    assert term_scores(holding, sizes, Selection.IG)[0] == pytest.approx(
        mutual_info_score(labels, present) / np.log(2)
    )


@pytest.mark.parametrize(("percent", "kept"), [(1, [3]), (50, [2, 3]), (51, [1, 2, 3]), (100, [0, 1, 2, 3])])
def test_the_share_kept_is_of_the_terms_that_occur(percent, kept):
    assert select_terms(PRESENT, SIZES, Selection.CHI2, percent).tolist() == kept
