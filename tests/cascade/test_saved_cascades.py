from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from lexibuild.cascade.classify import decide
from lexibuild.cascade.features import load_priors, phrase_features
from lexibuild.cascade.logistic import sigmoid
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.cascade.softmax import fit_softmax
from lexibuild.errors import InputError
from lexibuild.text.hashing import HashTable

NO_TERMS = HashTable(np.empty(0, np.uint64), np.empty((0, 3), np.float32))


def cascade_of(weights, ternary=False):
    coefficients = np.array([[*weights.values(), (0.5, 0, 0)]] * 3, np.float32)
    return Cascade("en", tuple(weights), coefficients, NO_TERMS, ternary)


@pytest.fixture(scope="module")
def features():
    return phrase_features(pl.DataFrame({"phrase": ["the first floor", "first floor"]}), load_priors("en"))


def test_a_saved_model_ignores_newer_features_and_retired_ones_it_never_used(features, tmp_path):
    cascade_of({"retired": (0, 0, 0), "three_words": (1, 2, 3)}).save(tmp_path / "model")
    newer = replace(features, dense=features.dense.select(pl.lit(7.0).alias("newer"), pl.all()))
    assert load_cascade("en", tmp_path / "model").logits(newer).tolist() == [[1.5, 2, 3], [0.5, 0, 0]]


def test_a_model_that_needs_an_unknown_feature_names_it(features):
    with pytest.raises(InputError, match="does not have: sarcasm"):
        cascade_of({"sarcasm": (0, 1, 0)}).logits(features)


def test_a_three_way_model_stays_one_when_saved(features, tmp_path):
    cascade_of({"three_words": (1, 2, 3)}, ternary=True).save(tmp_path / "model")
    assert load_cascade("en", tmp_path / "model").logits(features)[0].tolist() == [1.5, 3, -1]


def test_a_three_way_model_picks_its_likeliest_class():
    odds = np.random.default_rng(0).normal(size=(200, 2))
    logits = cascade_of({}, ternary=True).as_stages(np.column_stack([np.ones(200), odds]))
    likeliest = np.column_stack([np.zeros(200), odds]).argmax(axis=1)
    assert decide(sigmoid(logits)).to_list() == [("neutral", "positive", "negative")[n] for n in likeliest]


def test_the_three_way_fit_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    inputs, weights = random.normal(size=(80, 4)), random.uniform(0.5, 2, 80)
    classes = (inputs[:, :3] + random.normal(size=(80, 3))).argmax(axis=1)
    ours = fit_softmax(inputs, classes[:, None] == [1, 2], weights, np.full(4, 2.0), np.zeros((80, 2)))
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(inputs, classes, weights)
    chances = softmax(np.column_stack([np.zeros(80), inputs @ ours]), axis=1)
    assert chances == pytest.approx(theirs.predict_proba(inputs), abs=2e-3)
