import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.reviews import stochastic, training, view
from lexibuild.reviews.model import load_review_model
from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.training import train_review_model

NEW = pl.Series(["HARİKA ve süper!", "vasat, idare eder", "berbat, cop"])


def trained(reviews, preset="default", **settings):
    options = PRESETS[preset].with_settings(settings)
    return train_review_model(reviews["text"], reviews["label"].to_numpy(), "Turkish", options)


@pytest.fixture(scope="module")
def saved(make_reviews, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    trained(make_reviews({1: 30, -1: 30})).save(path)
    return path


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("default", {}),
        ("default", {"svm": "nu-svc", "kernel": "rbf"}),
        ("config1", {"idf": "max", "dictionary": "corpus"}),
        ("config4", {"top": "50", "c": "1"}),
    ],
)
def test_a_saved_model_predicts_three_classes_as_before(make_reviews, tmp_path, preset, settings):
    model = trained(make_reviews({1: 30, 0: 30, -1: 30}), preset, **settings)
    model.save(tmp_path / "model.npz")
    loaded = load_review_model(tmp_path / "model.npz")
    assert loaded.lang == "tr"
    assert loaded.predict(NEW).to_list() == [1, 0, -1]
    assert loaded.classify(NEW).equals(model.classify(NEW))


def test_the_same_rows_give_the_same_bytes(make_reviews, saved, tmp_path):
    trained(make_reviews({1: 30, -1: 30}).reverse()).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_large_corpus_is_fitted_by_blocks_to_much_the_same_model(make_reviews, monkeypatch):
    reviews, unseen = (make_reviews({1: 40, 0: 40, -1: 40}, noise=0.2, seed=seed) for seed in (0, 1))
    whole = trained(reviews).classify(unseen["text"])
    monkeypatch.setattr(view, "_BLOCK", 2000)
    assert trained(reviews).classify(unseen["text"]).equals(whole)
    monkeypatch.setattr(stochastic, "_LARGE", 0)
    monkeypatch.delattr(training, "fit_machines")
    large = trained(reviews).classify(unseen["text"])
    assert large["confidence"].to_list() == pytest.approx(whole["confidence"].to_list(), abs=0.05)
    assert (large["label"] == whole["label"]).mean() > 0.97


@pytest.mark.parametrize("texts", [[], [None], ["", "日本"]])
def test_every_text_gets_a_label(saved, texts):
    labels = load_review_model(saved).predict(pl.Series(texts, dtype=pl.String))
    assert labels.dtype == pl.Int8
    assert labels.count() == len(texts)


def test_predicting_does_not_import_scikit_learn(saved):
    code = (
        "import sys, polars; from lexibuild.reviews.model import load_review_model as load;"
        "print(load(sys.argv[1]).predict(polars.Series(['berbat']))[0], 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, saved], text=True).strip() == "-1 False"


def test_other_files_are_refused(saved, tmp_path):
    np.savez(tmp_path / "other.npz", weights=[1.0])
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:-100])
    (tmp_path / "empty").touch()
    for name in ("other.npz", "cut", "empty"):
        with pytest.raises(InputError, match="not a review model"):
            load_review_model(tmp_path / name)
    with pytest.raises(InputError, match="is for tr, not en"):
        load_review_model(saved, "en")
