"""Spreadsheet workbooks, in and out."""

import io
import logging
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.layout import MAX_CELLS, SAMPLE_ROWS, Layout, find_layout
from lexibuild.tables.sources import Source, zip_members

log = logging.getLogger(__name__)

_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767


def read_cells(source: Source) -> tuple[Layout, Iterator[pl.DataFrame]]:
    """Every row from the header on, as strings, of the first sheet with the most familiar header."""
    from python_calamine import CalamineError, CalamineWorkbook

    for member in zip_members(source):
        if member.path.parent.name == "worksheets":
            _check_extent(source, member.data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        found = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        sheets = {sheet.name: sheet.to_python() for sheet in found}
    except CalamineError as error:
        raise InputError(f"{source}: cannot read this workbook ({error}). Save it again as xlsx.") from None
    tables = {name: [[_text(cell) for cell in row] for row in rows] for name, rows in sheets.items() if rows}
    if not tables:
        raise InputError(f"{source}: the workbook is empty. Check that this is the right file.")
    layouts = {name: find_layout(rows[:SAMPLE_ROWS]) for name, rows in tables.items()}
    name = max(layouts, key=lambda name: layouts[name].known)
    if len(tables) > 1:
        log.warning("%s: read only the sheet %r, of %d.", source, name, len(tables))
    columns = zip(*tables[name][layouts[name].title_rows :], strict=True)
    cells = [pl.Series(str(n), column, pl.String).replace("", None) for n, column in enumerate(columns)]
    return layouts[name], iter([pl.DataFrame(cells)])


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _check_extent(source: Source, sheet: bytes) -> None:
    """The reader sets memory aside for the whole rectangle, however few cells are filled."""
    xml = pl.Series([sheet.decode(errors="replace")])
    places = xml.str.extract_all(r"""\sr=["'][A-Z]{1,3}[0-9]{1,9}["'][^>]*[^/]>""").explode().drop_nulls()
    if places.is_empty():
        return
    last = max(places.str.extract("([A-Z]+)").unique(), key=lambda letters: (len(letters), letters))
    columns = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(last)))
    rows = places.str.extract("([0-9]+)").cast(pl.Int64).top_k(1).item()
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{source}: a sheet reaches to {last}{rows}, past the limit of {MAX_CELLS:,} cells. "
            "Delete the stray cells, or save it as CSV."
        )


def to_workbook(frame: pl.DataFrame, path: Path | str) -> bytes:
    import xlsxwriter

    longest = frame.select(pl.col(pl.String).str.len_chars().max())
    if len(frame) > _EXCEL_ROWS or any((column[0] or 0) > _EXCEL_CHARACTERS for column in longest):
        raise InputError(
            f"{path}: xlsx holds at most {_EXCEL_ROWS:,} rows and {_EXCEL_CHARACTERS:,} characters a cell. "
            "Write .tsv or .csv instead."
        )
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(frame):
            sheet.write_string(0, place, column.name, bold)
            numeric = column.dtype.is_numeric()
            write = sheet.write_number if numeric else sheet.write_string
            for row, cell in enumerate((column if numeric else column.cast(pl.String)).to_list(), 1):
                if isinstance(cell, str) and cell.startswith("<r>"):
                    # XlsxWriter would copy such a string into the file as markup.
                    sheet.write_rich_string(row, place, "<", "r", cell[2:])
                elif cell is not None:
                    write(row, place, cell)
    return data.getvalue()
