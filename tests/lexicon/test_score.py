import io

import polars as pl
import pytest

from lexibuild.cli.score import score
from lexibuild.corpus import rows
from lexibuild.errors import InputError
from lexibuild.lexicon.entries import select_entries
from lexibuild.lexicon.lexicon import read_lexicon, shipped_phrases, stack
from lexibuild.lexicon.scoring import score_texts
from lexibuild.polarity.knowledge import load_knowledge
from lexibuild.tables import sources
from lexibuild.tables.reading import read_table
from lexibuild.text.keys import phrase_keys


def table(done):
    return pl.read_csv(io.StringIO(done.stdout), separator="\t")


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_the_kinds_that_other_tools_miss(shared, lang):
    cases = pl.read_csv(shared / "cases/sentences.tsv", separator="\t").filter(lang=lang)
    said = score_texts(cases["text"], stack(lang).matcher())["polarity"]
    assert cases.filter(cases["polarity"] != said)["text"].to_list() == []


@pytest.mark.parametrize("lang", ["tr", "en"])
def test_the_shipped_keys_are_todays(lang):
    for entries, column in ((shipped_phrases(lang), "phrase"), (load_knowledge(lang).entries, "word")):
        assert entries.filter(phrase_keys(entries[column], lang) != entries["key"])[column].to_list() == []


def test_every_row_and_column_is_kept(cli, tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("id,text,score\n1,Delicious food,5\n2,,4\n3,Rude staff,1\n4,Delicious food,5\n", "utf-8")
    scored = table(cli("score", path, "--lang", "en"))
    assert scored.columns == ["id", "text", "input_score", "polarity", "score", "matches"]
    assert scored["polarity"].to_list() == ["positive", "neutral", "negative", "positive"]
    assert scored["matches"][2].startswith("Rude staff (-")


@pytest.mark.parametrize("ending", ["tsv", "csv", "jsonl", "xlsx"])
def test_scores_written_in_pieces_read_back_whole(tmp_path, monkeypatch, ending):
    texts = [f"Dish {n} was delicious" for n in range(400)] + ["=Rude\tstaff\nand\tcold soup"]
    pl.DataFrame({"text": texts}).write_csv(tmp_path / "in.csv")
    monkeypatch.setattr(sources, "_FIRST_BYTES", 200)
    monkeypatch.setattr(sources, "_BLOCK_BYTES", 200)
    monkeypatch.setattr(rows, "BATCH_BYTES", 200)
    assert len(list(rows.open_rows(tmp_path / "in.csv", "en"))) > 2
    score("en", tmp_path / "in.csv", output=tmp_path / f"out.{ending}")
    scored = read_table(tmp_path / f"out.{ending}")
    assert scored["text"].to_list() == texts
    assert scored["polarity"].to_list() == ["positive"] * 400 + ["negative"]


def test_words_that_only_lean_count_half_with_no_verdict_beside_them():
    entries = pl.DataFrame({"phrase": ["room", "late", "rude"], "score": [-0.16, -0.2, -0.5]})
    matcher = stack("en", entries, shipped_words=False, shipped_lexicon=False).matcher()
    scored = score_texts(pl.Series(["late room", "rude, late"]), matcher)
    assert scored.select("polarity", "matches").rows() == [
        ("neutral", "late (-0.10); room (-0.08)"),
        ("negative", "rude (-0.50); late (-0.20)"),
    ]


def test_a_phrase_annotated_as_neutral_is_neutral_when_scored(cli, tmp_path):
    (tmp_path / "labels.tsv").write_text(
        "phrase\tlabel\nsmall portions\tneutral\nthe table\tneutral\n", "utf-8"
    )
    (tmp_path / "in.txt").write_text("Small portions.\nRude staff.\nWe sat at the table.\n", "utf-8")
    cli("build", "in.txt", "--lang", "en", "--annotations", "labels.tsv", "-o", "out", cwd=tmp_path)
    lexicon = pl.read_csv(tmp_path / "out/lexicon.tsv", separator="\t")
    assert lexicon.filter(source="annotated").select("phrase", "score").rows() == [("small portions", 0)]
    scored = table(cli("score", "in.txt", "--lang", "en", "--lexicon", "out", cwd=tmp_path))
    assert scored["polarity"].to_list() == ["neutral", "negative", "neutral"]
    page = (tmp_path / "out/report.html").read_bytes()
    cli("report", "out", cwd=tmp_path)
    assert (tmp_path / "out/report.html").read_bytes() == page


def test_a_users_lexicon_and_its_words_lie_over_the_shipped_ones(cli, tmp_path):
    (tmp_path / "lexicon.tsv").write_text("phrase\tpolarity\tscore\nçok korkunç\tOlumlu\t-0,8\n", "utf-8")
    (tmp_path / "words.tsv").write_text("word\tscore\nzıpzıp\t-0.5\n", "utf-8")
    arguments = ("score", "-", "--lang", "tr", "--lexicon", tmp_path / "lexicon.tsv")
    texts = "cok korkunctu\nzıpzıp\nharika\n"
    assert table(cli(*arguments, stdin=texts))["polarity"].to_list() == ["positive", "negative", "positive"]
    assert table(cli(*arguments, "--only", stdin=texts))["polarity"].to_list() == [
        "positive",
        "negative",
        "neutral",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("phrase\tpolarity\tlang\nvery good\tpositive\ten\n", "are in en, not tr"),
        ("phrase\tpolarity\nçok iyi\tmaybe\n", "'maybe' is not a polarity"),
        ("phrase\tlabel\tscore\nçok iyi\tmalformed\t0.5\n", "lexibuild export"),
        ("text\trating\nçok iyi\t5\n", "phrase"),
    ],
)
def test_what_is_no_lexicon_is_refused(tmp_path, content, message):
    (tmp_path / "l.tsv").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        read_lexicon(tmp_path / "l.tsv", "tr")


def test_entries_are_the_confident_polar_phrases_less_their_fragments():
    columns = ["phrase", "label", "frequency", "score", "p_wellformed", "p_subjective", "p_positive"]
    rows = [
        ("waste of money", "negative", 20, -0.8, 1.0, 0.9, 0.1),
        ("waste of", "negative", 21, -0.8, 0.9, 0.9, 0.0),
        ("very good", "positive", 50, 0.7, 1.0, 1.0, 1.0),
        ("very good food", "positive", 5, 0.7, 0.6, 0.9, 0.9),
        ("the menu", "neutral", 90, 0.0, 1.0, 0.1, 0.5),
        ("so scary", "positive", 3, -0.6, 1.0, 1.0, 0.1),  # the label was edited
    ]
    entries = select_entries(
        pl.DataFrame(rows, columns, orient="row").with_columns(source=pl.lit("model")), "en"
    )
    assert entries.select("phrase", "score", "confidence", "source").rows() == [
        ("very good", 0.7, 1.0, "model"),
        ("waste of money", -0.8, 0.81, "model"),
        ("so scary", 0.6, 1.0, "annotated"),
    ]
