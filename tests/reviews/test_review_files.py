import pytest

from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError
from lexibuild.resources import shipped
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.prediction import predict_file
from lexibuild.reviews.reading import read_reviews
from lexibuild.reviews.training import train_review_model

ENGLISH = shipped("corpora", "en-sample.tsv")


def test_a_rating_without_a_text_is_no_review(tmp_path):
    path = tmp_path / "rated.csv"
    path.write_text("text,rating\ngood film,5\n,5\n<br>,1\nbad film,1\n", "utf-8")
    reviews = read_reviews(path, "en", CorpusOptions())
    assert reviews.select("text", "label").rows() == [("good film", 1), ("bad film", -1)]


def test_reviews_in_another_language_are_refused(make_reviews):
    with pytest.raises(InputError, match="--lang en"):
        read_reviews(ENGLISH, "Turkish", CorpusOptions())
    reviews = make_reviews({1: 5, -1: 5})
    model = train_review_model(reviews["text"], reviews["label"].to_numpy(), "tr", ReviewOptions())
    with pytest.raises(InputError, match="does not look like 'tr'"):
        predict_file(ENGLISH, model, CorpusOptions())
