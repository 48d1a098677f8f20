import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.hits.lookup import add_hits
from lexibuild.hits.options import HitsOptions, Source
from lexibuild.hits.reference import reference_phrases


def table(*phrases):
    return pl.DataFrame({"phrase": phrases}, {"phrase": pl.String})


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("Oda çok güzel. Deniz de COK GUZEL!\nHavuz çok. Güzel bir otel.\n", "utf-8")
    return HitsOptions(Source.CORPUS, corpora=(path,))


def test_a_corpus_counts_spellings_together_and_never_across_sentences(corpus):
    hits = add_hits(table("mor inek", "çok güzel", "otel", None, "Çok Güzel"), "tr", corpus)
    assert hits.table["hits"].to_list() == [0, 2, None, None, 2]
    assert hits.table["phrase"].to_list() == ["mor inek", "çok güzel", "otel", None, "Çok Güzel"]


def test_another_corpus_is_another_source(corpus):
    first = add_hits(table("mor inek"), "tr", corpus)
    corpus.corpora[0].write_text("Kara kedi uyudu.\n")
    second = add_hits(table(), "tr", corpus)
    assert first.source != second.source and second.table.is_empty()


def test_the_corpus_source_needs_a_corpus():
    with pytest.raises(InputError, match="--corpus"):
        add_hits(table("a b"), "tr", HitsOptions(Source.CORPUS))


def test_labelled_phrases_count_toward_the_cap_and_take_turns_with_the_rest(server):
    server.reply = len
    options = HitsOptions(Source.SERPAPI, server.url, max_queries=4, rate=1e6)
    hits = add_hits(table("x y", "xx yy", "xxx yyy"), "en", options)
    assert len(server.requests) == 4
    assert hits.table["hits"].to_list() == [3, 5, None]
    assert hits.reference["hits"].drop_nulls().to_list() == [len(p) for p in hits.reference["phrase"][:2]]


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_the_reference_is_300_phrases_of_both_kinds(lang):
    reference = reference_phrases(lang)
    assert reference["phrase"].n_unique() == 300
    assert 0.5 < reference["wellformed"].mean() < 0.85


def test_another_language_takes_the_users_labels_or_goes_without(server, tmp_path, caplog):
    options = {"url": server.url, "contact": "me@example.org", "rate": 1e6}
    hits = add_hits(table("muy bueno"), "es", HitsOptions(Source.MEDIAWIKI, **options))
    assert hits.table["hits"].to_list() == [7] and "--annotations" in caplog.text
    labels = tmp_path / "labels.tsv"
    labels.write_text("phrase\tlabel\nde la\tmalformed\nmuy malo\tnegative\n")
    hits = add_hits(table("muy bueno"), "es", HitsOptions(Source.MEDIAWIKI, annotations=labels, **options))
    assert sorted(hits.reference.rows()) == [("de la", 0, 7), ("muy malo", 1, 7)]
