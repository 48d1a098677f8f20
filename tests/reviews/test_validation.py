import numpy as np
import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.reviews.documents import Documents
from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.svm import COSTS
from lexibuild.reviews.training import fit, inner_accuracies
from lexibuild.reviews.validation import cross_validate
from lexibuild.reviews.yardstick import predict_out_of_fold

QUICK = PRESETS["config1"].with_settings({"c": "1"})


def documents_of(reviews, options):
    return Documents(reviews["text"], reviews["label"].to_numpy(), options, "tr")


@pytest.mark.parametrize("preset", ["default", "config2", "config3", "config4", "config5"])
@pytest.mark.parametrize("dictionary", ["none", "corpus"])
def test_rows_outside_the_training_fold_change_nothing(make_reviews, preset, dictionary):
    options = PRESETS[preset].with_settings({"dictionary": dictionary, "c": "1", "top": "30"})
    own, others = make_reviews({1: 20, -1: 20}, noise=0.3), make_reviews({-1: 30, 1: 5}, noise=1)
    rows = np.arange(len(own))
    alone = fit(documents_of(own, options), rows)
    among = fit(documents_of(pl.concat([own, others]), options), rows)
    assert among.scores(rows) == pytest.approx(alone.scores(rows))
    assert among.predict(rows).tolist() == alone.predict(rows).tolist()


def test_inner_folds_learn_their_own_selection_and_weights():
    # The labels are noise, yet terms chosen on all of these rows would predict them well.
    random = np.random.default_rng(0)
    texts = pl.Series([" ".join(f"w{n}" for n in random.integers(1000, size=60)) for _ in range(120)])
    options = PRESETS["config4"].with_settings({"top": "10"})
    accuracies = inner_accuracies(Documents(texts, np.int8([1, -1] * 60), options), np.arange(120))
    assert len(accuracies) == 20
    assert accuracies.max() < 0.65


def test_the_search_picks_the_least_cost_among_the_best(make_reviews):
    # At a small cost everything is given to the larger class.
    documents = documents_of(make_reviews({1: 70, -1: 30}), PRESETS["config1"])
    accuracies = inner_accuracies(documents, np.arange(100))
    [cost] = fit(documents, np.arange(100)).costs
    assert accuracies[0] == 0.7
    assert accuracies[: COSTS.index(cost)].max() < accuracies[COSTS.index(cost)] == accuracies.max()


def test_folds_are_stratified_and_keep_copies_together(make_reviews):
    reviews = make_reviews({1: 30, -1: 10})
    copies = reviews.with_columns(pl.col("text").str.to_uppercase() + "!!")
    documents = documents_of(pl.concat([reviews, copies]), PRESETS["default"])
    tests = [test for _, test in documents.splits(np.arange(80))]
    assert sorted(np.concatenate(tests)) == list(range(80))
    for test in tests:
        assert sorted(documents.labels[test]) == [-1] * 2 + [1] * 6
        assert len(set(test % 40)) == 4


def test_row_order_does_not_matter(make_reviews):
    reviews = make_reviews({1: 30, -1: 30}, noise=0.5)
    assert cross_validate(reviews, QUICK) == cross_validate(reviews.reverse(), QUICK)


def folded():
    texts = ["good", "good", "bad", "bad", "bad", "xx", "good", "good", "good", "bad", "bad", "bad"]
    labels = pl.Series([1, 1, -1, -1, 1, 1, 1, 1, 1, -1, -1, -1], dtype=pl.Int8)
    return pl.DataFrame({"text": texts, "label": labels, "fold": ["a"] * 6 + ["b"] * 6})


def test_figures_worked_by_hand():
    # Fold a drops `xx` and misses one of five: F is 4/5 for each class. Fold b is all right.
    result = cross_validate(folded(), QUICK.with_settings({"idf": "unary"}))
    assert [fold.tested for fold in result.folds] == [5, 6]
    figures = result.summary()
    assert figures["accuracy"] == figures["f_measure"] == pytest.approx(0.9)
    assert figures["accuracy_sd"] == pytest.approx(0.02**0.5)
    assert (figures["empty_train"], figures["empty_test"]) == (0, pytest.approx(1 / 12))


def test_stems_classify_forms_that_training_did_not_see():
    columns = {"text": ["ate", "went", "eat", "go"], "label": [1, -1, 1, -1], "fold": [1, 1, 2, 2]}
    reviews = pl.DataFrame(columns, schema_overrides={"label": pl.Int8})
    assert cross_validate(reviews, PRESETS["default"]).summary()["accuracy"] == 0.5
    english = reviews.with_columns(lang=pl.lit("en"))
    assert cross_validate(english, PRESETS["default"]).summary()["accuracy"] == 1


def test_empty_reviews_are_still_classified_unless_dropped():
    result = cross_validate(folded(), QUICK.with_settings({"drop-empty": "false"}))
    assert [(fold.tested, fold.empty_test) for fold in result.folds] == [(6, 1 / 6), (6, 0)]


def test_calibration_finds_a_rare_class(make_reviews):
    reviews = make_reviews({1: 400, -1: 20})
    train, test = np.arange(0, 420, 2), np.arange(401, 420, 2)
    found = []
    for calibrate in ("false", "true"):
        options = PRESETS["default"].with_settings({"calibrate": calibrate, "c": "0.1"})
        found.append((fit(documents_of(reviews, options), train).predict(test) == -1).mean())
    assert found[0] < 0.2
    assert found[1] > 0.5


def test_a_class_of_one_review_does_not_stop_the_run(make_reviews):
    figures = cross_validate(make_reviews({1: 30, 0: 1, -1: 30}), PRESETS["default"]).summary()
    assert figures["f_neutral"] == 0
    assert figures["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fold": pl.lit("a")}, "fold column has 1 different"),
        ({"fold": pl.col("label")}, "fewer than two classes"),
        ({"text": pl.lit("x")}, "hold no terms"),
    ],
)
def test_unusable_reviews_are_explained(change, message):
    with pytest.raises(InputError, match=message):
        cross_validate(folded().with_columns(**change), QUICK)


def test_the_yardstick_has_stems():
    texts, split = pl.Series(["ate", "went", "eat", "go"]), (np.array([0, 1]), np.array([2, 3]))
    assert predict_out_of_fold(texts, np.int8([1, -1, 1, -1]), "en", [split])[0].tolist() == [1, -1]


def test_the_yardstick_gains_from_telling_extra_features(make_reviews):
    reviews = make_reviews({1: 50, 0: 50, -1: 50}, noise=0.4)
    labels, even, odd = reviews["label"].to_numpy(), np.arange(0, 150, 2), np.arange(1, 150, 2)
    extra = np.column_stack([labels == 1, labels == -1, np.zeros(150)])
    plain, helped = (
        np.mean(
            predict_out_of_fold(reviews["text"], labels, "tr", [(even, odd[::-1])], features)[0]
            == labels[odd[::-1]]
        )
        for features in (None, extra)
    )
    assert 0.45 < plain < 0.85
    assert helped > 0.95
