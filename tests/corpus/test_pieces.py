"""A large file is read in pieces, and their size changes nothing."""

import gzip
import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild.corpus import reading, rows
from lexibuild.errors import InputError
from lexibuild.tables import sources, totals
from lexibuild.tables.delimited import read_cells


def outcome(path, size):
    """The corpus and the rows, or the message."""
    with (
        patch.multiple(sources, _FIRST_BYTES=max(size, 60), _BLOCK_BYTES=size),
        patch.object(totals, "_HELD_BACK", max(size, 6)),
        patch.object(reading, "BATCH_BYTES", size),
        patch.object(rows, "BATCH_BYTES", size),
    ):
        try:
            corpus, (table, texts) = reading.read_corpus([path], "tr"), rows.read_rows(path, "tr")
        except InputError as error:
            return str(error)
    return corpus.reviews.rows(), corpus.summary, table.to_dicts(), table.columns, texts.to_list()


def assert_size_is_moot(folder, name, data, size):
    path = folder.getbasetemp() / name
    path.write_bytes(data)
    assert outcome(path, size) == outcome(path, 10**6)


SIZES = st.integers(1, 40)
WORDS = st.lists(st.sampled_from(["iyi", "şık oda", " ", '"', '"', '""', "\n", "|", "'="]), max_size=5).map(
    "".join
)
CELLS = WORDS.map(lambda text: '"{}"'.format(text.replace('"', '""'))) | WORDS.map(
    lambda text: text.replace("|", "").replace("\n", "")
)
RATINGS = st.sampled_from(["1", "5", "9", "", "5|", "pos"])


@settings(max_examples=150)
@given(
    st.lists(st.tuples(CELLS, RATINGS).map("|".join) | st.just(""), min_size=8, max_size=25),
    st.sampled_from(["", "Rapor\n\n"]),
    st.sampled_from("\t;"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1254"]),
    SIZES,
)
def test_tables(tmp_path_factory, lines, title, separator, end, encoding, size):
    text = "\n".join([f"{title}text|rating", *lines, "Toplam|4.2"]).replace("|", separator).replace("\n", end)
    assert_size_is_moot(tmp_path_factory, "a.csv", text.encode(encoding), size)


@given(st.lists(WORDS, min_size=10), SIZES)
def test_gzipped_lines(tmp_path_factory, lines, size):
    assert_size_is_moot(tmp_path_factory, "a.txt.gz", gzip.compress("\n".join(lines).encode()), size)


@given(
    st.lists(st.dictionaries(st.sampled_from(["text", "stars", "id"]), st.sampled_from(["a b", 5, None]))),
    st.sampled_from([None, 1]),
    st.sampled_from(["", '{"text": }']),
    SIZES,
)
def test_json_lines(tmp_path_factory, records, indent, last, size):
    text = "".join(json.dumps(record, indent=indent) + "\n" for record in records) + last
    assert_size_is_moot(tmp_path_factory, "a.jsonl", text.encode(), size)


def test_the_whole_file_settles_the_scale(tmp_path):
    (tmp_path / "a.csv").write_text("text,rating\n" + "a,5\n" * 50 + "b,10\n" * 5)
    assert outcome(tmp_path / "a.csv", 8)[0] == [("a", 0, None), ("b", 1, None)]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (b"a,meh", "data row 51: 'meh'"),
        (b"a,5,b", "line 104: 3 cells"),
        ("şşş".encode() + b"\xfd", "line 104: not UTF-8"),
    ],
)
def test_a_message_counts_from_the_top_of_the_file(tmp_path, last, message):
    (tmp_path / "a.csv").write_bytes(b"Title\n\ntext,rating\n" + b'"a\nb",5\n' * 50 + last)
    assert message in outcome(tmp_path / "a.csv", 8)


@pytest.mark.parametrize("size", range(1, 30, 4))
def test_a_cell_left_open_is_found_across_pieces(tmp_path, size):
    (tmp_path / "a.csv").write_text("rating,text\n" + "5,iyi\n" * 20 + '4,"cut\n\n\noff\n' + "5,iyi\n" * 20)
    assert "line 22: a quote opens a cell" in outcome(tmp_path / "a.csv", size)


def test_the_encoding_may_show_only_near_the_end(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"oda\n" * 50 + "şık oda".encode("cp1254"))
    assert outcome(tmp_path / "a.txt", 8)[0] == [("oda", None, None), ("şık oda", None, None)]


def test_quoted_line_breaks_do_not_keep_a_file_in_one_piece(tmp_path):
    (tmp_path / "a.csv").write_text("text,rating\n" + '"iyi\n",5\n' * 100)
    with patch.multiple(sources, _FIRST_BYTES=60, _BLOCK_BYTES=60):
        sizes = [len(piece) for piece in read_cells(sources.open_source(tmp_path / "a.csv"))[1]]
    assert sum(sizes) == 101 and max(sizes) < 15
