"""Frames to TSV, CSV, JSON Lines and xlsx. The same rows give the same bytes."""

import gzip
import io
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexibuild.errors import InputError
from lexibuild.tables.delimited import has_row_like_cell
from lexibuild.tables.files import whole_file, write_stdout
from lexibuild.tables.formulas import escape
from lexibuild.tables.sources import ending
from lexibuild.tables.workbooks import to_workbook

FORMATS = ("tsv", "csv", "jsonl", "xlsx")
DECIMALS = 4
_BATCH = 16_384  # rows turned into bytes at once
_THREADS = 4  # Polars writes a batch on one core


def write_table(frame: pl.DataFrame, path: Path | None, format: str | None = None) -> None:
    """Write to `path`, or to standard output for None and `-`. The format is the ending's, or else TSV."""
    write_pieces([frame], [frame], path, format)


def write_pieces(
    pieces: Iterable[pl.DataFrame],
    texts: Iterable[pl.DataFrame],
    path: Path | None,
    format: str | None = None,
) -> None:
    """A table that is made as it is written. `texts` have any of its cells that hold a line break."""
    path = Path(path or "-")
    format = format or {"json": "jsonl", "ndjson": "jsonl"}.get(ending(path))
    if format is None:
        format = ending(path) if ending(path) in FORMATS else "tsv"
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a table format. Use: {', '.join(FORMATS)}.")
    # A quoted header tells the reader that no quote is a stray one.
    quote_all = format == "tsv" and any(map(has_row_like_cell, texts))
    frames = [pl.concat(pieces)] if format == "xlsx" else pieces
    data = (_serialise(frame, path, format, quote_all, not n) for n, frame in enumerate(frames))
    write_bytes(chain.from_iterable(data), path)


def write_bytes(data: bytes | Iterator[bytes], path: Path) -> None:
    """To standard output for `-`, and compressed for `.gz`."""
    pieces = iter([data]) if isinstance(data, bytes) else data
    if path.suffix.lower() == ".gz":
        pieces = (gzip.compress(piece, compresslevel=6, mtime=0) for piece in pieces)
    if str(path) == "-":
        for piece in pieces:
            write_stdout(piece)
        return
    with whole_file(path) as temporary, temporary.open("wb") as file:
        file.writelines(pieces)


def _serialise(
    frame: pl.DataFrame, path: Path, format: str, quote_all: bool, is_first: bool
) -> Iterator[bytes]:
    # Decimals have no -0.0 or NaN, and print six times as fast as floats.
    fixed = cs.float().cast(pl.Float64).cast(pl.Decimal(38, DECIMALS), strict=False)
    fixed = fixed if format in ("tsv", "csv") else fixed.cast(pl.Float64)
    frame = frame.with_columns((cs.categorical() | cs.enum()).cast(pl.String))
    if format == "xlsx":
        yield to_workbook(frame.with_columns(fixed), path)
        return
    header = escape(pl.Series(frame.columns, dtype=pl.String))

    def batch(start: int) -> bytes:
        rows, data = frame.slice(start, _BATCH).with_columns(fixed), io.BytesIO()
        if format == "jsonl":
            rows.write_ndjson(data)
        else:
            columns = [escape(c).replace("", None) if c.dtype == pl.String else c for c in rows]
            pl.DataFrame(dict(zip(header, columns, strict=True))).write_csv(
                data,
                include_header=is_first and not start,
                separator="," if format == "csv" else "\t",
                quote_style="non_numeric" if quote_all else "necessary",
            )
        return data.getvalue()

    ahead: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, max(len(frame), 1), _BATCH):
            ahead.append(pool.submit(batch, start))
            if len(ahead) == _THREADS:
                yield ahead.popleft().result()
        yield from map(Future.result, ahead)
