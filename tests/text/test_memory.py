import polars as pl
import pytest

from lexibuild.text import memory
from lexibuild.text.memory import WordMemory

BATCHES = [["oda", "temiz"], ["temiz"], [], ["küçük", "oda", "!!", "temiz"], ["!!", "küçük"]]


@pytest.mark.parametrize(
    ("room", "worked_out"),
    [(100, ["oda", "temiz", "küçük", "!!"]), (2, ["oda", "temiz", "küçük", "!!", "!!", "küçük"])],
)
def test_a_word_is_worked_out_once_while_there_is_room(monkeypatch, room, worked_out):
    monkeypatch.setattr(memory, "_REMEMBERED", room)
    known, asked = WordMemory(), []

    def backwards(words):
        asked.extend(words)
        return words.str.reverse().to_frame("answer")

    for words in BATCHES:
        answers, rows = known.recall(pl.Series(words, dtype=pl.String), backwards)
        assert answers["answer"].gather(rows).to_list() == [word[::-1] for word in words]
    assert asked == worked_out
