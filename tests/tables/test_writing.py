import json

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexibuild.errors import InputError
from lexibuild.tables.reading import read_table
from lexibuild.tables.writing import write_pieces, write_table

RISKY = ["=1+1", "+90 555", "- iyi", "@ali", " =A1", "'=kept", "-0.5", "<r><t>x</t></r>"]


def test_standard_output_gets_tsv_with_fixed_decimals(capsys):
    write_table(pl.DataFrame({"n": [1, 2, None, 4], "x": [1 / 3, -1e-9, float("nan"), 1e17]}), None)
    assert capsys.readouterr().out == "n\tx\n1\t0.3333\n2\t0.0000\n\t\n4\t100000000000000000.0000\n"


def test_formulas_get_one_apostrophe_in_csv_and_numbers_none(tmp_path):
    write_table(pl.DataFrame({"=text": RISKY}), tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text().splitlines()
    assert lines == ["'=text", "'=1+1", "'+90 555", "'- iyi", "'@ali", "' =A1", "''=kept", *RISKY[-2:]]


def test_json_lines_are_verbatim(tmp_path):
    write_table(pl.DataFrame({"text": ["=1+1"], "x": [2 / 3]}), tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"text": "=1+1", "x": 0.6667}


def test_workbook_cells_are_strings_and_numbers_never_formulas(tmp_path):
    write_table(pl.DataFrame({"text": RISKY, "x": 0.5}), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(text, "s") for text in RISKY]
    assert sheet["B2"].value == 0.5


def test_a_cell_too_long_for_excel_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write_table(pl.DataFrame({"text": ["a" * 40_000]}), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_table_with_no_rows_keeps_its_header(tmp_path):
    write_table(pl.DataFrame(schema={"phrase": pl.String, "score": pl.Float64}), tmp_path / "a.tsv")
    table = read_table(tmp_path / "a.tsv")
    assert (table.columns, len(table)) == (["phrase", "score"], 0)


@pytest.mark.parametrize("ending", ["tsv", "csv", "tsv.gz", "json", "jsonl", "xlsx"])
@given(st.lists(st.text("aş=+-@'\",;\t\n 1", min_size=1), min_size=1, max_size=6))
def test_any_text_reads_back_unchanged(tmp_path_factory, ending, texts):
    path = tmp_path_factory.getbasetemp() / f"back.{ending}"
    table = pl.DataFrame({"text": texts, "label": "positive"})
    write_table(table, path)
    assert read_table(path).equals(table)


@pytest.mark.parametrize("ending", ["tsv", "csv"])
@pytest.mark.parametrize("columns", [["text"], ["text", "rating"]])
def test_a_cell_that_looks_like_rows_reads_back_unchanged(tmp_path, ending, columns):
    table = pl.DataFrame({"text": ["a,5\nb,1\nc", "a\t5\n" * 60 + "c"], "rating": "4"}).select(columns)
    write_table(table, tmp_path / f"a.{ending}")
    assert read_table(tmp_path / f"a.{ending}").equals(table)


@pytest.mark.parametrize("count", [0, 1, 20_000])
def test_json_is_one_array(tmp_path, count):
    write_table(pl.DataFrame({"n": range(count)}), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == [{"n": n} for n in range(count)]


@pytest.mark.parametrize("name", ["a.xls", "a.parquet", "a.ods", "a.tsv.zip"])
def test_an_ending_that_we_do_not_write_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"cannot write.*\.tsv, \.csv, \.json, \.jsonl or \.xlsx"):
        write_table(pl.DataFrame({"n": [1]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["5", None, "-12"], [5, None, -12]),
        (["4", "5.0", "-0.123456"], [4, 5, -0.123456]),
        *(([cell, "1"], [cell, "1"]) for cell in ["007", "123456789012", "4,5", "1.200", "+90", "1e3"]),
    ],
)
def test_a_column_of_plain_numbers_is_written_as_numbers(tmp_path, cells, expected):
    pieces = [pl.DataFrame({"text": ["10"], "n": pl.Series([cell], dtype=pl.String)}) for cell in cells]
    for name in ("a.json", "a.xlsx"):
        write_pieces(pieces, pieces, tmp_path / name)
    assert json.loads((tmp_path / "a.json").read_text()) == [{"text": "10", "n": n} for n in expected]
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1:] == [
        ("10", n) for n in expected
    ]


def test_true_and_false_stay_so_in_json(tmp_path):
    write_table(pl.DataFrame({"verified": ["true", "false"]}), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == [{"verified": True}, {"verified": False}]


def test_a_long_table_keeps_its_order_and_has_one_header(capsys):
    write_table(pl.DataFrame({"n": range(100_000)}), None)
    assert capsys.readouterr().out.split() == ["n", *map(str, range(100_000))]
