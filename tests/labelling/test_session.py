from contextlib import contextmanager

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.errors import InputError
from lexibuild.labelling.annotations import read_annotations
from lexibuild.labelling.evidence import examples_of, read_examples
from lexibuild.labelling.journal import earlier_labels, open_journal
from lexibuild.labelling.learner import choose_learner
from lexibuild.labelling.questions import Questions
from lexibuild.labelling.session import Session
from lexibuild.labelling.sheet import write_sheet

NO_LABELS = read_annotations([], "en")


@contextmanager
def sitting(table, path, learner=None):
    with open_journal(path, "en") as journal:
        yield Session(Questions(table, "en", earlier_labels(path, [], "en"), learner), journal, "ayse")


def on_disk(path):
    return earlier_labels(path, [], "en").select("phrase", "label").rows()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.lists(st.sampled_from(["positive", "neutral", None, "undo"]), max_size=10), st.booleans())
def test_the_file_holds_exactly_the_standing_answers(candidates, tmp_path_factory, actions, active):
    path, history = tmp_path_factory.mktemp("sitting") / "labels.tsv", []
    learner = choose_learner("en", ClassifyOptions(embeddings="none"), from_scratch=True) if active else None
    with sitting(candidates[:5], path, learner) as session:
        for action in actions:
            if action == "undo":
                session.undo()
                assert not history or session.current["phrase"] == history.pop()[0]
            elif session.current:
                history.append((session.current["phrase"], action))
                session.answer(action)
            assert on_disk(path) == [row for row in history if row[1]]
            assert session.left == 5 - len(dict(history))
            assert (session.current is None) == (len(history) == 5)


def test_a_second_sitting_asks_only_what_is_left(candidates, tmp_path):
    path = tmp_path / "labels.csv"
    with sitting(candidates[:3], path) as session:
        session.answer("positive")
        skipped = session.current["phrase"]
        session.answer(None)
        session.answer("neutral")
    with sitting(candidates[:3], path) as session:
        assert (session.current["phrase"], session.left) == (skipped, 1)
        assert session.counts == {"positive": 1, "neutral": 1}
    assert [file.name for file in tmp_path.iterdir()] == ["labels.csv"]


def test_other_columns_and_edits_made_meanwhile_are_kept(candidates, saved):
    path = saved("Phrase\tLabel\tnote\nold phrase\tneutral\tunsure\n")
    with sitting(candidates, path) as session:
        session.answer("positive")
        path.write_text(path.read_text().replace("unsure", "certain"))
        session.answer("negative")
    assert pl.read_csv(path, separator="\t").select("label", "note", "sampling").rows() == [
        ("neutral", "certain", None),
        ("positive", None, "uniform"),
        ("negative", None, "uniform"),
    ]


def test_two_sittings_cannot_share_a_file(candidates, tmp_path):
    path = tmp_path / "labels.tsv"
    with (
        sitting(candidates, path),
        pytest.raises(InputError, match="another `annotate`"),
        open_journal(path, "en"),
    ):
        pass


@pytest.mark.parametrize(
    "header", ["phrase\tfrequency", "phrase\tlabel\tp_wellformed\tp_subjective\tp_positive"]
)
def test_other_tables_are_not_written_to(saved, header):
    with pytest.raises(InputError), open_journal(saved(header + "\n"), "en"):
        pass


def test_random_order_is_the_same_for_everyone_and_asks_a_key_once(candidates):
    def asked(table):
        return table["phrase"].gather(Questions(table, "en", NO_LABELS, None).ranked({})).to_list()

    variant = pl.DataFrame({"phrase": ["Zorby rooms", None]})
    assert asked(candidates) == asked(pl.concat([candidates[::-1].select("phrase"), variant]))
    assert asked(candidates) != candidates["phrase"].to_list()


def test_active_order_turns_to_what_the_labels_do_not_cover(as_annotations):
    nouns = [f"no{a}{b}" for a in "bdfgkmprtv" for b in "aiou"]
    table = pl.DataFrame(
        {"phrase": [f"{word} {noun}" for word in ("zorby", "glumpy", "wibbly") for noun in nouns]}
    )
    known = {f"{word} {noun}": key for word, key in (("zorby", "p"), ("glumpy", "n")) for noun in nouns[:30]}
    learner = choose_learner("en", ClassifyOptions(embeddings="none"), from_scratch=True)
    table = table[:90]  # 10 of each word are open
    questions = Questions(table, "en", as_annotations(known), learner)
    asked = table["phrase"].gather(questions.ranked(questions.known))
    assert len(asked) == 30
    assert asked[:10].str.starts_with("wibbly").sum() >= 8


def test_a_filled_sheet_reads_back_and_its_text_stays_text(tmp_path):
    table = pl.DataFrame({"phrase": ["=1+1 stars", "3 may", "<r>a b</r>"], "example": "=HYPERLINK(1)"})
    path = tmp_path / "batch.xlsx"
    write_sheet(Questions(table, "en", NO_LABELS, None), 10, "ayse", {}, path)
    book = openpyxl.load_workbook(path)
    assert {cell.data_type for row in book.active for cell in row if cell.value} == {"s"}
    for phrase, label, *_ in book.active.iter_rows(min_row=2):
        label.value = {"=1+1 stars": "Negative ", "3 may": "o"}.get(phrase.value)
    book.save(path)
    assert sorted(read_annotations([path], "en").select("phrase", "label", "annotator").rows()) == [
        ("3 may", "neutral", "ayse"),
        ("=1+1 stars", "negative", "ayse"),
    ]


def test_examples_beside_the_table_are_shown_too(saved):
    path = saved("phrase\tsentence\nnice view\tA nice view.\nnice view\tWhat a nice view!\n", "examples.tsv")
    examples = read_examples(path.with_name("candidates.tsv"), "en")
    found = examples_of({"phrase": "nice view", "example": "A nice view."}, examples)
    assert found == ["A nice view.", "What a nice view!"]
