import polars as pl

from lexibuild.tagging.spelling import EDGE, LOWER, MARK, NUMBER, TITLE, UPPER, spell


def groups(hashes):
    """For each word, the first word with the same hash."""
    hashes = hashes.tolist()
    return [hashes.index(value) for value in hashes]


def test_plain_spelling_levels_case_accents_and_stretching_but_not_double_letters():
    spelling = spell(pl.Series(["çok", "ÇOK", "cok", "çooook", "çook", "1984", "2001"]))
    assert groups(spelling.plain) == [0, 0, 0, 0, 4, 5, 5]
    assert groups(spelling.exact) == [0, 0, 2, 3, 4, 5, 5]


def test_affixes_stay_inside_their_word():
    spelling = spell(pl.Series(["geldi", "di", "kaldı", "gelir", "di"]))
    assert groups(spelling.suffixes[2]) == [0, 1, 0, 3, 1]
    assert groups(spelling.prefixes[2]) == [0, 1, 2, 0, 1]
    assert groups(spelling.suffixes[5]) == groups(spelling.prefixes[5]) == [0, 1, 2, 3, 1]


def test_shapes():
    shapes = spell(pl.Series(["iyi", "İyi", "İYİ", "3'te", "!", ""])).shape
    assert shapes.tolist() == [LOWER, TITLE, UPPER, NUMBER, MARK, EDGE]
