import gzip
import io
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexibuild.errors import InputError
from lexibuild.tables import sources
from lexibuild.tables.columns import numbers, require
from lexibuild.tables.decoding import decoded
from lexibuild.tables.reading import read_table
from lexibuild.tables.sources import Source

CLEAN = "phrase\tscore\nışık çok şık\t1\nİyi değil\t2\nnone\tNA\n"
ROWS = [("ışık çok şık", "1"), ("İyi değil", "2"), ("none", "NA")]
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "windows-1254": CLEAN.encode("cp1254"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "commas": CLEAN.replace("\t", ",").encode(),
    "semicolons": CLEAN.replace("\t", ";").encode(),
    "excel's sep line": ("sep=;\n" + CLEAN.replace("\t", ";")).encode(),
    "title rows": ("Sözlük, taslak\n\n" + CLEAN).encode(),
    "padded title": ("Sözlük\t\n\t\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n\n\t\n").encode(),
    "trailing separator": CLEAN.replace("\n", "\t\n").encode(),
    "trailing separator below the header": CLEAN.replace("1\n", "1\t\n").encode(),
    "spaced header": CLEAN.replace("phrase\t", " phrase \t").encode(),
    "json lines": "\n".join(f'{{"phrase": "{a}", "score": "{b}"}}' for a, b in ROWS).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(data, name="table.csv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_table(tmp_path / name, **options)

    return read


def workbook(cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    table = read(SAVED[way])
    assert (table.columns, table.rows()) == (["phrase", "score"], ROWS)


def test_the_language_picks_the_code_page_and_an_encoding_overrides_it(read):
    assert read(b"text\n\xfd\xf0\n", lang="tr").item() == "ığ"
    assert read(b"text\n\xfd\xf0\n", lang="en").item() == "ýð"
    assert decoded(Source(Path("a"), "да".encode("cp1251")), encoding="cp1251").data == "да".encode()


def test_one_damaged_byte_is_named_and_does_not_garble_the_rest(read):
    with pytest.raises(InputError, match="line 3: not UTF-8"):
        read("text\nçok güzel\nşık ".encode() + b"\xfd\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_half_an_emoji_does_not_turn_the_byte_order(read, encoding):
    data = "\ufefftext\trating\r\ngreat food\t5\r\nbad \ud83d\t1\r\n".encode(encoding, "surrogatepass")
    assert read(data).rows() == [("great food", "5"), ("bad \ufffd", "1")]


def test_damaged_utf16_is_named_with_its_line(read):
    with pytest.raises(InputError, match="line 3: this UTF-16 file ends in the middle"):
        read("text\nĊ 😊\nbad\n".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="line 3: not UTF-16LE"):
        read("text\ngood\nbad \ud83d\n".encode("utf-16-le", "surrogatepass"))


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf", "Zs", "Zl", "Zp", "P"]), min_size=1))
def test_valid_utf8_is_never_taken_for_a_code_page(text):
    assert decoded(Source(Path("a"), text.encode())).data == text.encode()


@pytest.mark.parametrize(
    "below", ["Toplam;3,5", "TOTAL:;", "Average;3,5", "Ortalama;3,67", ";\nGenel Toplam;7\nOrtalama;4\n;"]
)
def test_totals_below_a_table_are_left_out_with_a_note(read, below, caplog):
    caplog.set_level("INFO")
    assert read(f"Yorum;Puan\niyi;5\nkötü;2\n{below}\n").rows() == [("iyi", "5"), ("kötü", "2")]
    assert "left out the totals" in caplog.text


@pytest.mark.parametrize("last", ["Average;3", "total;7", "Total rubbish;1", "Total;neutral"])
def test_a_last_row_that_only_looks_like_totals_stays(read, last):
    assert read(f"text;score\ngood;5\nbad;2\n{last}\n").row(2) == tuple(last.split(";"))


@pytest.mark.parametrize(
    "last", [["Average,3"], ["Overall average,3"], ["Average,3", "Ortalama,3"], ["Max,5"]]
)
def test_a_review_rated_at_the_mean_is_no_total(read, last):
    assert len(read("\n".join(["text,rating", "great food,5", "bad food,1", *last]))) == 2 + len(last)


@pytest.mark.parametrize(
    "below",
    [
        "TOPLAM;;6\nOrtalama;;3\nYorum sayısı;;2",
        "Toplam:;2 yorum;3",
        "Adet;2;2\nToplam;;6",
        ";Total: 2 reviews;\n;Max;5",
        "Ortalama;;3\nStandart sapma;;2,8",
    ],
)
def test_counts_and_other_figures_go_with_the_totals(read, below):
    assert read(f"No;Yorum;Puan\n1;iyi;5\n2;kötü;1\n{below}\n")["Yorum"].to_list() == ["iyi", "kötü"]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Great" they said "twice"', "fine"],
        ['"never closed', "fine"],
        ['a 5" screen', 'a 7" screen'],
        ['"opens here', "plain", 'closes here"'],
    ],
)
def test_stray_quotes_in_a_tsv_are_text(read, texts):
    assert read("text\tn\n" + "".join(f"{text}\t1\n" for text in texts))["text"].to_list() == texts


def test_quoted_cells_hold_separators_quotes_and_line_breaks(read):
    assert read('text,n\r\n"a, ""b""\r\nc",1\r\n"",2\r\n').rows() == [('a, "b"\nc', "1"), (None, "2")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'text,rating\n"Great food,5\nbad service,1\nThe pizza was 12",4\nok,3\n'),
        ("a.csv", 'text;label\n"Great;pos\nno label\n12";neg\n'),
        ("a.csv", 'id,text\n1,"Great\n2,was 12"\n'),
        ("a.csv", 'text,hotel\n"Great,Ritz\nbad,Savoy\nwas 12",Ritz\n'),
        ("a.csv", 'id,title,text\n1,"Great,food\n2,bad,service\n3,pizza,12"\n'),
        ("a.csv", 'text\n"Great\n' + "bad\n" * 60 + 'was 12"\n'),
        ("a.tsv", 'text\n"Great\nbad\nwas 12"\nok\n'),
    ],
)
def test_quotes_that_may_swallow_rows_are_refused_until_the_header_is_quoted(read, name, text):
    with pytest.raises(InputError, match="line 2: cannot tell whether the quotes"):
        read(text, name)
    assert "\n" in "".join(filter(None, read(re.sub(r"^(\w+)", r'"\1"', text), name).row(0)))


def test_stray_quotes_around_a_short_tsv_row_are_text(read):
    rows = [('"Great', "5"), ("short", None), ('12"', "4")]
    assert read('text\trating\n"Great\t5\nshort\n12"\t4\n').rows() == rows


@pytest.mark.parametrize(
    ("separator", "row"),
    [
        ("\t", ("1", "Pros:\tgood food\nslow service", "4", "A")),
        ("\t", ("Pros:\tgood food\nslow service", "4")),
        (",", ("güzel,temiz\nucuz,iyi\ntavsiye", "5")),
        (",", ("puanım 8,5\ngüzel film", "5")),
        (",", ("In March, 2019\ngreat", "5")),
        (",", ("good, cheap\nclean, quiet\nfine", "Ritz")),
        (",", ("Good food,slow service.\nClean,but loud.\nFine.", "Ritz")),
        (",", ("5", "Sizes\n1,2 and 3\nfit")),
        (",", ("good\nand cheap",)),
    ],
)
def test_a_quoted_cell_whose_lines_are_no_rows_stays_whole(read, separator, row):
    header = ["text", "rating", "id", "hotel"][: len(row)]
    cells = [f'"{cell}"' if "\n" in cell else cell for cell in row]
    assert read(f"{separator.join(header)}\n{separator.join(cells)}\n").rows() == [row]


@pytest.mark.parametrize(
    "text",
    [
        'text,rating\n"the "best" pizza\never",5\nbad,1\n',
        'text,rating\n"the "best" pizza, really\never",5\n',
        'text,rating\n"great food,\nreally nice\nbut slow',
        'rating\ttext\n5\t"the "best" pizza\n\never"\n',
        '"text","rating"\n"great food\nbut slow',
        'text\n"great food\nbut slow',
    ],
)
def test_a_cell_of_several_lines_that_is_not_closed_is_refused(read, text):
    with pytest.raises(InputError, match="line 2: a quote opens a cell"):
        read(text)


def test_an_unclosed_quote_in_a_whole_row_is_text(read):
    assert read('rating,text\n5,"great\n1,bad\n')["text"].to_list() == ['"great', "bad"]


def test_commas_in_a_one_column_file_are_text(read):
    assert read("Yorum\niyi, ucuz\nkötü, pahalı\n")["Yorum"].to_list() == ["iyi, ucuz", "kötü, pahalı"]


def test_a_table_with_no_header_keeps_its_first_row(read):
    assert read("iyi;0,5\nkötü;-0,5\n").to_dict(as_series=False) == {
        "1": ["iyi", "kötü"],
        "2": ["0,5", "-0,5"],
    }


@pytest.mark.parametrize("cell", ["n/a", "#DIV/0!", "about 0.5"])
def test_a_first_row_with_a_bad_number_is_no_header(read, cell):
    assert read(f"iyi\t{cell}\nkötü\t-0.5\n").row(0) == ("iyi", cell)


def test_repeated_headers_keep_both_columns(read):
    assert read("text,text\na,b\n").rows(named=True) == [{"text": "a", "text (2)": "b"}]


def test_a_header_is_never_a_pattern(read):
    assert read("^a$,*,text\n,1,2\n").columns == ["(^a$)", "(*)", "text"]


def test_a_workbook_gives_strings_below_its_title(read):
    data = workbook({"A1": "Rapor", "A3": "Yorum", "B3": "Puan", "A4": "iyi", "B4": 4, "B5": 4.5})
    assert read(data, "a.xlsx").to_dict(as_series=False) == {"Yorum": ["iyi", None], "Puan": ["4", "4.5"]}


def test_json_keeps_keys_that_come_late_and_numbers_as_typed(read):
    assert read('{"a": 1.50}\n\n{"a": null, "b": true}\n').rows() == [("1.50", None), (None, "true")]


def test_nested_json_keeps_its_numbers(read):
    assert (
        read('{"a": {"n": 2, "s": "2", "b": [true, 0.5]}}').item() == '{"n": 2, "s": "2", "b": [true, 0.5]}'
    )


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED["gzip"])))
    assert read_table(Path("-")).rows() == ROWS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"Title\n\ntext,label\nok,1\nnice, cheap,1\n", "line 5: 3 cells"),
        (b'{"a": 1}\n{"a": \n', "line 3: broken JSON"),
        (b'{"a": ' + b"[" * 100_000, "nested too deeply"),
        (SAVED["gzip"][:-9], "cannot unpack"),
        (b"%PDF-1.7\n", "cannot read this kind of file"),
        (b"text" + b"," * 20_000 + b"\n", "limit"),
        (b"text" + b"," * 10_000 + b"\nx" * 10_000, "limit"),
        (workbook({"A1": "text", "XFD1000000": "stray"}), "reaches to XFD1000000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_with_its_name(read, data, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(data)


def test_archives_that_expand_past_the_limit_are_refused(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_EXPANDED_BYTES", 10_000)
    with pytest.raises(InputError, match="expands"):
        read(gzip.compress(b"a" * 1_000_000))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b"a" * 1_000_000)
    with pytest.raises(InputError, match="expands"):
        read(data.getvalue())
    assert len(read(gzip.compress(b"text\n" + b"".join(b"%d\n" % n for n in range(9000))))) == 9000


def test_require_forgives_case_and_spaces_and_names_what_is_missing():
    table = pl.DataFrame({"PHRASE": [" iyi "], "Document Frequency": ["2"]})
    found = require(table, "a.tsv", ["phrase"], optional=["document_frequency", "hits"])
    assert found.rows(named=True) == [{"phrase": "iyi", "document_frequency": "2"}]
    with pytest.raises(InputError, match=r"a.tsv: no column named 'label' \(columns: PHRASE"):
        require(table, "a.tsv", ["phrase", "label"])


def test_numbers_take_decimal_commas_and_gaps():
    table = pl.DataFrame({"n": ["0,125", " −2 ", None, "NA", "1e-2", "3"]})
    assert numbers(table, "n", "a.tsv").to_list() == [0.125, -2, None, None, 0.01, 3]


@pytest.mark.parametrize("cell", ["many", "inf", "1,200", "1.200"])
def test_numbers_name_the_row_of_a_bad_or_ambiguous_cell(cell):
    with pytest.raises(InputError, match=f"a.tsv, data row 2: '{cell}'"):
        numbers(pl.DataFrame({"n": ["25", cell]}), "n", "a.tsv")


PIECES = [
    b"text",
    b"label",
    b"\t",
    b",",
    b";",
    b'"',
    b"\n",
    b"\r",
    b" ",
    b"1",
    b"\xfd",
    b"\0",
    b'{"a":',
    b"}",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map(b"".join) | st.binary())
def test_any_bytes_give_strings_or_our_own_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(data)
    with suppress(InputError):
        assert set(read_table(path).dtypes) == {pl.String}
