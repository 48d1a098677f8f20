from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.reviews import terms
from lexibuild.reviews.options import PRESETS, Preprocessing
from lexibuild.reviews.preprocessing import preprocess
from lexibuild.reviews.terms import count_terms


@pytest.mark.parametrize(
    ("raw", "paper", "default"),
    [
        ("ALIŞVERİŞ çok iyi.Aldım", "alisveris cok iyi aldim", "alisveris cok iyi . aldim"),
        ("Ali'nin o 5 kutusu", "ali nin kutusu", "alinin o 5 kutusu"),
        ("hızlı(ama) %20 mi? ❤️süper", "hizliama %20 mi? super", "hizli ( ama ) % 20 mi ? ❤ super"),
        ("Очень\nплохо", "", "очень плохо"),
        (None, "", ""),
    ],
)
def test_preprocessing(raw, paper, default):
    texts = pl.Series([raw], dtype=pl.String)
    assert preprocess(texts, Preprocessing.PAPER).item() == paper
    assert preprocess(texts, Preprocessing.DEFAULT).item() == default


def test_the_papers_preprocessing_gives_its_published_files(shared):
    pairs = pl.read_csv(shared / "data/folds/preprocessing-pairs.tsv", separator="\t")
    assert (preprocess(pairs["raw"], Preprocessing.PAPER) == pairs["processed"]).sum() >= 890


def columns(family):
    """Terms are anonymous, so compare the counts as a bag of columns."""
    return Counter(map(tuple, family.counts.toarray().T.tolist()))


def slow_columns(documents):
    return Counter(tuple(d.count(term) for d in documents) for term in {t for d in documents for t in d})


def grams(units, lengths):
    return [tuple(units[i : i + n]) for n in lengths for i in range(len(units) - n + 1)]


@given(st.lists(st.lists(st.text("abж", min_size=1, max_size=3), max_size=6), min_size=1, max_size=6))
def test_default_counts_equal_those_of_a_plain_loop(documents):
    words, characters = count_terms(pl.Series([" ".join(d) for d in documents]), PRESETS["default"])
    assert columns(words) == slow_columns([d and d + grams(["^", *d, "$"], [2]) for d in documents])
    assert columns(characters) == slow_columns([grams(f" {' '.join(d)} ", range(3, 7)) for d in documents])


@pytest.mark.parametrize(
    ("lang", "texts"),
    [
        ("tr", ["filmi begendim", "", "filmleri begendik", "filmi begenmedim"]),
        ("en", ["films worked", "", "film works", "films failed"]),
    ],
)
def test_stems_level_inflection_but_not_negation(lang, texts):
    *_, stems = count_terms(pl.Series(texts), PRESETS["default"], lang)
    liked, disliked = (["film", verb, *grams(["^", "film", verb, "$"], [2])] for verb in ("yes", "no"))
    assert columns(stems) == slow_columns([liked, [], liked, disliked])


@pytest.mark.parametrize(("kind", "expected"), [("words", 2), ("characters", 7), ("combined", 9)])
def test_the_papers_character_ngrams_ignore_spaces(kind, expected):
    # school, ch; sc ch ho oo ol lc ch
    options = PRESETS["config1"].with_settings({"terms": kind, "char-ngram": "2"})
    [family] = count_terms(pl.Series(["school ch"]), options)
    assert family.counts.sum() == expected
    assert len(family.hashes) == expected - (kind != "words")


def test_batches_do_not_change_the_counts(monkeypatch, make_reviews):
    texts = make_reviews({1: 20, -1: 20})["text"]
    whole = count_terms(texts, PRESETS["default"])
    monkeypatch.setattr(terms, "_BATCH_BYTES", 200)
    assert len(terms.batches(texts)) > 5
    for a, b in zip(whole, count_terms(texts, PRESETS["default"]), strict=True):
        assert a.hashes.tolist() == b.hashes.tolist()
        assert (a.counts != b.counts).nnz == 0


@pytest.mark.parametrize("times", [255, 256, 70_000])
def test_a_count_does_not_overflow(times):
    [family] = count_terms(pl.Series(["ok", "ok " * times]), PRESETS["config1"])
    assert family.counts.data.tolist() == [1, times]


def test_very_many_short_texts_keep_their_own_rows():
    [family] = count_terms(pl.Series([""] * 70_000 + ["ok"]), PRESETS["config1"])
    assert family.counts.nonzero()[0].tolist() == [70_000]
