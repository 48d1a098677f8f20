"""The rows of sums and means that a spreadsheet has below its data."""

import logging
import re
from collections.abc import Iterable, Iterator

import polars as pl

from lexibuild.tables.columns import NUMBER, listing, plain, to_numbers

log = logging.getLogger(__name__)

_COUNTED = "(?:yorum|adet|kay[ıi]t|sat[ıi]r|reviews?|ratings|rows)"
# These match a `plain` cell.
_MEAN = "(genel|overall)?(ortalama|average|avg|mean)"
_TOTAL = re.compile(
    f"(genel|ara|grand|sub|overall)?(toplam|totals?|{_MEAN})"
    f"(puan|rating|score|stars|[0-9]*{_COUNTED}(sayisi)?)?"
    f"|{_COUNTED}?(sayi|sayisi|adet|adedi|count)|numberof{_COUNTED}|puanortalamasi|sum"
)
_BESIDE_TOTALS = re.compile("min(imum)?|ma(x|ks)(imum)?|med[iy]an|endusuk|enyuksek|lowest|highest")
_HELD_BACK = 1000  # rows
_MOST = 8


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
    if headings:
        log.info("%s: left out the totals below the table: %s.", name, listing(headings))
    yield rows.head(len(rows) - len(headings))


def _headings(rows: pl.DataFrame) -> list[str]:
    """Of the last rows that hold only a word such as `Total` and numbers. A word list has no capitals."""
    headings: list[str] = []
    is_certain = False
    for place in reversed(range(1, len(rows))[-_MOST:]):
        row, above = rows.row(place), rows.head(place)
        words = [n for n, cell in enumerate(row) if cell and re.search(r"\w", cell) and not _is_figure(cell)]
        if len(words) != 1 or not (heading := row[words[0]].strip())[0].isupper():
            break
        # A word in a column of numbers, such as the rows' own, is no review.
        column = above.head(max(len(rows) - _MOST, 2)).to_series(words[0])
        is_misplaced = to_numbers(column).count() == column.count() > 0
        if _TOTAL.fullmatch(plain(heading)):
            is_certain = is_certain or is_misplaced or not _may_be_review(heading, rows.head(place + 1))
        elif not (is_misplaced or _BESIDE_TOTALS.fullmatch(plain(heading))):
            break
        headings.insert(0, heading)
    return headings if is_certain else []


def _is_figure(cell: str) -> bool:
    number = rf"%?{NUMBER}(?:[.,][0-9]+)*\s*(%|/\s*[0-9]+|{_COUNTED})?"
    return bool(re.fullmatch(rf"\s*({number}\s*|=.*)", cell, re.IGNORECASE))


def _may_be_review(heading: str, rows: pl.DataFrame) -> bool:
    """`Average` is also a review, unless a number in its row, the last, looks worked out."""
    if heading.endswith(":") or not re.fullmatch(_MEAN, plain(heading)):
        return False
    values = [cells for cells in map(to_numbers, rows) if cells[-1] is not None]
    return not any(_is_worked_out(cells[-1], cells[:-1].drop_nulls()) for cells in values)


def _is_worked_out(value: float, above: pl.Series) -> bool:
    """A fraction that is new to its column, and is its mean or is finer than its whole and half numbers."""
    if value % 1 == 0 or value in above:
        return False
    is_mean = len(above) > 1 and abs(float(above.sum()) / len(above) - value) <= 0.05
    return is_mean or (2 * value % 1 != 0 and (2 * above % 1 == 0).all())
