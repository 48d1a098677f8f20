"""A language with no annotations, without embeddings. The Spanish here is model-written."""

import polars as pl
import pytest

from lexibuild.cascade import choice
from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.features import phrase_features
from lexibuild.cascade.generic import untagged_features
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset

NOUNS = ["comida", "sopa", "carne", "paella", "terraza", "ensalada"]
DAYS = ["lunes", "martes", "jueves", "viernes", "domingo"]


@pytest.fixture
def reviews(tmp_path):
    rows = [
        f"Fuimos el {day}. Una {noun} {verdict}.\t{rating}"
        for day in DAYS
        for noun in NOUNS
        for verdict, rating in (("realmente deliciosa", 5), ("bastante asquerosa", 1))
    ]
    (tmp_path / "reviews.tsv").write_text("\n".join(["text\trating", *rows]), "utf-8")
    return tmp_path / "reviews.tsv"


def test_ratings_alone_give_the_sign(cli, reviews, tmp_path):
    done = cli(
        "build", reviews, "--lang", "es", "--tagger", "none", "--embeddings", "none", "-o", tmp_path / "out"
    )
    assert "using the generic one, without embeddings" in done.stderr
    score = dict(
        pl.read_csv(tmp_path / "out/classified.tsv", separator="\t").select("phrase", "score").rows()
    )
    assert score["realmente deliciosa"] > 0.2 > abs(score["fuimos el"])
    assert score["bastante asquerosa"] < -0.2


def test_with_no_signal_it_says_so_and_writes_nothing(cli, reviews, tmp_path):
    settings = ("--tagger", "none", "--embeddings", "none", "--label-column", "none")
    done = cli("build", reviews, "--lang", "es", *settings, "-o", tmp_path / "out", status=1)
    assert "Nothing here tells praise from complaint" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_word_list_alone_gives_the_sign(tmp_path):
    (tmp_path / "words.tsv").write_text("word\tscore\ndelicioso\t0.9\nasqueroso\t-0.9\n")
    options = ClassifyOptions(word_lists=(tmp_path / "words.tsv",), embeddings="none")
    phrases = pl.DataFrame({"phrase": ["sopa deliciosa", "sopas asquerosas", "mesa redonda"]})
    classified = classify(phrases, *choose_cascade("es", options))
    assert classified["label"].to_list() == ["positive", "negative", "neutral"]


def test_it_knows_no_english_or_turkish_word():
    cascade, priors = choose_cascade("sw", ClassifyOptions(embeddings="none"))
    phrases = pl.DataFrame({"phrase": ["very good", "çok kötü", "chumba kizuri"]})
    english, turkish, swahili = cascade.logits(phrase_features(phrases, priors)).tolist()
    assert english == turkish == swahili


def test_only_untagged_rows_have_untagged_features():
    table = pl.DataFrame({"tags": ["X X X", "X NOUN", None], "association": [0.5, 0.5, 0.5]})
    features = untagged_features(table)
    assert features.select("untagged", "untagged_association").rows() == [(1, 0.5), (0, 0), (0, 0)]
    assert features["untagged_frequency"].to_list() == [0, 0, 0]


def test_a_mistake_in_a_pattern_file_is_reported_with_its_line(cli, reviews, tmp_path):
    (tmp_path / "es.txt").write_text("# mine\nnoun adj\nnoun adjetivo\n")
    done = cli(
        "extract", reviews, "--lang", "es", "--tagger", "none", "--patterns", tmp_path / "es.txt", status=1
    )
    assert "es.txt, line 3: unknown class 'adjetivo'" in done.stderr


def test_without_the_extra_a_new_language_goes_without_embeddings(monkeypatch):
    monkeypatch.setattr(choice, "is_installed", lambda: False)
    assert choice.choose_embeddings("es", ClassifyOptions()) is None


def test_embeddings_that_cannot_be_had_are_refused(monkeypatch, tmp_path):
    monkeypatch.setattr("lexibuild.cascade.embeddings.is_installed", lambda: False)
    for options, message in (
        (ClassifyOptions(embeddings=str(tmp_path)), r'pip install "\.\[multilingual\]"'),
        (ClassifyOptions(embeddings="multilingal"), "no folder multilingal"),
        (ClassifyOptions(Preset.PAPER, embeddings="multilingual"), "paper's method has no embeddings"),
    ):
        with pytest.raises(InputError, match=message):
            choose_cascade("tr", options)
