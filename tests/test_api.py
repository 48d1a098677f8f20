import os
import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexibuild
from lexibuild import InputError, Lexicon
from lexibuild.resources import shipped

CORPUS, TEXTS = (shipped("corpora", name) for name in ("tr-sample.tsv", "tr-sample-test.tsv"))


@pytest.fixture(scope="module")
def lexicon():
    return lexibuild.build(pd.read_csv(CORPUS, sep="\t"), "tr")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("small") / "small.tsv"
    path.write_text("phrase\tscore\nçok güzel\t0.8\nberbat\t-0.9\n", "utf-8")
    return Lexicon.load(path, "tr", only=True)


def test_python_and_the_command_line_agree(cli, lexicon, tmp_path):
    cli("build", CORPUS, "--lang", "tr", "-o", tmp_path / "cli")
    lexibuild.build(pl.read_csv(CORPUS, separator="\t"), "tr", output=tmp_path / "api")
    for name in ("lexicon.tsv", "words.tsv", "examples.tsv"):
        assert (tmp_path / "api" / name).read_bytes() == (tmp_path / "cli" / name).read_bytes()
    assert (tmp_path / "api" / "report.html").exists()
    cli("score", TEXTS, "--lang", "tr", "--lexicon", tmp_path / "cli/lexicon.tsv", "-o", tmp_path / "s.tsv")
    scored = pl.read_csv(tmp_path / "s.tsv", separator="\t")
    for same in (lexicon, Lexicon.load(tmp_path / "cli")):
        assert same.score(scored["text"])["matches"].to_list() == scored["matches"].to_list()


@pytest.mark.parametrize(
    "options", [{"label_map": {0: "negative", 1: "neutral", 2: "positive"}}, {"rating_scale": (0, 2)}]
)
def test_labels_may_be_explained_in_python_values(options, caplog):
    caplog.set_level("INFO")
    texts = ["The food was very good.", "The room was very clean.", "The food was very bad."]
    lexibuild.build(pl.DataFrame({"text": [*texts, "We ate."], "label": [2, 2, 0, 1]}), "en", **options)
    assert "2 positive, 1 neutral, 1 negative" in caplog.text


def test_plain_strings_are_a_corpus():
    built = lexibuild.build([f"{n}. Rude staff. Delicious food." for n in range(9)], "en")
    assert dict(built.phrases.select("phrase", "polarity").rows()) == {
        "rude staff": "negative",
        "delicious food": "positive",
    }


@pytest.mark.parametrize("name", ["saved.tsv", "saved.xlsx"])
def test_one_saved_file_holds_phrases_and_words(lexicon, tmp_path, name):
    lexicon.save(tmp_path / name)
    loaded = Lexicon.load(tmp_path / name)
    assert [file.name for file in tmp_path.iterdir()] == [name]
    for part in ("phrases", "words"):
        before, after = (getattr(one, part).select("phrase", "score") for one in (lexicon, loaded))
        assert len(before) > 50 and after.equals(before)


def test_pandas_keeps_its_index_and_missing_texts_are_neutral(small):
    frame = pd.DataFrame(
        {"title": ["Berbat", None, None], "body": ["", pd.NA, "çok güzel"]}, index=[7, 7, "c"]
    )
    scores = small.score(frame, ["title", "body"])
    assert scores.index.tolist() == [7, 7, "c"]
    assert scores["polarity"].tolist() == ["negative", "neutral", "positive"]
    assert small.matches(frame["body"]).index.tolist() == ["c"]


def test_matches_point_into_the_text_as_it_was_given(small):
    loose = unicodedata.normalize("NFD", "ÇOK GÜZELDİ")
    texts = ["", f"😀 <b>Oda</b> &amp; havuz {loose}.<br>Yemek <i>berbat</i>", "&ccedil;ok güzel değil"]
    found = small.matches(texts)
    assert [texts[row][start:end] for row, start, end in found.select("row", "start", "end").rows()] == found[
        "text"
    ].to_list()
    assert found.select("row", "text", "phrase", "score").rows() == [
        (1, loose, "çok güzel", 0.8),
        (1, "berbat", None, -0.9),
        (2, "&ccedil;ok güzel", "çok güzel", 0.8),
    ]
    assert found["value"][2] < 0


@given(st.lists(st.sampled_from(["<br>", "&amp; ", "s\u0327 ", "😀", "İ ", "\xa0", "<i>a</i> ", "\r\n"])))
def test_offsets_survive_any_clutter(small, clutter):
    before = "".join(clutter)
    found = small.matches(f"{before}berbat {before}")
    assert found.select("start", "end").rows() == [(len(before), len(before) + 6)]


def test_no_texts_give_no_rows(small):
    assert small.score([]).is_empty() and small.matches(pd.Series([], dtype=str)).empty


@pytest.mark.parametrize(
    ("reviews", "options", "message"),
    [
        ("reviews.csv", {}, "lexibuild build"),
        ([], {}, "no reviews"),
        ({"text": ["a b"]}, {}, "not this dict"),
        (None, {}, "not this NoneType"),
        (["a b"], {"preset": "best"}, "not a preset"),
        (["a b"], {"min_confidence": 65}, "from 0 to 1"),
        (["a b"], {"group_by": "hotel"}, "`output`"),
    ],
)
def test_bad_input_raises(reviews, options, message):
    with pytest.raises(InputError, match=message):
        lexibuild.build(reviews, "tr", **options)


def python(code, folder):
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, cwd=folder, env=environment, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("absent", "texts"), [("pandas", "['çok iyi']"), ("", "__import__('pandas').Series(['çok iyi'])")]
)
def test_neither_pandas_nor_pyarrow_is_needed(tmp_path, absent, texts):
    code = f"""import sys, lexibuild
sys.modules.update(dict.fromkeys("pyarrow {absent}".split()))
lexicon = lexibuild.build({texts}, "tr", min_count=1)
assert list(lexicon.score({texts})["polarity"]) == ["positive"]
assert list(lexicon.matches({texts})["text"]) == ["çok iyi"]"""
    python(code, tmp_path)


def test_the_documented_examples_run_and_print_nothing(tmp_path):
    shutil.copytree(CORPUS.parent, tmp_path / "corpora", ignore=shutil.ignore_patterns("__*"))
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    done = python("\n".join(blocks), tmp_path)
    assert len(blocks) >= 3 and done.stdout + done.stderr == ""
