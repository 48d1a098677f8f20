import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.labelling.annotations import locate, read_annotations
from lexibuild.labelling.corrections import apply_annotations
from lexibuild.lexicon.entries import select_entries

CLASSIFIED = pl.DataFrame(
    {
        "phrase": ["çok korkunç", "çok güzel", "oda servisi", "harika otel"],
        "lang": "tr",
        "frequency": [9, 8, 7, 6],
        "source": "model",
        "label": ["negative", "positive", "neutral", "positive"],
        "score": [-0.8, 0.9, 0.02, 0.7],
        "p_wellformed": 0.9,
        "p_subjective": [0.9, 0.9, 0.1, 0.9],
        "p_positive": [0.1, 0.9, 0.6, 0.9],
    }
)


def test_labels_are_read_however_they_are_typed(as_annotations):
    typed = "Phrase;LABEL\nİyi Otel; Olumlu \nkötü oda;N\noda servisi;NÖTR\ngüzel bir;m\nboş satır;\n"
    assert as_annotations(typed, "tr").select("phrase", "label").rows() == [
        ("iyi otel", "positive"),
        ("kötü oda", "negative"),
        ("oda servisi", "neutral"),
        ("güzel bir", "malformed"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase\tlabel\ngood food\tp\nbad food\tnegtive\n", "data row 2: 'negtive' is not a label"),
        ("phrase\tlabel\ngood food\t1\n", "'1' is not a label"),
        ("phrase\tlabel\n\tpositive\n", "a label with no phrase"),
        ("phrase\tpolarity\ngood food\tpositive\n", "no column named 'label'"),
        ("phrase\tlabel\tlang\nçok iyi\tpositive\ttr\n", "are in tr, not en"),
        ("phrase\tlabel\tlang\ngood food\tpositive\t?\n", "read.tsv: .* in column 'lang'"),
    ],
)
def test_bad_files_say_what_is_wrong(as_annotations, text, message):
    with pytest.raises(InputError, match=message):
        as_annotations(text)


def test_conflicting_spellings_are_named_and_left_out(saved, caplog):
    first = saved("phrase\tlabel\nçok güzel\tpositive\nkötü oda\tnegative\n", "a.tsv")
    second = saved("phrase\tlabel\nCOK GUZEL\tneutral\nkötü oda\tnegative\n", "b.tsv")
    assert read_annotations([first, second], "tr")["phrase"].to_list() == ["kötü oda"]
    assert f"is positive in {first} but" in caplog.text
    assert f"is neutral in {second}" in caplog.text


def test_an_edited_classified_table_gives_only_its_edits(as_annotations):
    edited = CLASSIFIED.with_columns(label=pl.Series(["positive", "positive", "neutral", "positive"]))
    assert as_annotations(edited, "tr").select("phrase", "label").rows() == [("çok korkunç", "positive")]


def test_labels_win_by_key_and_the_score_follows(as_annotations):
    labels = as_annotations({"COK KORKUNC": "positive", "çok güzel": "neutral", "oda servisi": "n"}, "tr")
    assert apply_annotations(CLASSIFIED, labels, "tr").select("label", "score", "source").rows() == [
        ("positive", 0.8, "annotated"),
        ("neutral", 0, "annotated"),
        ("negative", -0.5, "annotated"),
        ("positive", 0.7, "model"),
    ]


def test_a_polar_phrase_stays_in_the_lexicon_when_the_corpus_loses_it(as_annotations):
    labels = as_annotations({"geç geldi": "negative", "ana kapı": "neutral"}, "tr")
    table = apply_annotations(CLASSIFIED, labels, "tr")
    assert table["phrase"].to_list() == [*CLASSIFIED["phrase"], "geç geldi"]
    entry = select_entries(table, "tr", 0.99).select(
        "phrase", "polarity", "confidence", "frequency", "source"
    )
    assert entry.rows() == [("geç geldi", "negative", 1.0, None, "annotated")]


def test_a_table_without_counts_keeps_its_rows(as_annotations):
    bare = CLASSIFIED.drop("frequency")
    assert apply_annotations(bare, as_annotations({"geç geldi": "negative"}, "tr"), "tr").equals(bare)


def test_a_label_finds_its_own_spelling_before_another_of_its_key(as_annotations):
    table = pl.DataFrame({"phrase": ["great rooms", "great room", "bad beds"]})
    labels = as_annotations({"great room": "p", "bad bed": "n", "odd lift": "o"})
    assert locate(labels, table, "en")["row"].to_list() == [1, 2, None]
