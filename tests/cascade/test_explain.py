from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from lexibuild.cascade.classify import classify
from lexibuild.cascade.explain import explain
from lexibuild.cascade.features import load_priors
from lexibuild.cascade.model import Cascade, load_cascade
from lexibuild.corpus.reading import read_corpus
from lexibuild.errors import InputError
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.resources import shipped
from lexibuild.text.hashing import HashTable


@pytest.fixture(scope="module")
def candidates():
    reviews = read_corpus([shipped("corpora", "en-sample.tsv")], "en").reviews
    return extract(reviews, "en", ExtractOptions()).candidates


@pytest.mark.parametrize("ternary", [False, True])
def test_the_weights_add_up_to_what_classify_says(candidates, ternary):
    cascade, priors = replace(load_cascade("en"), ternary=ternary), load_priors("en")
    for row in classify(candidates, cascade, priors).gather_every(len(candidates) // 4).to_dicts():
        found = explain(row["phrase"].upper(), cascade, priors, candidates)
        assert (found["label"], found["evidence"]) == (row["label"], "ratings")
        for stage, about in found["stages"].items():
            total = about["start"] + sum(reason["weight"] for reason in about["reasons"])
            assert expit(total) == pytest.approx(row[f"p_{stage}"], abs=2e-4)


def test_the_feature_that_decided_comes_first():
    coefficients = np.array([[(1, 0, 0), (-3, 0, 0), (0.5, 0, 0)]] * 3, np.float32)
    no_terms = HashTable(np.empty(0, np.uint64), np.empty((0, 3), np.float32))
    cascade = Cascade("en", ("three_words", "negation"), coefficients, no_terms)
    found = explain("not the floor", cascade, load_priors("en"), pl.DataFrame({"phrase": ["other words"]}))
    reasons = found["stages"]["wellformed"]["reasons"]
    assert [(reason["feature"], reason["weight"]) for reason in reasons] == [
        ("negation", -3),
        ("three_words", 1),
    ]
    assert (found["label"], found["in_table"]) == ("malformed", False)


def test_a_phrase_needs_words():
    with pytest.raises(InputError, match="no words"):
        explain(" ?", load_cascade("en"), load_priors("en"))


def test_the_command_needs_no_table(cli):
    lines = cli("classify", "--explain", "terrible service", "--lang", "en").stdout.splitlines()
    assert lines[0] == "terrible service: negative, from the text alone."
    assert any(line.startswith("positive? no") for line in lines)
