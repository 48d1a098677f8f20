import contextlib

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild import InputError, Lexicon
from lexibuild.export.entries import load_entries
from lexibuild.lexicon.entries import complete
from lexibuild.lexicon.excerpts import excerpts
from lexibuild.polarity.knowledge import load_knowledge

CLASSIFIED = "phrase\tlabel\tscore\tp_wellformed\tp_subjective\tp_positive\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "mine.tsv").write_bytes(content.encode(encoding))
        return tmp_path / "mine.tsv"

    return save


@pytest.mark.parametrize(
    ("content", "encoding", "scores"),
    [
        ("çok şık\t0.8\nhiç olmamış\t-0.4\n", "utf-8", [0.8, -0.4]),
        ("çok şık\t5\nhiç olmamış\t-2\n", "utf-8", [1, -0.4]),
        ("çok şık\tolumlu\nhiç olmamış\tolumsuz\n", "utf-16", [0.7, -0.7]),
        ("İfade;Puan\r\nçok şık;0,8\r\nhiç olmamış;-0,4\r\n", "cp1254", [0.8, -0.4]),
        ("Phrase,Sentiment\nçok şık,pos\nhiç olmamış,NEG\n", "utf-8-sig", [0.7, -0.7]),
        ("phrase,polarity\nçok şık,1\nhiç olmamış,-1\n", "utf-8", [0.7, -0.7]),
        ("phrase,polarity,score\nçok şık,positive,4\nhiç olmamış,negative,1\n", "utf-8", [1, -0.25]),
        ("phrase,score\nc\u0327ok&nbsp;şık,0.8\nhiç olmamış,-0.4\n", "utf-8", [0.8, -0.4]),
    ],
)
def test_a_lexicon_is_read_as_people_write_it(saved, content, encoding, scores):
    found = Lexicon.load(saved(content, encoding), "tr", only=True).matches(["Çok şık. Hiç olmamış."])
    assert found["phrase"].to_list() == ["çok şık", "hiç olmamış"]
    assert found["score"].to_list() == scores


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("phrase\tscore\nawful view\t1\nlovely pool\t5\n", "from 1 to 5"),
        ("phrase\tpolarity\nawful view\t0\nlovely pool\t1\n", "data row 1: '0' is not a polarity"),
        ("awful view\nlovely pool\n", "not a lexicon"),
        ("text\tlabel\nAn awful view.\tnegative\n", "order of the arguments"),
        ("phrase\tlog_probability\nawful view\t-5\n", "lexibuild classify"),
        ("phrase\tscore\tlang\nawful view\t-1\t12 3\n", "mine.tsv: '12 3' in column 'lang'"),
        (CLASSIFIED + "blue pool\tpositve\t0.5\t1\t1\t1\n", "data row 1: 'positve' is not a label"),
        (CLASSIFIED + "blue pool\tpositive\t0.5\t9912\t1\t1\n", "9912 in column 'p_wellformed'"),
    ],
)
def test_what_could_be_misread_is_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        Lexicon.load(saved(content), "en")


def test_a_word_list_from_one_to_five_is_refused(saved):
    with pytest.raises(InputError, match="from 1 to 5"):
        load_knowledge("en", [saved("awful\t1\nlovely\t5\n")])


def test_an_edited_label_may_be_any_label_word(saved):
    rows = "mavi havuz\tOlumsuz\t0.6\t1\t1\t1\nsarı havuz\t\t0.6\t1\t1\t1\n"
    entries, _ = load_entries(saved(CLASSIFIED + rows), "tr", None)
    assert entries.select("phrase", "score").rows() == [("mavi havuz", -0.6)]


def test_entries_that_cannot_match_or_that_disagree_are_named(saved, caplog):
    rows = [
        "blue pool\t0.8",
        "Blue pools\t-0.2",
        "cheap, cheerful\t1",
        "la " * 21 + "\t1",
        "lo " * 20 + "\t1",
    ]
    lexicon = Lexicon.load(saved("\n".join(rows)), "en", only=True)
    assert lexicon.matches(["blue pool", "la " * 21, "lo " * 20])["score"].to_list() == [0.3, 1]
    assert "1 of its entries (blue pool) are listed again" in caplog.text
    assert "left out 2 of its entries (cheap, cheerful, la la" in caplog.text


def test_score_takes_a_folder_and_spares_the_words_in_it(cli, tmp_path):
    (tmp_path / "lexicon.tsv").write_text("phrase\tscore\n", "utf-8")
    (tmp_path / "words.tsv").write_text("word\tscore\nblue\t-0.5\n", "utf-8")
    arguments = ("score", "--lang", "en", "--text", "blue", "--lexicon", tmp_path)
    assert "would replace an input" in cli(*arguments, "-o", tmp_path / "words.tsv", status=1).stderr
    done = cli(*arguments)
    assert "blue (-0.50)" in done.stdout
    assert "has no entries" in done.stderr
    assert "words.tsv" in done.stderr


WORDS = st.text("aş=+-@'\",;1", min_size=1, max_size=4)
ENTRIES = st.dictionaries(
    st.tuples(WORDS, WORDS).map(" ".join), st.integers(-10_000, 10_000).map(lambda n: n / 10_000), min_size=1
)


@pytest.mark.parametrize("ending", ["tsv", "csv", "jsonl", "xlsx"])
@given(ENTRIES)
def test_export_then_load_loses_nothing(tmp_path_factory, ending, scores):
    entries = complete(pl.DataFrame({"phrase": list(scores), "score": list(scores.values())}), "tr", "")
    path = tmp_path_factory.mktemp("saved") / f"lexicon.{ending}"
    Lexicon("tr", entries, entries.clear()).save(path)
    assert Lexicon.load(path).phrases.rows() == entries.rows()


CELLS = ["phrase", "word", "score", "label", "polarity", "lang", "p_positive", "frequency"]
CELLS += ["en", "so good", "positive", "-1", "0,5", "7", "1e99", "", "!"]


@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3), min_size=1, max_size=3), st.booleans()
)
def test_any_table_gives_a_lexicon_or_our_own_error(tmp_path_factory, rows, with_phrases):
    path = tmp_path_factory.getbasetemp() / "random-lexicon.tsv"
    starts = ["phrase\t", "blue pool\t", "red\t"] if with_phrases else [""] * 3
    path.write_text(
        "\n".join(start + "\t".join(row) for start, row in zip(starts, rows, strict=False)), "utf-8"
    )
    with contextlib.suppress(InputError):
        found = Lexicon.load(path, "en", only=True).matches(["so good, a red or blue pool"])
        assert found["score"].is_between(-1, 1).all()


def test_excerpts_count_characters_in_short_and_long_texts():
    texts = pl.Series(["çok şık", "ğ" * 9000 + " güzel 😀 oda", "iyi"])
    spans = pl.DataFrame({"row": [0, 1, 1, 2], "start": [4, 9001, 9009, 0], "end": [7, 9006, 9012, 3]})
    assert excerpts(texts, spans).to_list() == ["şık", "güzel", "oda", "iyi"]
