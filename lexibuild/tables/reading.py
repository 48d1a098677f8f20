"""Any table that a user has saved, as a frame of strings."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables import delimited, workbooks
from lexibuild.tables.columns import column_name, listing, plain
from lexibuild.tables.decoding import decoded
from lexibuild.tables.json_lines import is_json, read_objects
from lexibuild.tables.sources import Source, open_source
from lexibuild.tables.totals import without_totals

log = logging.getLogger(__name__)


def read_table(path: Path, *, lang: str | None = None, list_of: str | None = None) -> pl.DataFrame:
    """TSV, CSV, JSON Lines or xlsx, told by its content. Columns are String, and an empty cell is null.

    A table with no header row gets the column names `1`, `2`, ... With `list_of`, a single column that has
    no familiar header gets that name instead, and its first line is never taken for one.
    """
    return parse_table(decoded(open_source(path), lang), list_of)


def header_names(path: Path) -> set[str]:
    """The `plain` names in a table's header, even if a row further down is broken."""
    source = decoded(open_source(path))
    if source.is_workbook or is_json(source):
        return set(map(plain, next(table_pieces(source)).columns))
    return set(map(plain, delimited.sniff(source.data)[1].first_row))


def parse_table(source: Source, list_of: str | None = None) -> pl.DataFrame:
    """The table in a `decoded` source, without empty rows."""
    table = _without_empty_rows(pl.concat(table_pieces(source, list_of), how="diagonal"))
    return table.select(useful_columns({column.name: column.count() for column in table}, str(source)))


def useful_columns(filled: dict[str, int], name: str) -> list[str]:
    """From the number of filled cells in each column: all but those that have no header and no cells."""
    if kept := [column for place, column in enumerate(filled, 1) if filled[column] or column != str(place)]:
        return kept
    raise empty_file(name)


def table_pieces(source: Source, list_of: str | None = None) -> Iterator[pl.DataFrame]:
    """The rows of a `decoded` source, a few MB at a time. Only a single column keeps its empty rows."""
    if not source.data or source.data.isspace():
        raise empty_file(str(source))
    if is_json(source):
        yield from read_objects(source)
        return
    layout, pieces = (workbooks if source.is_workbook else delimited).read_cells(source)
    is_single = sum(bool(cell.strip()) for cell in layout.first_row) < 2
    is_list = list_of is not None and is_single and not layout.known
    if is_list:
        layout = replace(layout, has_header=False)
    if layout.title_rows:
        log.info("%s: the table starts at row %d.", source, layout.title_rows + 1)
    if layout.has_header and not layout.known:
        log.info("%s: took the first row as the header: %s.", source, listing(layout.first_row, 5))

    first = next(pieces)
    header = first.row(0) if layout.has_header else [list_of if is_list else None, *[None] * first.width]
    names = dict(zip(first.columns, _names(header), strict=False))
    named = (piece.rename(names) for piece in chain([first.slice(layout.has_header)], pieces))
    del first
    yield from named if is_single else without_totals(map(_without_empty_rows, named), str(source))


def _names(header: list[str | None] | tuple[str | None, ...]) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = column_name((cell or "").strip() or str(place))
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    return list(names)


def _without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    if frame.to_series().str.contains(r"^\S").sum() == len(frame):
        return frame
    return frame.filter(pl.any_horizontal(pl.nth(n).str.contains(r"\S") for n in range(frame.width)))


def empty_file(name: str) -> InputError:
    return InputError(f"{name}: the file is empty. Check that this is the right file.")
