"""The rows of sums and means that a spreadsheet has below its data."""

import logging
import re
from collections.abc import Iterable, Iterator

import polars as pl

from lexibuild.tables.columns import NUMBER, listing, plain, to_numbers

log = logging.getLogger(__name__)

_TOTAL = re.compile(
    "(genel|ara|grand|sub|overall)?(toplam|totals?|(?P<mean>ortalama|average|avg|mean))"
    "(puan|yorum|rating|score|stars|reviews)?"
)
_HELD_BACK = 1000  # rows
_MOST = 5


def without_totals(pieces: Iterable[pl.DataFrame], name: str) -> Iterator[pl.DataFrame]:
    """The same pieces but for such rows. The last rows read wait until it is known whether more follow."""
    pieces = iter(pieces)
    rows = next(pieces)
    for piece in pieces:
        if len(rows) > _HELD_BACK:
            yield rows[:-_HELD_BACK]
        rows = pl.concat([rows.tail(_HELD_BACK), piece])
    last = rows.tail(_HELD_BACK)
    headings = _headings(last) if rows.width > 1 else []
    if len(headings) == 1 and _may_be_data(headings[0], last):
        headings = []
    if headings:
        log.info("%s: left out the totals below the table: %s.", name, listing(headings))
    yield rows.head(len(rows) - len(headings))


def _headings(rows: pl.DataFrame) -> list[str]:
    """Of the last rows that hold only a word such as `Total` and numbers. A word list has no capitals."""
    headings: list[str] = []
    for row in reversed(rows.slice(1).tail(_MOST).rows()):
        words = [cell for cell in row if cell and re.search(r"\w", cell) and not _is_figure(cell)]
        if len(words) != 1 or not words[0].strip()[0].isupper() or not _TOTAL.fullmatch(plain(words[0])):
            break
        headings.insert(0, words[0])
    return headings


def _is_figure(cell: str) -> bool:
    return bool(re.fullmatch(rf"\s*(%?{NUMBER}(?:[.,][0-9]+)*\s*(%|/\s*[0-9]+)?\s*|=.*)", cell))


def _may_be_data(heading: str, rows: pl.DataFrame) -> bool:
    """`Average` is also a review, where its numbers are whole or half and none is its column's mean."""
    found = _TOTAL.fullmatch(plain(heading))
    if not found or found["mean"] != found[0]:
        return False
    values = [cells for cells in map(to_numbers, rows) if cells[-1] is not None]
    return all(2 * cells[-1] % 1 == 0 and not _is_mean(cells) for cells in values)


def _is_mean(cells: pl.Series) -> bool:
    above = cells[:-1].drop_nulls()
    return len(above) > 1 and abs(above.sum() / len(above) - cells[-1]) <= 0.05
