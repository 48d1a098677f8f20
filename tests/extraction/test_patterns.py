import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.corpus.reading import corpus_from
from lexibuild.errors import InputError
from lexibuild.extraction.extract import extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.extraction.patterns import compile_patterns
from lexibuild.resources import shipped
from lexibuild.text.language import load_language, overlay


def test_a_users_patterns_replace_the_languages_own(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("\ufeff# mine\r\nADV? adj noun  # a comment\r\n", "utf-8")
    reviews = corpus_from(["It is a very good place.", "The food was cold."], "en").reviews
    found = extract(reviews, "en", ExtractOptions(patterns=path))
    assert sorted(found.candidates["phrase"]) == ["good place", "very good place"]
    assert found.pattern_counts == {"adv? adj noun": 2}


@pytest.mark.parametrize(("lang", "count"), [("tr", 10), ("en", 8)])
def test_the_paper_has_ten_turkish_and_eight_english_patterns(lang, count):
    assert (
        len(compile_patterns(overlay(load_language(lang), shipped("patterns", f"{lang}-paper.txt"))).names)
        == count
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("adv adj\nadv ajd", "line 2: unknown class 'ajd'"),
        ("adj", "line 1: a pattern has 2 to 8"),
        ("[pattern]", "line 1: unknown section"),
        ("[tags]\nnoun = NN", "line 2: 'NN' is not a UPOS tag"),
        ("[tags]\nnoun NOUN", "line 2: expected"),
        ("[context]\nnegators = not", "line 2: .context. has no 'negators'"),
        ("adv|adj|noun|verb? " * 8, "line 1: the patterns stand for more than"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, message):
    path = tmp_path / "mine.txt"
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        compile_patterns(overlay(load_language("en"), path))


@given(
    st.lists(
        st.sampled_from(["adj", "noun", "?", "|", " ", "\n", "[tags]", "[words]", "=", "#", "ADJ", "\udcff"])
    )
)
def test_the_parser_raises_only_our_own_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "random.txt"
    path.write_bytes("".join(pieces).encode(errors="surrogateescape"))
    with contextlib.suppress(InputError):
        assert compile_patterns(overlay(load_language("en"), path)).longest <= 8


def test_a_users_language_file_reaches_scoring(cli, tmp_path, monkeypatch):
    (tmp_path / "es.txt").write_text("[context]\nnegators before = no\n", "utf-8")
    (tmp_path / "list.tsv").write_text("word\tscore\nbueno\t0.6\n", "utf-8")
    arguments = ("score", "--lang", "es", "--words", tmp_path / "list.tsv", "--text", "no es bueno")
    assert "positive" in cli(*arguments).stdout
    monkeypatch.setenv("LEXIBUILD_LANGUAGES", str(tmp_path))
    assert "negative" in cli(*arguments).stdout
