import math
from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from lexibuild import workers
from lexibuild.corpus.reading import corpus_from, read_corpus
from lexibuild.errors import InputError
from lexibuild.extraction.extract import _min_count, extract
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.resources import shipped


def candidates(texts, lang="tr", labels=None, phrases=None, **options):
    data = texts if labels is None else pl.DataFrame({"text": texts, "label": labels})
    given = None if phrases is None else pl.Series(phrases)
    table = extract(corpus_from(data, lang).reviews, lang, ExtractOptions(**options), given).candidates
    return {row["phrase"]: row for row in table.iter_rows(named=True)}


def test_spellings_and_inflections_are_one_candidate():
    texts = ["Oda çok güzel.", "Deniz çok güzel!", "ÇOK GÜZEL", "cok guzeldi", "çoook güzel, çok güzel"]
    row = candidates(texts)["çok güzel"]
    assert (row["frequency"], row["document_frequency"]) == (6, 5)
    assert row["variants"] == "cok guzeldi | çoook güzel"
    assert row["log_probability"] == pytest.approx(math.log(6 / 14), abs=1e-4)


def test_a_negated_form_is_another_candidate():
    found = candidates(["Filmi çok beğendim.", "Filmi çok beğenmedim."])
    assert found["çok beğendim"]["frequency"] == found["çok beğenmedim"]["frequency"] == 1


def test_no_phrase_spans_punctuation_or_two_reviews():
    found = candidates(
        ["çok", "güzel", "çok, güzel", "çok. Güzel", "pek iyi"], phrases=["çok güzel", "pek iyi"]
    )
    assert [row["frequency"] for row in found.values()] == [0, 1]


def test_a_phrase_cut_from_a_set_expression_is_bound_to_the_word_that_it_lacks():
    texts = [f"{n}, başta olmak üzere" for n in range(10)]  # 40 words, so chance makes 2.5 of each pair
    row = candidates(texts, phrases=["başta olmak"])["başta olmak"]
    assert (row["bond_before"], row["bond_after"]) == (0, pytest.approx(math.log(1 + 8 / 2.8), abs=0.01))


def test_unknown_counts_are_not_zero():
    row = candidates(["oda çok temiz"])["çok temiz"]
    assert row["positive_sentences"] is row["rating_polarity"] is None


def test_polarity_is_corrected_for_skewed_ratings():
    texts = [f"{n} numara, çok büyük, çok güzel" for n in range(38)] + [
        f"{n} numara, çok büyük, çok pis" for n in range(2)
    ]
    found = candidates(texts, labels=["positive"] * 38 + ["negative"] * 2)
    assert (found["çok büyük"]["positive_sentences"], found["çok büyük"]["negative_sentences"]) == (38, 2)
    assert abs(found["çok büyük"]["rating_polarity"]) < 0.2
    assert found["çok pis"]["rating_polarity"] < -1 < 1 < found["çok güzel"]["rating_polarity"]


def test_the_default_count_grows_with_the_corpus():
    sizes = (20_000, 20_001, 1_000_001, 6_399_999, 10_000_000, 40_000_000)
    assert [_min_count(words, Preset.DEFAULT) for words in sizes] == [1, 2, 3, 3, 5, 10]


def test_names_stay_out():
    found = candidates([f"{start} Deniz Bey çok ilgiliydi." for start in ("Otelde", "Barda", "Orada")])
    assert "çok ilgiliydi" in found
    assert not [phrase for phrase in found if "bey" in phrase or "deniz" in phrase]


def test_english_contractions_are_counted_with_their_full_forms():
    found = candidates(["The soup wasn't good.", "Our soup was not good.", "That soup wasn’t good"], "en")
    assert found["soup wasn't good"]["frequency"] == 3
    assert not [phrase for phrase in found if phrase.startswith("n't")]


@pytest.mark.parametrize(
    ("lang", "phrase"),
    [
        *(("tr", phrase) for phrase in ("çok güzel anlatıyor", "çok eğlenceli vakit", "iyi iş çıkarmış")),
        *(("tr", phrase) for phrase in ("çok çok beğendim", "çok çok sevimli", "çok iyi bir şekilde")),
        *(("tr", phrase) for phrase in ("çok büyük saygı duyuyorum", "neyse çok iyi diyemem")),
        *(("en", phrase) for phrase in ("very interesting effect", "love you much", "violate human rights")),
        *(("en", phrase) for phrase in ("put it somewhere else", "like very much", "support very very much")),
    ],
)
def test_the_papers_patterns_find_its_samples(lang, phrase):
    before = "They " if lang == "en" and not phrase.startswith("very") else ""
    assert phrase in candidates([f"{before}{phrase}."], lang, preset=Preset.PAPER, min_count=1)


def test_the_papers_preset_counts_surface_forms_seen_twice():
    texts = ["Film, çok güzel anlatıyor.", "Yine, çok güzel anlatıyor!", "çok güzel anlatmış"]
    assert {phrase: row["frequency"] for phrase, row in candidates(texts, preset=Preset.PAPER).items()} == {
        "çok güzel anlatıyor": 2
    }


def test_a_corpus_keeps_its_own_tags(tmp_path):
    rows = [("masa", "ADV"), ("kapı", "ADJ"), ("cam", "VERB")]
    path = tmp_path / "tagged.conllu"
    path.write_text(
        "".join(f"{n}\t{word}\t_\t{tag}\t_\t_\t0\t_\t_\t_\n" for n, (word, tag) in enumerate(rows, 1)) + "\n",
        "utf-8",
    )
    table = extract(
        read_corpus([path], "tr").reviews, "tr", ExtractOptions(Preset.PAPER, min_count=1)
    ).candidates
    assert table.select("phrase", "pattern").rows() == [("masa kapı cam", "adv adj verb")]


WORDS = ["oda", "çok", "temiz", "ve", "güzel", ",", "."]


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=14), min_size=1, max_size=12))
def test_counts_equal_those_of_the_obvious_loop(reviews):
    texts = sorted({" ".join(["oda", *words]) for words in reviews})
    occurrences, sentences = Counter(), Counter()
    for sentence in (part.split() for text in texts for part in text.split(".")):
        seen = [" ".join(sentence[i : i + n]) for n in (2, 3) for i in range(len(sentence) - n + 1)]
        occurrences.update(seen)
        sentences.update(set(seen))
    phrases = ["çok temiz", "oda çok", "çok çok", "oda çok güzel", "temiz ve güzel"]
    found = candidates(texts, phrases=phrases, chunk_bytes=100)
    assert [(row["frequency"], row["document_frequency"]) for row in found.values()] == [
        (occurrences[phrase], sentences[phrase]) for phrase in phrases
    ]


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_order_chunks_jobs_and_spilling_change_nothing(lang, monkeypatch):
    rows = pl.read_csv(shipped("corpora", f"{lang}-sample.tsv"), separator="\t")
    whole = extract(corpus_from(rows, lang).reviews, lang, ExtractOptions(jobs=1, min_count=2))
    monkeypatch.setattr(workers, "_IN_MEMORY", 0)
    shuffled = corpus_from(rows.sample(fraction=1, shuffle=True, seed=1), lang).reviews
    pieces = extract(shuffled, lang, ExtractOptions(jobs=3, min_count=2, chunk_bytes=6000))
    assert_frame_equal(whole.candidates, pieces.candidates, check_exact=True)
    assert_frame_equal(*(found.examples(whole.candidates["phrase"]) for found in (whole, pieces)))


def test_examples_begin_at_a_word_and_mark_the_phrase():
    reviews = corpus_from(["Geldik. - Oda çok temiz!", "=Her yer ÇOK temizdi"], "tr").reviews
    examples = extract(reviews, "tr", ExtractOptions()).examples(pl.Series(["çok temiz"]))
    marked = {
        (text, text[start:end]) for text, start, end in examples.select("sentence", "start", "end").rows()
    }
    assert marked == {("Oda çok temiz!", "çok temiz"), ("Her yer ÇOK temizdi", "ÇOK temizdi")}


@pytest.mark.parametrize(
    ("texts", "message"), [(["!!!", "..."], "no words"), (["evet", "hayır"], "No pattern")]
)
def test_a_corpus_with_nothing_to_find_says_so(texts, message):
    with pytest.raises(InputError, match=message):
        candidates(texts)


def test_the_wrong_language_is_refused():
    for lang, other in (("tr", "en"), ("en", "tr")):
        reviews = read_corpus([shipped("corpora", f"{other}-sample.tsv")], lang).reviews
        with pytest.raises(InputError, match=f"--lang {other}"):
            extract(reviews, lang, ExtractOptions())


def test_a_spelling_with_two_keys_is_counted_under_each():
    # Both are "yanı" in lower case, but a capital I may stand for i.
    reviews = corpus_from(["YANI oda çok temiz", "yanı çok güzel", "yanı çok pis"], "tr").reviews
    words = extract(reviews, "tr", ExtractOptions()).vocabulary.words
    assert sorted(words.filter(word="yanı")["frequency"]) == [1, 2]
