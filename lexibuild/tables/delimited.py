"""TSV and CSV: the separator, quotes, and where rows end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.errors import InputError
from lexibuild.tables.formulas import unescape
from lexibuild.tables.layout import SAMPLE_ROWS, Layout, Row, check_size, find_layout
from lexibuild.tables.sources import Source

_SAMPLE_BYTES = 100_000
_BLOCK = 1 << 18
_ONE_COLUMN = "\0"  # a separator that no text holds


def _sample(data: bytes) -> str:
    return data[:_SAMPLE_BYTES].decode(errors="ignore")


def sniff(data: bytes) -> tuple[str, Layout]:
    """The separator that gives a familiar header or, failing that, rows of one width."""
    sample = _sample(data)
    ranked = []
    for separator in ("\t", ";", ",", "|", _ONE_COLUMN):
        rows = [row for row, _ in islice(_rows(sample, separator, _quotes_all(sample)), SAMPLE_ROWS)]
        layout = find_layout(rows)
        if layout.known > 1 and not layout.title_rows:
            return separator, layout
        widths = [len(row) for row in rows[layout.title_rows :] if any(row)]
        even = widths.count(layout.width) / max(len(widths), 1)
        if layout.width > 1 and (layout.known or even >= (0.5 if separator == "\t" else 0.8)):
            # Decimal commas and prose split evenly at commas too, so the order of the separators decides.
            ranked.append(((layout.known, True, even > 0.9), separator, layout))
        elif separator == _ONE_COLUMN:
            ranked.append(((layout.known, False, False), separator, layout))
    return max(ranked, key=lambda choice: choice[0])[1:]


def _rows(text: str, separator: str, quotes_all: bool) -> Iterator[tuple[Row, int]]:
    """Each row and its end. Unlike in the csv module, a quote that does not enclose a cell is text."""
    stop = re.escape(separator) + r"\n"
    # A space may follow a separator, as in `1, "good, cheap"`.
    quoted, unquoted = r' ?"(?P<quoted>(?:[^"]++|"")*+)" *', f"(?P<bare>[^{stop}]*+)"
    cell, bare = (
        re.compile(rf"(?:{kind})(?P<end>[{stop}]|\Z)") for kind in (f"{quoted}|{unquoted}", unquoted)
    )
    place, may_stray = 0, separator == "\t" and not quotes_all
    row: Row = []
    while place < len(text) or row:
        found = cell.match(text, place)
        assert found
        if found["quoted"] is not None and not (may_stray and _spans_rows(text, found)):
            row.append(found["quoted"].replace('""', '"'))
        else:
            found = found if found["quoted"] is None else bare.match(text, place)
            assert found
            row.append(found["bare"])
        place = found.end()
        if found["end"] != separator:
            yield row, place
            row = []


def _quotes_all(text: str) -> bool:
    """Whether a TSV's first cell is in quotes, which says that no later quote is a stray one."""
    return text.startswith('"') and not next(_rows(text, "\t", False))[0][0].startswith('"')


def _spans_rows(text: str, quoted: re.Match[str]) -> bool:
    """Whether two stray quotes in a TSV only look like one cell: every line they touch is a whole row."""
    if "\n" not in quoted["quoted"] or "\t" not in quoted["quoted"]:
        return False
    end = text.find("\n", quoted.end("quoted"))
    lines = text[text.rfind("\n", 0, quoted.start()) + 1 : end if end >= 0 else None].split("\n")
    return len({line.count("\t") for line in lines if line}) == 1


def _quotes(data: bytes) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """The bytes, and [quote] its place."""
    array = np.frombuffer(data, np.uint8)
    blocks = range(0, len(array) + 1, _BLOCK)  # small enough for the processor's cache
    return array, np.concatenate([np.flatnonzero(array[n : n + _BLOCK] == ord('"')) + n for n in blocks])


def _last_row_end(separator: str, data: bytes) -> int:
    """After the last line feed that lies in no quoted cell, whatever follows. `data` begins with a row.

    Quotes inside a cell are doubled. So the runs of an odd number of quotes on either side of a quoted line
    feed are those that open and close its cell, and stand beside a separator.
    """
    array, quotes = _quotes(data)
    # [run] its first quote and its last
    first, last = quotes[np.diff(quotes, prepend=-2) > 1], quotes[np.diff(quotes, append=len(data) + 1) > 1]
    odd = (last - first) % 2 == 0
    first, last, edges = first[odd], last[odd], list(f"{separator}\n ".encode())
    opens = np.isin(array[first - 1], edges) | (first == 0)
    closes = np.isin(array.take(last + 1, mode="clip"), edges) | (last + 1 == len(data))
    # [run + 1] the stretch before it
    starts, ends = np.append(0, last), np.append(first, len(data))
    for stretch in np.flatnonzero(~(np.append(False, opens) & np.append(closes, True)))[::-1]:
        if end := data.rfind(b"\n", starts[stretch], ends[stretch]) + 1:
            return end
    return 0


def _quotes_are_standard(data: bytes, separator: str) -> bool:
    """Whether every quote opens a cell, closes one or is doubled. Polars misreads any other."""
    array, quotes = _quotes(data)
    if len(quotes) % 2:
        return False
    opening, closing = quotes[::2], quotes[1::2]
    beside = np.concatenate([opening[opening > 0] - 1, closing[closing < len(array) - 1] + 1])
    return bool(np.isin(array[beside], list(f'{separator}\n"'.encode())).all())


def read_cells(source: Source) -> tuple[Layout, Iterator[pl.DataFrame]]:
    """Every row from the header on, as strings, in pieces."""
    separator, layout = sniff(source.data)
    sample = _sample(source.data)
    titles = islice(_rows(sample, separator, _quotes_all(sample)), layout.title_rows)
    title = sample[: max((end for _, end in titles), default=0)].encode()
    table = replace(source, data=source.data[len(title) :])
    return layout, _pieces(table, separator, layout.width, title.count(b"\n"))


def _pieces(source: Source, separator: str, width: int, lines: int) -> Iterator[pl.DataFrame]:
    """`lines` are those above the source."""
    size, quotes_all = 0, _quotes_all(_sample(source.data))
    # Polars takes the width from the first line, and would pass over empty ones there.
    ruler = (separator.join("x" * width) + "\n").encode()
    for data in source.blocks(partial(_last_row_end, separator)):
        above, lines, size = lines, lines + data.count(b"\n"), size + len(data)
        check_size(str(source), lines, width, size)
        data = ruler + data
        cells = _read_standard(data, separator)
        if cells is None:
            cells = _read_any(data.decode(), separator, quotes_all, str(source), above)
        yield pl.DataFrame({str(n): unescape(column) for n, column in enumerate(cells.slice(1))})


def _read_any(text: str, separator: str, quotes_all: bool, name: str, first_line: int) -> pl.DataFrame:
    found = _rows(text, separator, quotes_all)
    first, start = next(found)
    rows: list[Sequence[str | None]] = [first]
    width = len(first)
    for row, end in found:
        if any(cell.strip() for cell in row[width:]):
            line = first_line + text.count("\n", 0, start)
            raise InputError(
                f"{name}, line {line}: {len(row)} cells, but the table has {width} columns. "
                f'Put "quotes" around a cell that holds {separator!r}, and double any quote inside it.'
            )
        rows.append([cell or None for cell in row[:width]] + [None] * (width - len(row)))
        start = end
    return pl.DataFrame(rows, {str(n): pl.String for n in range(width)}, orient="row")


def _read_standard(data: bytes, separator: str) -> pl.DataFrame | None:
    """The fast path, for rows that follow RFC 4180."""
    if not _quotes_are_standard(data, separator):
        return None
    try:
        cells = pl.read_csv(data, separator=separator, has_header=False, infer_schema=False, null_values="")
    except pl.exceptions.PolarsError:
        return None
    # Only `_rows` can tell such a cell from two stray quotes.
    return None if separator == "\t" and b'"' in data and has_row_like_cell(cells) else cells


def has_row_like_cell(frame: pl.DataFrame) -> bool:
    """Whether a cell holds both a tab and a line break."""
    tabbed = (c.filter(c.str.contains("\t", literal=True)) for c in frame if c.dtype == pl.String)
    return any(cells.str.contains("\n", literal=True).any() for cells in tabbed)
