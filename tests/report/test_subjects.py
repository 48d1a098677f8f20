import polars as pl
import pytest

from lexibuild.report import figures
from lexibuild.report.subjects import Topic, describe_entries, top_topics


def described(rows, lang):
    """Each row is a complaint's (phrase, tags, sentences, negative sentences)."""
    classified = pl.DataFrame(
        rows, ["phrase", "tags", "document_frequency", "negative_sentences"], orient="row"
    )
    classified = classified.with_columns(positive_sentences=0, positive_words=0, negative_words=1)
    lexicon = classified.select(
        "phrase", polarity=pl.lit("negative"), score=-0.5, confidence=1.0, frequency="document_frequency"
    )
    return describe_entries(lexicon, classified, pl.DataFrame({"word": ["rezalet", "waste"]}), lang)


@pytest.mark.parametrize(
    ("lang", "phrase", "tags", "subject"),
    [
        ("tr", "oda çok küçük", "NOUN ADV ADJ", "oda"),
        ("tr", "rezalet bir kahvaltı", "NOUN DET NOUN", "kahvaltı"),  # the first noun judges
        ("tr", "kötü bir şeydi", "ADJ DET NOUN", None),
        ("tr", "yardım etmediler", "NOUN VERB", None),
        ("tr", "çok gürültü", "ADV NOUN", None),
        ("en", "didn't like the soup", "AUX PART VERB DET NOUN", "soup"),
        ("en", "waste of time", "NOUN ADP NOUN", None),
        ("es", "comida fría", "NOUN ADJ", "comida"),
        ("es", "comida fría", None, None),
    ],
)
def test_the_subject_of_a_phrase(lang, phrase, tags, subject):
    rows = [(phrase, tags, 2, 2), ("xx yy", "X X", 2, 2)]
    assert described(rows, lang)["subject"][0] == subject


def test_topics_merge_forms_count_nothing_twice_and_rank_by_evidence():
    rows = [
        ("small pool", "ADJ NOUN", 20, 0),  # evidence: 20 / 5
        ("dirty rooms", "ADJ NOUN", 4, 4),
        ("very dirty rooms", "ADV ADJ NOUN", 3, 3),
        ("room was cold", "NOUN AUX ADJ", 2, 2),
        ("very dirty", "ADV ADJ", 90, 90),
    ]
    assert top_topics(described(rows, "en"), "negative") == [
        Topic("room", 6, (("dirty rooms", 4), ("room was cold", 2))),
        Topic("pool", 20, (("small pool", 20),)),
        Topic(None, 90, (("very dirty", 90),)),
    ]


def test_the_figures_count_what_they_say():
    classified = pl.DataFrame(
        {
            "label": ["malformed", "neutral", "positive", "positive", "negative"],
            "tags": ["NOUN NOUN", "ADV VERB", "ADV ADJ", "ADJ NOUN", "ADJ PROPN"],
            "pattern": ["a", "a", "b", "b", "b"],
        }
    )
    entries = pl.DataFrame(
        [("x y", "positive", "b", 1, 0), ("y z", "positive", "b", 5, 1)],
        ["phrase", "polarity", "pattern", "positive_words", "negative_words"],
        orient="row",
    )
    assert [bar.count for bar in figures.funnel(classified, entries)] == [5, 4, 3, 2]
    assert [bar.share for bar in figures.parts_of_speech(classified)] == [0.6, 0.4, 0.4, 0.2]
    assert figures.polar_words(entries, "positive") == [(1, 0, 0.5), (3, 1, 0.5)]
    assert figures.pattern_counts(classified, entries) == [("b", 3, 2, 0, "x y"), ("a", 2, 0, 0, "")]
