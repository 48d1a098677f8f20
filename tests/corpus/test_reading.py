import io
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import corpus_from, read_corpus
from lexibuild.corpus.rows import read_labelled, read_rows
from lexibuild.errors import InputError

CONLLU = "".join("\t".join([n, word, "_", tag, *"______"]) + "\n" for n, word, tag in [
    ("1", "New York", "PROPN"), ("2", "<br>", "X"), ("3", "shines", "VERB"),
])  # fmt: skip


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def reviews(*paths, **options):
    return read_corpus(paths, "tr", CorpusOptions(**options)).reviews.select("text", "label").rows()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "No;GÖRÜŞ;Puan\n1;iyi oda;4,5\n2;kötü oda;1,0\n"),
        ("a.tsv", "Review Text\tSentiment\trating\niyi oda\tpos\t3\nko&#776;tü oda<br>\tneg\t3\n"),
        ("a.csv", "id,body,verdict\n1,iyi oda,Olumlu\n2,kötü oda,Olumsuz\n"),
        ("a.tsv", "iyi oda\tpositive\nkötü oda\tnegative\nkötü oda\tnegative\n"),
        ("a.tsv", "iyi oda\tpositive\nkötü oda\tnegative\n"),
        ("a.txt", "yorum\tetiket\niyi oda\t1\nkötü oda\t0\n"),
        ("a.jsonl", '{"text": "iyi oda", "stars": 5}\n{"text": "kötü oda", "stars": 2}\n'),
    ],
)
def test_obvious_columns_are_found(saved, name, text):
    assert reviews(saved(text, name)) == [("iyi oda", 1), ("kötü oda", -1)]


def test_lines_of_prose_are_not_a_table(saved):
    lines = ['"Harika"', "Yorum, puan, falan bilmem ama oda iyiydi", "iyi, ucuz", "kötü, pahalı"]
    assert reviews(saved("\n".join(lines), "a.txt")) == [(line, None) for line in lines]


def test_two_text_columns_need_a_choice_and_can_be_joined(saved):
    path = saved("title,body\nçok iyi,oda temizdi\n,oda kirliydi\n")
    with pytest.raises(InputError, match=r"columns: title, body.*--text-column"):
        reviews(path)
    assert reviews(path, text_columns=("Title", "body")) == [
        ("oda kirliydi", None),
        ("çok iyi\n\noda temizdi", None),
    ]


def test_labels_can_be_ignored(saved):
    assert reviews(saved("text,label\niyi,2\n"), label_column="none") == [("iyi", None)]


def test_copies_merge_and_the_summary_counts_every_row(saved):
    path = saved("text,label\nb,pos\nb ,neg\na,pos\na,\n,pos\nc,neg\n")
    corpus = read_corpus([path], "tr")
    assert corpus.reviews.rows() == [("a", 1, None), ("b", None, None), ("c", -1, None)]
    assert corpus.summary.files == (path,)
    assert str(corpus.summary) == (
        "Read 6 rows: 3 reviews, 1 skipped as empty, 2 duplicated.\n"
        "Labels: 'label' as words: 1 positive, 0 neutral, 1 negative, 1 unlabelled."
    )


def test_folders_and_their_zips_label_each_file(saved, tmp_path):
    files = {
        "pos/1.txt": "iyi\noda",
        "neg/1.txt": "kötü",
        "README": "notes",
        "pos/.DS_Store": "x",
        "a.png": "x",
    }
    for name, text in files.items():
        saved(text, f"corpus/{name}")
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "corpus")
    assert reviews(tmp_path / "corpus") == reviews(archive) == [("iyi\noda", 1), ("kötü", -1)]


def test_groups_come_from_a_column_or_the_file(saved):
    paths = [saved("text,Hotel\na,x\n"), saved("text,hotel\nb,y\n", "b.csv")]
    assert read_corpus(paths, "tr", CorpusOptions(group_by="hotel")).reviews["group"].to_list() == ["x", "y"]
    by_file = read_corpus(paths, "tr", CorpusOptions(group_by="file")).reviews["group"]
    assert by_file.to_list() == [str(path) for path in paths]


def test_a_group_is_one_however_its_accents_are_stored(saved):
    path = saved("text,hotel\na,Şale Otel\nb,S\u0327ale\xa0Otel \n")
    assert (
        read_corpus([path], "tr", CorpusOptions(group_by="hotel")).reviews["group"].to_list()
        == ["Şale Otel"] * 2
    )


def test_conllu_keeps_one_tag_a_word_even_from_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CONLLU.encode())))
    corpus = read_corpus([Path("-")], "en")
    assert corpus.reviews.select("text", "tags").rows() == [("New_York <br> shines", ["PROPN", "X", "VERB"])]


def test_data_in_memory_reads_like_a_file():
    columns = {"Yorum": ["iyi", None, "kötü"], "Puan": [5, 3, None]}
    for frame in (pd.DataFrame(columns), pd.DataFrame(columns).convert_dtypes(), pl.DataFrame(columns)):
        assert corpus_from(frame, "tr").reviews.rows() == [("iyi", 1, None), ("kötü", None, None)]
    assert corpus_from(["b", "a&amp;", "b"], "tr").reviews["text"].to_list() == ["a&", "b"]


def test_rows_keep_their_order_columns_and_raw_text(saved):
    table, texts = read_rows(saved("id,text,label\n2,b<br>,7\n1,,8\n3,b<br>,9\n"), "tr")
    assert table.rows() == [("2", "b<br>", "7"), ("1", None, "8"), ("3", "b<br>", "9")]
    assert texts.to_list() == ["b<br>", "", "b<br>"]
    assert read_rows(saved("b\n\na\n", "a.txt"), "tr")[1].to_list() == ["b", "", "a"]


def test_labelled_rows_keep_copies_and_other_columns(saved):
    table = read_labelled(saved("text,label,fold\nb&amp;,pos,2\nb&amp;,neg,1\n"), "tr")
    assert table.rows() == [("b&", 1, "2"), ("b&", -1, "1")]
    with pytest.raises(InputError, match="no labels"):
        read_labelled(saved("text\nb\n"), "tr")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "the file is empty"),
        ("a.txt", "\n \n", "the file is empty"),
        ("a.csv", "text,label\n", "no reviews"),
        ("a.csv", "label\npositive\n", "which column holds the text"),
        ("a.csv", "text,label,sentiment\na,pos,neg\n", "--label-column"),
        ("a.txt", "iyi\n" + "a" * 10_000_001, "data row 2: a review of over 10 MB"),
        ("a.conllu", "1\tword\n", "line 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_corpus_that_cannot_be_used_gets_a_message(saved, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        reviews(saved(text, name))


ROWS = st.lists(st.tuples(*map(st.sampled_from, ("abc", ["pos", "neg", None], "xy"))), min_size=1)


@given(ROWS, st.randoms())
def test_row_order_changes_nothing(rows, random):
    def read(rows):
        frame = pl.DataFrame(rows, dict.fromkeys(["text", "label", "shop"], pl.String), orient="row")
        return corpus_from(frame, "en", CorpusOptions(group_by="shop"))

    first, second = read(rows), read(random.sample(rows, len(rows)))
    assert first.reviews.equals(second.reviews) and first.summary == second.summary


PIECES = [
    "text",
    "rating",
    "\t",
    ",",
    '"',
    "\n",
    " ",
    "5",
    "/",
    "0",
    "e9",
    "pos",
    "&#0;",
    '{"',
    "<?xml",
    "<br>",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["txt", "csv", "xml", "conllu"]))
def test_any_file_gives_reviews_or_our_own_error(tmp_path_factory, text, ending):
    path = tmp_path_factory.getbasetemp() / f"corpus.{ending}"
    path.write_text(text)
    with suppress(InputError):
        assert all(review for review, _ in reviews(path))
