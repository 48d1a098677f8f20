import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from lexibuild import InputError, Lexicon, LexiconFeatures
from lexibuild.resources import shipped


@pytest.fixture(scope="module")
def reviews():
    table = pd.read_csv(shipped("corpora", "en-sample.tsv"), sep="\t").query("rating != 3")
    return table.assign(liked=(table["rating"] > 3).astype(int))


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.tsv").write_text("phrase\tscore\ncold food\t-0.64\ntasty\t0.25\n")
    return Lexicon.load(tmp_path / "small.tsv", "en", only=True)


def test_features_are_those_of_the_matches(small):
    fitted = clone(LexiconFeatures("en", small)).set_output(transform="pandas").fit([])
    features = pickle.loads(pickle.dumps(fitted)).transform(
        pd.Series(["Cold food. Tasty.", None], index=[4, 2])
    )
    assert features.loc[4, ["total", "positive", "negative"]].tolist() == pytest.approx(
        [np.tanh(-0.39), 0.5, 0.8]
    )
    assert not features.loc[2].any()


def test_grid_search_over_a_pipeline(reviews):
    pipeline = make_pipeline(LexiconFeatures("en"), LogisticRegression())
    search = GridSearchCV(pipeline, {"lexiconfeatures__learn": [False, True]}, cv=2, error_score="raise")
    search.fit(reviews["text"], reviews["liked"])
    assert search.cv_results_["mean_test_score"].min() > 0.8  # 0.6 of the reviews are positive


def test_it_learns_from_the_texts_of_fit_alone():
    texts = [f"{n}. {text}" for n in range(6) for text in ("Rude staff.", "Delicious food.")]
    fitted = LexiconFeatures("en", learn=True).fit(texts, [0, 1] * 6)
    fitted.transform(["Dirty room."] * 9)
    assert set(fitted.lexicon_.phrases["phrase"]) == {"rude staff", "delicious food"}


def test_one_column_of_a_frame_or_an_array_will_do(small):
    frame = pd.DataFrame({"note": ["cold food", "tasty"], "price": [1, 2]})
    expected = LexiconFeatures("en", small).fit_transform(["cold food", "tasty"])
    for data, columns in ((frame, "note"), (frame, ["note"]), (frame.to_numpy(), [0])):
        features = make_column_transformer((LexiconFeatures("en", small), columns)).fit_transform(data)
        assert (features == expected).all()


def test_misuse_is_named(small):
    with pytest.raises(NotFittedError):
        LexiconFeatures("en").transform(["good"])
    with pytest.raises(InputError, match="lang says tr"):
        LexiconFeatures("tr", small).fit([])
    with pytest.raises(InputError, match="either"):
        LexiconFeatures("en", small, learn=True).fit([])
