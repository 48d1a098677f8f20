import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild import workers
from lexibuild.corpus import reading
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import corpus_from, read_corpus
from lexibuild.errors import InputError
from lexibuild.extraction.options import ExtractOptions


@settings(max_examples=20)
@given(st.lists(st.text("aıZç😀", max_size=3), max_size=30), st.integers(8, 60))
def test_chunks_hold_each_text_once_and_in_order(texts, chunk_bytes):
    texts = [*texts, "a"]
    corpus = corpus_from(texts, "tr", work=ExtractOptions(jobs=3, chunk_bytes=chunk_bytes))
    assert corpus.reviews["text"].to_list() == sorted(set(texts) - {""})
    assert corpus.summary.skipped == texts.count("")


def test_copies_meet_across_files_batches_and_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_IN_MEMORY", 0)
    monkeypatch.setattr(reading, "BATCH_BYTES", 200)
    for name, numbers, label in (("a", range(40), "positive"), ("b", range(59, 29, -1), "negative")):
        pl.DataFrame({"text": [f"oda {n:02}" for n in numbers], "label": label}).write_csv(
            tmp_path / f"{name}.csv"
        )
    corpus = read_corpus([tmp_path], "tr", CorpusOptions(group_by="file"), ExtractOptions(chunk_bytes=100))
    assert len(corpus.chunks.chunks) > 4
    assert corpus.reviews["label"].to_list() == [1] * 30 + [None] * 10 + [-1] * 20
    assert corpus.reviews["group"].str.tail(5).to_list() == ["a.csv"] * 40 + ["b.csv"] * 20
    assert (corpus.summary.rows, corpus.summary.duplicated) == (70, 10)


def test_the_first_broken_file_is_the_one_named(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("text,rating\niyi,5\nkötü,belki\n", "utf-8")
    with pytest.raises(InputError, match=r"a\.csv, data row 2"):
        read_corpus([tmp_path], "tr", work=ExtractOptions(chunk_bytes=1))
