"""Frames to TSV, CSV, JSON Lines and xlsx. The same rows give the same bytes."""

import gzip
import io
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


def write_table(frame: pl.DataFrame, path: Path | None, format: str | None = None) -> None:
    """Write to `path`, or to standard output for None and `-`. The format is the ending's, or else TSV."""
    path = Path(path or "-")
    format = format or {"json": "jsonl", "ndjson": "jsonl"}.get(ending(path))
    if format is None:
        format = ending(path) if ending(path) in FORMATS else "tsv"
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a table format. Use: {', '.join(FORMATS)}.")
    write_bytes(_serialise(frame, path, format), path)


def write_bytes(data: bytes, path: Path) -> None:
    """To standard output for `-`, and compressed for `.gz`."""
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, compresslevel=6, mtime=0)
    if str(path) == "-":
        write_stdout(data)
        return
    with whole_file(path) as temporary:
        temporary.write_bytes(data)


def _serialise(frame: pl.DataFrame, path: Path, format: str) -> bytes:
    # Decimals have no -0.0 or NaN, and print six times as fast as floats.
    fixed = cs.float().cast(pl.Float64).cast(pl.Decimal(38, DECIMALS), strict=False)
    names = (cs.categorical() | cs.enum()).cast(pl.String)
    frame = frame.with_columns(fixed if format in ("tsv", "csv") else fixed.cast(pl.Float64), names)
    if format == "xlsx":
        return to_workbook(frame, path)
    data = io.BytesIO()
    if format == "jsonl":
        frame.write_ndjson(data)
    else:
        header = escape(pl.Series(frame.columns, dtype=pl.String))
        columns = [escape(c).replace("", None) if c.dtype == pl.String else c for c in frame]
        pl.DataFrame(dict(zip(header, columns, strict=True))).write_csv(
            data,
            separator="," if format == "csv" else "\t",
            # A quoted header tells the reader that no quote is a stray one.
            quote_style="non_numeric" if format == "tsv" and has_row_like_cell(frame) else "necessary",
        )
    return data.getvalue()
