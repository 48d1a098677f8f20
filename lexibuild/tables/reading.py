"""Any table that a user has saved, as a frame of strings."""

import json
import logging
import re
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables import delimited, workbooks
from lexibuild.tables.columns import listing, numbers, plain, require
from lexibuild.tables.formulas import unescape
from lexibuild.tables.sources import Source, load, to_utf8

__all__ = ["numbers", "read_table", "require"]

log = logging.getLogger(__name__)

_HEAD_BYTES = 200_000


def read_table(path: Path, *, lang: str | None = None, encoding: str | None = None) -> pl.DataFrame:
    """TSV, CSV, JSON Lines or xlsx, told by its content. Columns are String, and an empty cell is null.

    A table with no header row gets the column names `1`, `2`, ...
    """
    return without_empty_rows(parse_table(decoded(load(path), lang, encoding)))


def header_names(path: Path) -> set[str]:
    """The `plain` names in a table's header, even if a row further down is broken."""
    source = decoded(_beginning(path), None, None)
    if source.is_workbook or is_json(source):
        return set(map(plain, parse_table(source).columns))
    return set(map(plain, delimited.sniff(source.data)[1].first_row))


def _beginning(path: Path) -> Source:
    """The first lines of a large TSV or CSV. Packed and UTF-16 files hold zero bytes, and are read whole."""
    if path.suffix in (".tsv", ".csv") and path.is_file() and path.stat().st_size > _HEAD_BYTES:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if b"\0" not in head and b"\n" in head:
            return Source(path, head[: head.rindex(b"\n")])
    return load(path)


def decoded(source: Source, lang: str | None, encoding: str | None) -> Source:
    """A workbook as it is, and anything else as UTF-8."""
    return source if source.is_workbook else Source(source.path, to_utf8(source, lang, encoding))


def is_json(source: Source) -> bool:
    return source.ending in ("jsonl", "ndjson", "json") or bool(
        re.match(rb'\s*\[?\s*\{\s*"', source.data[:200])
    )


def parse_table(source: Source) -> pl.DataFrame:
    """The table in a `decoded` source, with its empty rows."""
    if not source.data or source.data.isspace():
        raise InputError(f"{source}: the file is empty. Check that this is the right file.")
    if source.is_workbook:
        cells, layout = workbooks.read_cells(source)
    elif is_json(source):
        return _parse_json(source)
    else:
        cells, layout = delimited.read_cells(str(source), source.data)
        cells = pl.DataFrame([unescape(column) for column in cells])
    if layout.title_rows:
        log.info("%s: the table starts at row %d.", source, layout.title_rows + 1)

    if layout.has_header and not layout.known:
        log.info("%s: took the first row as the header: %s.", source, listing(layout.first_row, 5))

    header = cells.row(0) if layout.has_header else [None] * cells.width
    columns: dict[str, pl.Series] = {}
    for place, (cell, column) in enumerate(zip(header, cells.slice(layout.has_header), strict=True), 1):
        name = (cell or "").strip()
        if name or column.null_count() < len(column):
            name = _column_name(name or str(place))
            while name in columns:
                name = f"{name} ({place})"
            columns[name] = column
    if not columns:
        raise InputError(f"{source}: the file is empty. Check that this is the right file.")
    return pl.DataFrame(columns)


def _column_name(name: str) -> str:
    """Polars takes `*` and `^...$` for patterns, so such a name is put in brackets."""
    return f"({name})" if re.fullmatch(r"\*|\^.*\$", name, re.DOTALL) else name


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    first = frame.to_series()
    if not first.has_nulls() and not first.str.starts_with(" ").any():
        return frame
    return frame.filter(pl.any_horizontal(pl.nth(n).str.contains(r"\S") for n in range(frame.width)))


def _parse_json(source: Source) -> pl.DataFrame:
    """One object a line, or one array of objects."""
    text = source.data.decode()
    # Numbers stay as they were typed, like the cells of any other table.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    gap, records, place = re.compile(r"[\s,]*"), [], 0
    try:
        while (place := gap.match(text, place).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, place)
            found = value if isinstance(value, list) else [value]
            if not all(isinstance(record, dict) for record in found):
                raise json.JSONDecodeError("Expecting an object", text, place)
            records += found
            place = end
    except (json.JSONDecodeError, RecursionError) as error:
        line = text.count("\n", 0, getattr(error, "pos", place)) + 1
        raise InputError(
            f"{source}, line {line}: broken JSON ({getattr(error, 'msg', 'nested too deeply')}). "
            'Give one object a line, such as {"text": "..."}.'
        ) from None
    names = dict.fromkeys(name for record in records for name in record)
    delimited.check_size(str(source), len(records), len(names), len(text))
    if not names:
        raise InputError(f"{source}: the file has no rows. Check that this is the right file.")
    return pl.DataFrame(
        {
            _column_name(_json_cell(name) or ""): pl.Series(
                [_json_cell(r.get(name)) for r in records], dtype=pl.String
            )
            for name in names
        }
    )


def _json_cell(value: object) -> str | None:
    if value is None or value == "":
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # An emoji cut in half leaves a lone surrogate, which UTF-8 cannot hold.
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
