import polars as pl
import pytest

from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.spelling import Speller, corpus_dictionary, read_dictionary

WORDS = {"guzel": 9, "gazel": 2, "ozel": 50, "film": 5, "filmler": 3}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "gzel ozel filmler 10 qqqqqq"),
        ({"suggestions": "3"}, "gzel ozel guzel gazel filmler 10 qqqqqq"),
        ({"discard-unknown": "true"}, "ozel filmler 10"),
        ({"discard-unknown": "true", "suggestions": "0"}, "filmler 10"),
        ({"edit-distance": "0"}, "gzel filmler 10 qqqqqq"),
        ({"suffixes": "false", "edit-distance": "3"}, "gzel ozel filmler film 10 qqqqqq"),
    ],
)
def test_settings(settings, expected):
    speller = Speller(WORDS, PRESETS["config1"].with_settings(settings))
    assert speller.correct(pl.Series(["gzel filmler 10 qqqqqq", ""]), WORDS).to_list() == [expected, ""]


def test_words_outside_the_folds_dictionary_are_not_suggested():
    speller = Speller(WORDS, PRESETS["config1"])
    assert speller.correct(pl.Series(["gzel"]), WORDS).item() == "gzel ozel"
    assert speller.correct(pl.Series(["gzel"]), {"gazel": 1}).item() == "gzel gazel"


def test_a_corpus_word_needs_three_reviews():
    assert corpus_dictionary(pl.Series(["iyi iyi iyi film", "film", "iyi film"])) == {"film": 3}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1254"])
def test_hunspell_and_frequency_lists_are_read(tmp_path, encoding):
    path = tmp_path / "tr.dic"
    path.write_text("3\nGüzel/12,4\nguzel 7\n\nışık\t2\n", encoding=encoding)
    assert read_dictionary(path, PRESETS["config1"], "tr") == {"guzel": 8, "isik": 2}
