"""Columns of text that a workbook or JSON can hold as numbers or as true and false, with no loss."""

from collections.abc import Iterable

import polars as pl

from lexibuild.tables.columns import TEXT_NAMES, WORD_NAMES, plain

_WHOLE = "(?:0|-?[1-9][0-9]{0,10})"  # Excel shows more digits as 1.2E+11
_LONGEST = 16  # characters: Excel keeps 15 digits
_TYPES = {
    pl.Int64(): f"^{_WHOLE}$",
    pl.Float64(): rf"^(?:{_WHOLE}(?:\.0)?|(?:{_WHOLE}|-0)\.[0-9]*[1-9])$",
    pl.Boolean(): "^(?:true|false)$",
}


def cell_types(pieces: Iterable[pl.DataFrame]) -> dict[int, pl.DataType]:
    """By the place of a column, the type that all its cells have. Reviews and phrases are always text."""
    possible: dict[int, list[pl.DataType]] = {}
    for piece in pieces:
        for place, cells in enumerate(piece):
            if (
                cells.dtype == pl.String
                and cells.count()
                and plain(cells.name) not in TEXT_NAMES | WORD_NAMES
            ):
                types = possible.get(place, _TYPES) if (cells.str.len_bytes() <= _LONGEST).all() else []
                possible[place] = [dtype for dtype in types if cells.str.contains(_TYPES[dtype]).all()]
    return {place: types[0] for place, types in possible.items() if types}
