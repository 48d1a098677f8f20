import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.extraction.counting import merge_rows


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 1), st.integers(-9, 9), st.integers(-9, 9))))
def test_rows_merge_as_in_a_group_by(rows):
    rows = pl.DataFrame(rows, dict.fromkeys(["id", "kind", "sum", "most"], pl.Int64), orient="row")
    rows = rows.with_columns(name=pl.format("{}/{}", "id", "kind"))
    expected = rows.group_by("id", "kind", "name").agg(pl.col("sum").sum(), pl.col("most").max())
    merged = merge_rows(rows, ["id", "kind"], ["sum"], ["most"])
    assert sorted(merged.rows()) == sorted(expected.rows())
