import polars as pl
import pytest

from lexibuild.errors import InputError
from lexibuild.evaluation.gold import Gold
from lexibuild.evaluation.leaks import refuse_overlap, warn_of_examples

SEEN = "The soup came cold and nobody said sorry."


def gold(*texts):
    return Gold("gold.tsv", pl.DataFrame({"text": texts}), None, 0)


def test_a_test_file_must_differ_from_the_training_data(caplog):
    refuse_overlap(gold("a", "b"), gold("c", "d"))
    assert not caplog.text
    refuse_overlap(gold("a", "b"), gold("b", "c", "d"))
    assert "1 of its 3 texts" in caplog.text
    with pytest.raises(InputError, match="2 of its 2 texts"):
        refuse_overlap(gold("a", "b"), gold("b", "a"))


def test_a_lexicons_examples_betray_its_corpus(caplog):
    entries = pl.DataFrame({"example": [SEEN, "Great food.", None]})
    warn_of_examples(entries, gold("Great food.", "Never again."))
    assert not caplog.text
    warn_of_examples(entries, gold(f"We went on Friday. {SEEN}", "Never again."))
    assert "1 of 2 hold one of its examples" in caplog.text
