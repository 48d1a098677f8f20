import json

import polars as pl
import pytest


@pytest.fixture(scope="module")
def rated(make_reviews, tmp_path_factory):
    path = tmp_path_factory.mktemp("reviews") / "rated.csv"
    reviews = make_reviews({1: 30, 0: 20, -1: 30})
    reviews.select("text", rating=pl.col("label") * 2 + 3, fold=pl.int_range(pl.len()) % 3).write_csv(path)
    return path


def test_cv_uses_the_fold_column(cli, rated):
    figures = json.loads(cli("reviews", "cv", rated, "--lang", "tr", "--classes", 2, "--json").stdout)
    assert (figures["reviews"], len(figures["folds"])) == (60, 3)
    assert 0.9 < figures["accuracy"] <= 1
    assert 0.9 < figures["f_measure"] <= 1


def test_train_then_predict_keeps_rows_and_columns(cli, rated, tmp_path):
    new, model = tmp_path / "new.csv", tmp_path / "model.npz"
    new.write_text("id,text\n01,çöp ve berbat\n02,\n03,harika bir şey\n04,vasat\n", encoding="cp1254")
    cli("reviews", "train", rated, "--lang", "tr", "-o", model)
    rows = [line.split("\t") for line in cli("reviews", "predict", new, "--model", model).stdout.splitlines()]
    assert rows[0] == ["id", "text", "predicted", "confidence"]
    assert [(row[0], row[2]) for row in rows[1:]] == [
        ("01", "negative"),
        ("02", ""),
        ("03", "positive"),
        ("04", "neutral"),
    ]


def test_sweep_writes_a_table_and_curves(cli, rated, tmp_path):
    arguments = ["--preset", "config1", "--set", "c=1", "--grid", "top=20:100:40", "--grid", "select=chi2,ig"]
    cli(
        "reviews",
        "sweep",
        rated,
        "--lang",
        "tr",
        *arguments,
        "-o",
        "s.tsv",
        "--curves",
        "c.svg",
        cwd=tmp_path,
    )
    table = pl.read_csv(tmp_path / "s.tsv", separator="\t")
    assert table.columns[:4] == ["rank", "top", "select", "accuracy"]
    assert len(table) == 6
    assert "select=ig" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("tf=cubic", "Use: binary, raw"),
        ("top=nan", "from 0.001 to 100"),
        ("colour=red", "no setting"),
        ("tf", "NAME=VALUE"),
    ],
)
def test_bad_settings_are_usage_errors(cli, rated, setting, message):
    assert message in cli("reviews", "cv", rated, "--lang", "tr", "--set", setting, status=2).stderr


def test_one_class_is_refused(cli, tmp_path):
    (tmp_path / "r.csv").write_text("text,label\ngood film,positive\nfine film,positive\n")
    done = cli("reviews", "train", "r.csv", "--lang", "en", "-o", "m.npz", cwd=tmp_path, status=1)
    assert "r.csv: a classifier needs reviews of two classes" in done.stderr
    assert not (tmp_path / "m.npz").exists()
