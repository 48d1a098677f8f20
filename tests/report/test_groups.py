from math import comb

import polars as pl
import pytest

from lexibuild.corpus.chunked import hold
from lexibuild.errors import InputError
from lexibuild.lexicon.lexicon import stack
from lexibuild.report.groups import compare_groups, group_sizes
from lexibuild.workers import Threads

ENTRIES = pl.DataFrame(
    [
        ("cold food", "negative", -0.7, "food"),
        ("stale food", "negative", -0.7, "food"),
        ("clean room", "positive", 0.7, "room"),
    ],
    ["phrase", "polarity", "score", "subject"],
    orient="row",
)


def compare(*blocks, rows_a_chunk=7):
    """Each block is (group, reviews, text). Texts are padded to one length, unless they are longer."""
    rows = [(text.ljust(40), group) for group, count, text in blocks for _ in range(count)]
    table, workers = pl.DataFrame(rows, ["text", "group"], orient="row").with_columns(label=0), Threads(2)
    reviews = hold(workers, list(map(workers.share, table.iter_slices(rows_a_chunk))))
    return compare_groups(reviews, group_sizes(reviews), ENTRIES, stack("en", ENTRIES, shipped_lexicon=False))


def test_a_planted_difference_is_found_with_its_figures():
    found = compare(
        ("a", 12, "Hi. We had cold food, cold food! Bye"),
        ("b", 1, "cold food"),
        ("a", 8, "clean room"),
        ("b", 8, "clean room"),
        ("b", 11, "no comment"),
        (None, 50, "cold food"),
    )
    assert found.select("group", "level", "certainty").rows() == [
        ("a", "subject", "clear"),
        ("a", "phrase", "clear"),
    ]
    row = found.row(1, named=True)
    assert (row["reviews"], row["group_reviews"], row["other_reviews"], row["all_other_reviews"]) == (
        12,
        20,
        1,
        20,
    )
    assert row["lift"] == pytest.approx(12)
    # One complaint was compared in two groups.
    assert row["q_value"] == pytest.approx(2 * (comb(13, 12) + 1) / 2**13)
    assert (row["sentence"], row["start"], row["end"]) == ("We had cold food, cold food!", 7, 16)


def test_phrases_too_rare_alone_add_up_to_a_subject():
    found = compare(("a", 2, "cold food"), ("a", 2, "stale food"), ("b", 60, "no comment"))
    assert found.select("level", "subject", "reviews").rows() == [("subject", "food", 4)]


@pytest.mark.parametrize("rows_a_chunk", [1, 2, 100])
def test_a_subject_shows_the_first_use_of_its_commonest_phrase_however_chunked(rows_a_chunk):
    texts = ["cold food", "One stale food, cold food", "Two stale food", "Three stale food"]
    found = compare(*(("a", 1, text) for text in texts), ("b", 60, "no comment"), rows_a_chunk=rows_a_chunk)
    assert found.select("level", "phrase", "reviews", "sentence").rows() == [
        ("subject", "stale food", 4, "One stale food, cold food"),
        ("phrase", "stale food", 3, "One stale food, cold food"),
    ]


def test_what_may_be_chance_is_only_a_hint():
    found = compare(("a", 5, "cold food"), ("b", 5, "no comment"))  # p is 1/32, and q twice that
    assert found["certainty"].to_list() == ["hint", "hint"]


def test_negated_praise_is_no_praise():
    assert compare(("a", 20, "not a clean room"), ("b", 20, "no comment")).is_empty()


def test_a_group_does_not_stand_out_for_writing_at_length():
    long = "We stayed a week. " * 20
    blocks = [("a", 20, long + "clean room"), ("b", 2, "clean room"), ("b", 18, "no comment")]
    assert compare(*blocks).is_empty()


def test_one_group_is_refused():
    with pytest.raises(InputError, match="needs two groups"):
        compare(("a", 5, "cold food"), ("", 5, "cold food"))
