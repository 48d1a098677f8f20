from xml.etree import ElementTree

import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.reviews.curves import draw_curves
from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.sweep import grid_values, sweep
from lexibuild.reviews.validation import cross_validate

QUICK = PRESETS["config1"].with_settings({"c": "1"})


def test_ranges_include_their_end_and_do_not_drift():
    assert grid_values("top", "0.1:0.3:0.1, 10:30:10,10") == ["0.1", "0.2", "0.3", "10", "20", "30"]


@pytest.mark.parametrize("text", ["1:5:0", "5:1:1", "a:b:c", "1:inf:1", "nan:1:1", "1:1e9:1"])
def test_bad_ranges_are_refused(text):
    with pytest.raises(InputError):
        grid_values("top", text)


def test_rows_are_ranked_cross_validations_and_a_failure_is_kept(make_reviews):
    reviews = make_reviews({1: 40, -1: 20}, noise=0.2)
    options = QUICK.with_settings({"svm": "nu-svc"})
    table = sweep(reviews, options, {"nu": ["0.9", "0.3", "0.5"]}, jobs=1)
    direct = [
        cross_validate(reviews, options.with_settings({"nu": nu})).summary()["accuracy"]
        for nu in table["nu"][:2]
    ]
    assert table["accuracy"].to_list() == [*sorted(direct, reverse=True), None]
    assert table["rank"].to_list() == [1, 2, 3]
    assert "nu must be" in table["fault"][2]


def test_curves_put_higher_figures_higher_and_keep_names_as_text():
    results = pl.DataFrame(
        {
            "top": ["10", "2"],
            "dictionary": "<a&b>",
            "accuracy": [0.9, 0.8],
            "empty_train": 0.0,
            "empty_test": 0.0,
        }
    )
    svg = ElementTree.fromstring(draw_curves(results, {"top": ["2", "10"], "dictionary": ["<a&b>"]}))
    left, right = (tuple(map(float, p.split(","))) for p in svg.find(".//{*}polyline").get("points").split())
    assert left[0] < right[0] and left[1] > right[1]
    assert len(svg.findall(".//{*}polyline")) == 4
    assert "dictionary=<a&b>" in svg.itertext()
