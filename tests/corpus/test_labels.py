import polars as pl
import pytest

from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import corpus_from
from lexibuild.errors import InputError


def labels(cells, column="rating", **options):
    table = pl.DataFrame({column: cells.split("|")}).with_row_index("text")
    table = table.with_columns(pl.col("text").cast(pl.String).str.zfill(3))
    return corpus_from(table, "tr", CorpusOptions(**options)).reviews["label"].to_list()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Positive| neg |NEUTRAL|n/a", [1, -1, 0, None]),
        ("OLUMLU|Olumsuz|TARAFSIZ|nötr", [1, -1, 0, 0]),
        ("0|1", [-1, 1]),
        ("-1|0|1", [-1, 0, 1]),
        ("1|2|3|4|5", [-1, -1, 0, 1, 1]),
        ("0,5|2,0|2,5|3,5|4,5", [-1, -1, 0, 0, 1]),
        ("4/5|2 / 5|7/10|3.0 out of 5 stars", [1, -1, 1, 0]),
        ("★★★★☆|★☆☆☆☆|5 yıldız", [1, -1, 1]),
        ("1|4|5|6|7|10", [-1, -1, 0, 0, 1, 1]),
        ("0|30|50|70|100", [-1, -1, 0, 1, 1]),
    ],
)
def test_words_and_usual_scales_need_no_option(cells, expected):
    assert labels(cells) == expected


@pytest.mark.parametrize("cells", ["0|1|2", "1|2", "1|2|3", "0|1|2|3|4", "10|30|50", "1|5|" * 20 + "99"])
def test_numbers_that_could_mean_two_things_name_the_options(cells):
    with pytest.raises(InputError, match=r"--label-map.*--rating-scale"):
        labels(cells)


def test_options_settle_what_the_numbers_mean():
    assert labels("0|1.0|2", label_map="0=neutral, 1=olumlu, 2=neg") == [0, 1, -1]
    assert labels("Like|1|5", label_map="like=none") == [None, -1, 1]
    assert labels("1|2|3", rating_scale="1-3") == [-1, 0, 1]
    assert labels("4|5", rating_scale="1-10") == [-1, 0]


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ("positive|meh", {}, "data row 2: 'meh'"),
        ("5|1|55|4", {}, "data row 3: '55'.*outside the others' 1 to 5"),
        ("5|1|99|4", {}, "data row 3: '99'.*outside the others' 1 to 5"),
        ("5|-4|1", {}, "data row 2: '-4'.*outside the others' 1 to 5"),
        ("1|5|" * 20 + "6|44", {}, "data row 41: '6'.*1 to 5 .2 rows"),
        ("0|1|11|0", {}, "data row 3: '11'.*0 to 1"),
        ("1|3|2", {}, "data row 2: '3'.*is the highest"),
        ("5|7", {"rating_scale": "1-5"}, "data row 2: '7'.*outside 1-5"),
        ("5", {"rating_scale": "five"}, "--rating-scale five"),
        ("5", {"label_map": "5=great"}, "cannot read '5=great'"),
    ],
)
def test_a_bad_cell_or_option_is_named(cells, options, message):
    with pytest.raises(InputError, match=message):
        labels(cells, **options)
