"""TSV and CSV: the separator, quotes, and where rows end."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.tables.formulas import unescape
from lexibuild.tables.layout import SAMPLE_ROWS, Layout, check_size, find_layout
from lexibuild.tables.sources import Source
from lexibuild.tables.splitting import Splitter, first_rows, quotes_all
from lexibuild.tables.strays import ONE_COLUMN, may_span_rows

_SAMPLE_BYTES = 100_000
_BLOCK = 1 << 18


def _sample(data: bytes) -> str:
    return data[:_SAMPLE_BYTES].decode(errors="ignore")


def sniff(data: bytes) -> tuple[str, Layout]:
    """The separator that gives a familiar header or, failing that, rows of one width."""
    sample = _sample(data)
    ranked = []
    for separator in ("\t", ";", ",", "|", ONE_COLUMN):
        rows = [row for row, _ in islice(first_rows(sample, separator), SAMPLE_ROWS)]
        layout = find_layout(rows)
        if layout.known > 1 and not layout.title_rows:
            return separator, layout
        widths = [len(row) for row in rows[layout.title_rows :] if any(row)]
        even = widths.count(layout.width) / max(len(widths), 1)
        if layout.width > 1 and (layout.known or even >= (0.5 if separator == "\t" else 0.8)):
            # Decimal commas and prose split evenly at commas too, so the order of the separators decides.
            ranked.append(((layout.known, True, even > 0.9), separator, layout))
        elif separator == ONE_COLUMN:
            ranked.append(((layout.known, False, False), separator, layout))
    return max(ranked, key=lambda choice: choice[0])[1:]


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
    titles = islice(first_rows(sample, separator), layout.title_rows)
    title = sample[: max((end for _, end in titles), default=0)].encode()
    table = replace(source, data=source.data[len(title) :])
    return layout, _pieces(table, separator, layout.width, title.count(b"\n"))


def _pieces(source: Source, separator: str, width: int, lines: int) -> Iterator[pl.DataFrame]:
    """`lines` are those above the source."""
    size, trusted = 0, quotes_all(_sample(source.data), separator)
    splitter = Splitter(str(source), separator, width, source.ending == "csv", trusted)
    for data in source.blocks(partial(_last_row_end, separator)):
        above, lines, size = lines, lines + data.count(b"\n"), size + len(data)
        check_size(str(source), lines, width, size)
        cells = _read_standard(data, splitter)
        if cells is None:
            found = splitter.rows(data.decode(), above + 1)
            rows = [[cell or None for cell in row[:width]] + [None] * (width - len(row)) for row in found]
            cells = pl.DataFrame(rows, {str(n): pl.String for n in range(width)}, orient="row")
        yield pl.DataFrame({str(n): unescape(column) for n, column in enumerate(cells)})


def _read_standard(data: bytes, splitter: Splitter) -> pl.DataFrame | None:
    """The fast path, for rows that follow RFC 4180 and leave no doubt."""
    separator = splitter.separator
    if splitter.unclosed or not _quotes_are_standard(data, separator):
        return None
    # Polars takes the width from the first line, and would pass over empty ones there.
    ruled = (separator.join("x" * splitter.width) + "\n").encode() + data
    try:
        cells = pl.read_csv(ruled, separator=separator, has_header=False, infer_schema=False, null_values="")
    except pl.exceptions.PolarsError:
        return None
    if b'"' in data and not splitter.quotes_all:
        doubtful = cells.filter(may_span_rows(cells, separator)).fill_null("")
        if any(splitter.doubts(list(row)) for row in doubtful.iter_rows()):
            return None
    return cells.slice(1)
