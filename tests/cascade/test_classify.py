import io

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import load_priors
from lexibuild.cascade.logistic import fit_logistic
from lexibuild.cascade.model import load_cascade
from lexibuild.resources import shipped


def classified(phrases, lang):
    return classify(pl.DataFrame({"phrase": phrases}), load_cascade(lang), load_priors(lang))


def test_the_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    features = random.normal(size=(200, 4))
    targets = (features @ [1, -2, 0, 0.5] + random.normal(size=200) > 0).astype(float)
    ours = fit_logistic(features, targets, np.ones(200), np.full(4, 2.0), np.zeros(200))
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(features, targets).coef_[0]
    assert ours == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize(
    ("lang", "labels"),
    [
        (
            "tr",
            {
                "yemekler çok lezzetliydi": "positive",
                "hiç memnun kalmadık": "negative",
                "salı günü": "neutral",
                "ve çok güzel bir": "malformed",
            },
        ),
        (
            "en",
            {
                "really tasty soup": "positive",
                "wasn't worth it": "negative",
                "parking lot": "neutral",
                "staff gave": "malformed",
            },
        ),
    ],
)
def test_bare_phrases_are_sorted_by_their_text(lang, labels):
    assert classified(list(labels), lang)["label"].to_list() == list(labels.values())


def test_a_rows_answer_does_not_depend_on_the_others():
    phrases = ["not very good", None, "!!!", "great value", "", "not very good"]
    together = classified(phrases, "en")
    assert together["label"][[1, 2, 4]].to_list() == ["malformed"] * 3
    for row, phrase in enumerate(phrases):
        assert classified(pl.Series([phrase], dtype=pl.String), "en").row(0) == together.row(row)


def test_polar_words_are_counted_as_in_the_paper():
    table = classified(["great awful place", "not great", "the table"], "en")
    assert table.select("positive_words", "negative_words", "composition").rows() == [
        (1, 1, "PosNeg"),
        (1, 0, "PosObj"),
        (0, 0, "Obj"),
    ]


def test_a_table_keeps_its_rows_and_columns(cli):
    done = cli("classify", "-", "--lang", "en", stdin="note\tphrase\nb\tso bad\na\tso good\nb\tso bad\n")
    table = pl.read_csv(io.StringIO(done.stdout), separator="\t")
    assert table.select("note", "label").rows() == [("b", "negative"), ("a", "positive"), ("b", "negative")]


@pytest.mark.parametrize(("lang", "preset"), [("tr", "default"), ("en", "default"), ("tr", "paper")])
def test_build_equals_its_three_commands(cli, tmp_path, lang, preset):
    corpus, options = (
        shipped("corpora", f"{lang}-sample.tsv"),
        ("--lang", lang, "--preset", preset, "--min-count", 1),
    )
    cli("build", corpus, *options, "-o", tmp_path / "out")
    cli("extract", corpus, *options, "-o", tmp_path / "candidates.tsv")
    cli("classify", tmp_path / "candidates.tsv", "--preset", preset, "-o", tmp_path / "classified.tsv")
    cli("export", tmp_path / "classified.tsv", "-o", tmp_path / "lexicon.tsv")
    for name in ("candidates.tsv", "classified.tsv", "lexicon.tsv"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    assert len((tmp_path / "lexicon.tsv").read_bytes().splitlines()) > 10
