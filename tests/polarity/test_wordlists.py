import shutil

import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.polarity.wordlists import read_word_list
from lexibuild.tables.writing import write_table

HISNET = (
    "<WORDS><WORD><NAME>iyi</NAME><PSCORE>0.75</PSCORE><NSCORE>0.25</NSCORE></WORD>"
    "<WORD><NAME>ılık su</NAME><PSCORE>0.0</PSCORE><NSCORE>1.0</NSCORE></WORD></WORDS>"
)


@pytest.fixture
def read(tmp_path):
    def read(text, name="list.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return dict(read_word_list(tmp_path / name, "tr").rows())

    return read


@pytest.mark.parametrize(
    "text",
    [
        "İYİ\t0.5\nILIK  SU\t-1\n",
        "# a comment\niyi\t2\nılık_su\t-4\n",
        "Kelime;Puan\niyi;0,5\nılık su;-1\n",
        "score,phrase,polarity\n0.5,iyi,positive\n-1,ılık su,negative\n",
        "word\tpolarity\niyi\tolumlu\niyi\tneutral\nılık su\tnegative\n",
        "Read me; please\n\nWORD;TONE;POLARITY\niyi;0,5;1\nılık su;-1;-1\n",
        '{"name": "SenticNet", "data": {"sentiment": {"iyi": 0.5, "ılık su": -1}}}',
        "# POS\tID\na\t01\t0.75\t0\tiyi#1\tx\na\t02\t0.5\t0.25\tiyi#2\tx\nn\t03\t0\t1\tılık_su#1\tx\n",
        HISNET,
    ],
)
def test_each_format_gives_the_same_words(read, text):
    assert read(text) == {"iyi": 0.5, "ılık su": -1}


def test_a_list_with_no_header_keeps_words_that_look_like_one(read):
    assert read("word\t0.5\nclass\t1\n") == {"word": 0.5, "class": 1}
    assert read("iyi\tpositive\nkötü\tnegative\n") == {"iyi": 1, "kötü": -1}


def test_sentiturknet_averages_the_synsets_of_a_word(tmp_path):
    synsets = {
        "synonyms": ["iyi , hoş", "iyi", None],
        "neg value": [0.0, 0.5, 1.0],
        "pos value": [1.0, 0.0, 0.0],
    }
    write_table(pl.DataFrame(synsets), tmp_path / "a.xlsx")
    assert read_word_list(tmp_path / "a.xlsx", "tr").rows() == [("hoş", 1), ("iyi", 0.25)]


def test_hu_and_liu_read_as_a_file_a_folder_or_a_zip(read, tmp_path):
    (tmp_path / "lists").mkdir()
    assert read("; a header, with commas\n;\n\nnice\nodd\n", "lists/positive-words.txt") == {
        "nice": 1,
        "odd": 1,
    }
    read("bad\nodd\n", "lists/negative-words.txt")
    for path in (tmp_path / "lists", shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "lists")):
        assert dict(read_word_list(path, "en").rows()) == {"bad": -1, "nice": 1, "odd": 0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("iyi\nkötü\n", "not a word list"),
        ("text\trating\nçok iyi\t5\n", "not a word list"),
        ("word\tscore\n", "no words"),
        ("iyi\t1\nkötü\tvery\n", "data row 2: 'very'"),
        ("<SYNSETS></SYNSETS>", "turkish_sentiliteralnet.xml"),
    ],
)
def test_what_is_no_word_list_gets_a_message(read, text, message):
    with pytest.raises(InputError, match=f"list.txt.*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("name", "lang", "good", "bad", "at_least"),
    [
        ("words/SentiTurkNet.xlsx", "tr", "iyi", "kötü", 13_000),
        ("words/SWNetTR.csv", "tr", "iyi", "kötü", 49_000),
        ("words/SenticNet-2016.json", "en", "good", "bad", 50_000),
        ("nltk_data/corpora/opinion_lexicon.zip", "en", "good", "bad", 6_700),
        ("nltk_data/corpora/sentiwordnet.zip", "en", "good", "bad", 147_000),
    ],
)
def test_the_published_files_read_whole(shared, name, lang, good, bad, at_least):
    scores = dict(read_word_list(shared / "data" / name, lang).rows())
    assert len(scores) >= at_least
    assert -1 <= scores[bad] < 0 < scores[good] <= 1
