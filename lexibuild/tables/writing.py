"""Frames to TSV, CSV, JSON, JSON Lines and xlsx. The same rows give the same bytes."""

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
from lexibuild.tables.cell_types import cell_types
from lexibuild.tables.files import whole_file, write_stdout
from lexibuild.tables.formulas import escape
from lexibuild.tables.sources import ending
from lexibuild.tables.strays import may_span_rows
from lexibuild.tables.workbooks import to_workbook

FORMATS = ("tsv", "csv", "json", "jsonl", "xlsx")
_OTHER_ENDINGS = {"": "tsv", "txt": "tsv", "tab": "tsv", "ndjson": "jsonl"}
_SEPARATORS = {"tsv": "\t", "csv": ","}
DECIMALS = 4
_BATCH = 16_384  # rows turned into bytes at once
_THREADS = 4  # Polars writes a batch on one core


def table_format(path: Path) -> str:
    """The format that an output's name asks for."""
    format = _OTHER_ENDINGS.get(ending(path), ending(path))
    if format not in FORMATS:
        raise InputError(
            f"{path}: cannot write .{format} files. End the name with .tsv, .csv, .json, .jsonl or .xlsx."
        )
    return format


def write_table(frame: pl.DataFrame, path: Path | None, format: str | None = None) -> None:
    """Write to `path`, or to standard output for None and `-`. With no format, the ending picks one."""
    write_pieces([frame], [frame], path, format)


def write_pieces(
    pieces: Iterable[pl.DataFrame],
    inputs: Iterable[pl.DataFrame],
    path: Path | None,
    format: str | None = None,
) -> None:
    """A table that is made as it is written. `inputs` are its first columns, with all of the user's text."""
    path = Path(path or "-")
    format = format or table_format(path)
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a table format. Use: {', '.join(FORMATS)}.")
    separator = _SEPARATORS.get(format)
    # A quoted header tells the reader that no quote is a stray one.
    quote_all = separator is not None and any(may_span_rows(rows, separator).any() for rows in inputs)
    types = {} if separator else cell_types(inputs)
    frames = [pl.concat(pieces)] if format == "xlsx" else pieces
    parts = (_serialise(frame, path, format, types, quote_all, not n) for n, frame in enumerate(frames))
    data = chain.from_iterable(parts)
    write_bytes(_array(data) if format == "json" else data, path)


def _array(batches: Iterable[bytes]) -> Iterator[bytes]:
    """JSON Lines as one JSON array."""
    yield b"["
    for n, lines in enumerate(filter(None, batches)):
        yield (b",\n" if n else b"\n") + lines[:-1].replace(b"\n", b",\n")
    yield b"\n]\n"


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
    frame: pl.DataFrame,
    path: Path,
    format: str,
    types: dict[int, pl.DataType],
    quote_all: bool,
    is_first: bool,
) -> Iterator[bytes]:
    # Decimals have no -0.0 or NaN, and print six times as fast as floats.
    fixed = cs.float().cast(pl.Float64).cast(pl.Decimal(38, DECIMALS), strict=False)
    fixed = fixed if format in _SEPARATORS else fixed.cast(pl.Float64)
    typed = [pl.nth(place).str.json_decode(dtype) for place, dtype in types.items()]
    frame = frame.with_columns((cs.categorical() | cs.enum()).cast(pl.String))
    if format == "xlsx":
        yield to_workbook(frame.with_columns(fixed, *typed), path)
        return
    header = escape(pl.Series(frame.columns, dtype=pl.String))

    def batch(start: int) -> bytes:
        rows, data = frame.slice(start, _BATCH).with_columns(fixed, *typed), io.BytesIO()
        if format not in _SEPARATORS:
            rows.write_ndjson(data)
        else:
            columns = [escape(c).replace("", None) if c.dtype == pl.String else c for c in rows]
            pl.DataFrame(dict(zip(header, columns, strict=True))).write_csv(
                data,
                include_header=is_first and not start,
                separator=_SEPARATORS[format],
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
