import datetime

import pandas as pd
import polars as pl
import pytest

from lexibuild import InputError, Lexicon
from lexibuild.extraction.tables import read_phrases


def test_half_an_emoji_bytes_and_missing_values_are_scored():
    lexicon = Lexicon.shipped("en")
    scores = lexicon.score(["good \ud83d", b"good", pd.NA])
    assert scores["polarity"].to_list() == ["positive", "positive", "neutral"]
    assert lexicon.matches(["\ud83d good"])["start"].to_list() == [2]
    frame = pl.DataFrame({"text": ["good"], "photo": [b"\xff"], "stay": [datetime.timedelta(1)]})
    assert lexicon.score(frame)["polarity"].to_list() == ["positive"]
    with pytest.raises(InputError, match="one name"):
        lexicon.score(pd.DataFrame([["good", "bad"]], columns=["text", "text"]))


def test_a_match_is_shown_on_one_line():
    assert Lexicon.shipped("en").score(["not<br>bad"])["matches"][0].startswith("not bad (+")


def test_features_are_found_under_a_retyped_header(tmp_path):
    (tmp_path / "a.tsv").write_text("Phrase\tLog Probability\tP_POSITIVE\nso good\t-5\t0.5\n", "utf-8")
    table, _ = read_phrases(tmp_path / "a.tsv", "en")
    assert table.select("log_probability", "p_positive").rows() == [(-5, 0.5)]
