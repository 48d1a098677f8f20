"""The text of a TSV or CSV to rows, one at a time, whatever its quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from lexibuild.errors import InputError
from lexibuild.tables.layout import Row
from lexibuild.tables.strays import ONE_COLUMN, breaks_off, spans_rows

_QUOTED = '"(?P<quoted>(?:[^"]++|"")*+)"'
_LONGEST_CELL = 50  # lines that a CSV's only column may have in quotes, with no sign that they are one cell


@cache
def _cell(separator: str) -> re.Pattern[str]:
    stop = re.escape(separator) + r"\n"
    # A space may follow a separator, as in `1, "good, cheap"`.
    return re.compile(rf"(?: ?{_QUOTED} *|(?P<bare>[^{stop}]*+))(?P<end>[{stop}]|\Z)")


def _row(text: str, place: int, limit: int, separator: str) -> tuple[Row, int, int | None]:
    """A row, its end, and the cell whose quote is left open. A quote that encloses no cell is text."""
    row: Row = []
    cell, opening = _cell(separator), None
    while True:
        found = cell.match(text, place, limit)
        assert found
        bare, place = found["bare"], found.end()
        if bare and bare.count('"') % 2:
            opening = len(row) if bare.startswith(('"', ' "')) else None
        row.append(found["quoted"].replace('""', '"') if bare is None else bare)
        if found["end"] != separator:
            return row, place, opening


def _line(text: str, place: int, separator: str) -> tuple[Row, int, int | None]:
    """The same, where no quote reaches past the end of the line."""
    return _row(text, place, text.find("\n", place) + 1 or len(text), separator)


def quotes_all(text: str, separator: str) -> bool:
    """Whether the first cell is in quotes, which says that no later pair of quotes is a stray one."""
    found = re.match(rf'{_QUOTED}(?P<end>{re.escape(separator)}"?|\n|\Z)', text)
    return bool(found and ("\n" not in found["quoted"] or found["end"].endswith('"')))


def first_rows(text: str, separator: str) -> Iterator[tuple[Row, int]]:
    """Each row and its end, as well as can be told before the table's width is known."""
    place, may_stray = 0, separator != ONE_COLUMN and not quotes_all(text, separator)
    while place < len(text):
        row, end, _ = _row(text, place, len(text), separator)
        if may_stray and text.find("\n", place, end - 1) >= 0 and spans_rows(row, separator, len(row)):
            row, end, _ = _line(text, place, separator)
        yield row, end
        place = end


@dataclass
class Splitter:
    """Of one table, a piece at a time. It refuses a row whose end is in doubt."""

    name: str
    separator: str
    width: int
    is_csv: bool  # by its name
    quotes_all: bool
    unclosed: tuple[Row, int, int] | None = None  # the last row, its cell with an open quote, and its line

    def doubts(self, row: Row) -> bool:
        """Whether a row of several lines may be several rows."""
        if self.quotes_all:
            return False
        if self.width > 1:
            return spans_rows(row, self.separator, self.width)
        # With no other column to go by, only a doubled quote shows that a program has quoted the cell.
        return '"' not in row[0] and row[0].count("\n") >= (_LONGEST_CELL if self.is_csv else 1)

    def rows(self, text: str, line: int) -> Iterator[Row]:
        """`line` is the number of the text's first."""
        place = 0
        while place < len(text):
            row, end, opening = _row(text, place, len(text), self.separator)
            if (breaks := text.count("\n", place, end - 1)) and self.doubts(row):
                if self.separator != "\t" or self.width == 1:
                    raise InputError(
                        f"{self.name}, line {line}: cannot tell whether the quotes here and on line "
                        f"{line + breaks} enclose one cell or are strays in separate rows. Remove them if "
                        'they are strays, or else put "quotes" around the first name in the header.'
                    )
                (row, end, _), opening, breaks = _line(text, place, self.separator), None, 0
            if self.unclosed and any(cell.strip() for cell in row):
                self._check_unclosed(*self.unclosed, row)
                self.unclosed = None
            if len(row) > self.width and any(cell.strip() for cell in row[self.width :]):
                raise InputError(
                    f"{self.name}, line {line}: {len(row)} cells, but the table has {self.width} columns. "
                    f'Put "quotes" around a cell that holds {self.separator!r}, and double any quote in it.'
                )
            if opening is not None:
                self.unclosed = row, opening, line + breaks
            yield row
            place, line = end, line + breaks + 1

    def _check_unclosed(self, row: Row, opening: int, line: int, following: Row) -> None:
        if (
            breaks_off(row, opening, following, self.separator, self.width)
            if self.width > 1
            else self.is_csv or self.quotes_all
        ):
            raise InputError(
                f"{self.name}, line {line}: a quote opens a cell and nothing closes it. Close the cell and "
                'double any quote in it (""), or remove the quote. If the file is cut off, get a whole copy.'
            )
