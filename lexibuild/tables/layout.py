"""Where a table starts, whether it has a header, and how large it may be."""

import re
from collections import Counter
from dataclasses import dataclass

from lexibuild.errors import InputError
from lexibuild.tables.columns import HEADER_NAMES, LABEL_WORDS, MISSING, NUMBER, plain

MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
SAMPLE_ROWS = 200

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Where a table starts. `known` counts the header's familiar names."""

    title_rows: int
    has_header: bool
    first_row: Row
    known: int = 0

    @property
    def width(self) -> int:
        return len(self.first_row)


def find_layout(rows: list[Row]) -> Layout:
    """The header among a table's first rows, below any title or empty rows."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    for place, cells in enumerate(filled[:60]):
        known = sum(len(cell) < 40 and plain(cell) in HEADER_NAMES for cell in cells)
        titles = (
            len(above) < len(cells) or "".join(above).startswith(("#", "sep=")) for above in filled[:place]
        )
        below_title = all(titles) or not filled[place - 1]
        if known > 1 or (known and below_title and not _has_number(cells)):
            return Layout(place, True, rows[place], known)

    usual = Counter(len(cells) for cells in reversed(filled) if cells).most_common(1)
    if not usual:
        return Layout(0, False, [""])
    place = next(place for place, cells in enumerate(filled) if len(cells) >= usual[0][0])
    first, cells = rows[place], filled[place]
    recurs = any(a == b != "" for row in rows[place + 1 :] for a, b in zip(first, row, strict=False))
    has_label = any(len(cell) > 1 and plain(cell) in LABEL_WORDS for cell in cells)
    # A number that is mistyped or missing is still no name.
    has_value = any(cell.lower() in MISSING or re.search(r"\d[.,]\d|^#.*[!?]$", cell) for cell in cells)
    is_data = _has_number(cells) or has_value or has_label or recurs or (len(cells) == 1 and " " in cells[0])
    return Layout(place, not is_data, first)


def _has_number(cells: Row) -> bool:
    return any(re.fullmatch(NUMBER, cell) for cell in cells)


def check_size(name: str, rows: int, columns: int, size: int) -> None:
    """Refuse a small file that would be a vast table of missing cells."""
    if columns > MAX_COLUMNS or rows * columns > max(MAX_CELLS, size):
        raise InputError(
            f"{name}: {columns:,} columns or more, past the limit of {MAX_COLUMNS:,} columns and "
            f"{MAX_CELLS:,} missing cells. Put each review in a row of its own."
        )
