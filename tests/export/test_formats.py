import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild.export.formats import write_lexicon
from lexibuild.export.options import Format
from lexibuild.lexicon.entries import complete
from lexibuild.tables.reading import read_table

TURKISH = """phrase\tpolarity\tscore\tconfidence\tvariants\tlang
iyi bir otel\tpositive\t0.8\t0.9\tiyi bir oteldi\ttr
ılık çorba\tnegative\t-0.42\t0.6\t\ttr
çok şık\tpositive\t0.05\t0.9\t\ttr
5 yıldız\tpositive\t1\t0.9\t\ttr
fena değil\tneutral\t0\t0.9\t\ttr
"""
ENGLISH = "phrase\tscore\tlang\ndidn't like\t-0.6\ten\nvalue for money\t0.8\ten\n"
# A sentence, the phrase in it, and that phrase's AFINN score.
SENTENCES = {
    "tr": [
        ("İyi bir oteldi, yine geliriz.", "iyi bir otel", 4),
        ("Iyi bir otel.", "iyi bir otel", 4),
        ("GERÇEKTEN İYİ BİR OTEL!", "iyi bir otel", 4),
        ("Ilık çorba getirdiler.", "ılık çorba", -2),
        ("yine ilik corba geldi", "ılık çorba", -2),
        ("Lobi çok şık.", "çok şık", 1),
        ("Buraya cok sik gelirim, fena değil.", None, 0),
    ],
    "en": [
        ("We didn't like the soup.", "didn't like", -3),
        ("Didn’t like it.", "didn't like", -3),
        ("Good VALUE FOR MONEY!", "value for money", 4),
    ],
}


@pytest.fixture
def exported(cli, tmp_path):
    def export(lang, *options, name="exported"):
        (tmp_path / "in.tsv").write_text({"tr": TURKISH, "en": ENGLISH}[lang], "utf-8")
        cli("export", tmp_path / "in.tsv", "-o", tmp_path / name, *options)
        return tmp_path / name

    return export


@pytest.mark.parametrize("lang", SENTENCES)
def test_afinn_loads_the_export_and_scores_sentences(exported, lang):
    scorer = pytest.importorskip("afinn").Afinn()
    scorer.setup_from_file(str(exported(lang, "--format", "afinn")))
    assert [scorer.score(text) for text, _, _ in SENTENCES[lang]] == [score for *_, score in SENTENCES[lang]]


@pytest.mark.parametrize("lang", SENTENCES)
def test_spacy_loads_the_export_and_finds_spans(exported, lang):
    spacy = pytest.importorskip("spacy")
    lines = exported(lang, "--format", "spacy").read_text("utf-8").splitlines()
    for config in ({}, {"phrase_matcher_attr": "LOWER"}):
        nlp = spacy.blank(lang)
        nlp.add_pipe("span_ruler", config=config).add_patterns([json.loads(line) for line in lines])
        for text, phrase, score in SENTENCES[lang]:
            expected = [(phrase, "positive" if score > 0 else "negative")] if phrase else []
            document = nlp(text)
            assert [(span.id_, span.label_) for span in document.spans["ruler"]] == expected, text


def test_quanteda_gets_categories_of_strings(exported):
    categories = pytest.importorskip("yaml").safe_load(exported("tr", "--format", "quanteda").read_bytes())
    assert list(categories) == ["positive", "negative"]
    assert set(categories["negative"]) == {
        "ılık çorba",
        "ilık çorba",
        "ilik çorba",
        "ilik corba",
        "i̇lik corba",
        "i̇li̇k corba",
    }
    assert "5 yıldız" in categories["positive"]


@settings(max_examples=15)
@given(st.lists(st.text().map("a{}b".format), min_size=1, max_size=4))
def test_any_phrase_leaves_the_files_loadable(tmp_path_factory, phrases):
    afinn, yaml = pytest.importorskip("afinn"), pytest.importorskip("yaml")
    entries = complete(pl.DataFrame({"phrase": phrases, "score": -7.0}), "en", "test")
    path = tmp_path_factory.getbasetemp() / "any-phrase"
    write_lexicon(entries, "en", path, Format.AFINN)
    scores = afinn.Afinn.read_word_file(path)
    assert set(scores.values()) == {-5}
    write_lexicon(entries, "en", path, Format.QUANTEDA)
    assert yaml.safe_load(path.read_bytes()) == {"negative": list(scores)}


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl", "xlsx"])
def test_a_lexicon_is_kept_whole_in_each_table_format(exported, format):
    table = read_table(exported("tr", "--format", format))
    assert table["polarity"].to_list() == ["positive", "negative", "positive", "positive", "neutral"]
    assert table["score"].cast(pl.Float64).to_list() == [0.8, -0.42, 0.05, 1, 0]


def test_min_confidence_thins_a_lexicon(exported):
    assert "ılık çorba" not in read_table(exported("tr", "--min-confidence", 0.7))["phrase"]


def test_nothing_to_write_for_a_tool_is_refused(cli):
    table = "phrase\tlabel\tscore\tlang\nbir otel\tneutral\t0\ttr\n"
    assert "no polar phrases" in cli("export", "-", "--format", "afinn", stdin=table, status=1).stderr


def test_lang_alone_gives_the_shipped_lexicon(cli):
    assert "\nhayal kırıklığı\tnegative\t-" in cli("export", "--lang", "tr").stdout
    assert "No lexicon is shipped" in cli("export", "--lang", "fi", status=1).stderr
    cli("export", status=2)


def test_the_documented_examples_run(cli, tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "corpora", tmp_path / "corpora", ignore=shutil.ignore_patterns("__*"))
    monkeypatch.chdir(tmp_path)
    pages = "".join((root / "docs" / name).read_text("utf-8") for name in ("report.md", "exports.md"))
    commands = dict.fromkeys(re.findall(r"^lexibuild (.*)", pages, re.MULTILINE))
    assert len(commands) > 5
    for command in commands:
        cli(*command.split())
    pytest.importorskip("afinn")
    pytest.importorskip("spacy")
    exec(re.search(r"```python\n(.*?)```", pages, re.DOTALL)[1], {})
