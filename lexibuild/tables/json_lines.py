"""JSON Lines, and a JSON array of objects."""

import json
import re
from collections.abc import Iterator

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.columns import column_name, valid_text
from lexibuild.tables.layout import check_size
from lexibuild.tables.sources import Source

# Numbers stay as they were typed, like the cells of any other table. Polars's reader would print them anew.
# Until then they are bytes, which tells them from strings.
_DECODER = json.JSONDecoder(
    parse_int=str.encode, parse_float=str.encode, parse_constant=lambda _: None, strict=False
)
_VALUE = re.compile(r"[^\s,]")


def is_json(source: Source) -> bool:
    return source.ending in ("jsonl", "ndjson", "json") or bool(
        re.match(rb'\s*\[?\s*\{\s*"', source.data[:200])
    )


def read_objects(source: Source) -> Iterator[pl.DataFrame]:
    """A row for each object, in pieces. A piece has a column for every key that has come so far."""
    names: dict[str, None] = {}
    waiting: list[dict[str, object]] = []
    lines = rows = size = 0
    for data in source.blocks(_last_object_end):
        found = _objects(data.decode(), str(source), lines)
        names |= {name: None for record in found for name in record}
        lines, rows, size = lines + data.count(b"\n"), rows + len(found), size + len(data)
        check_size(str(source), rows, len(names), size)
        waiting += found
        if names:
            columns = {column_name(valid_text(name)): [_cell(r.get(name)) for r in waiting] for name in names}
            yield pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
            waiting = []
    if not names:
        raise InputError(f"{source}: the file has no rows. Check that this is the right file.")


def _last_object_end(data: bytes) -> int:
    """Within an array or an object there would be a comma between the two braces."""
    place = data.rfind(b"}\n{")
    return place + 2 if place >= 0 else 0


def _objects(text: str, name: str, lines_above: int) -> list[dict[str, object]]:
    records, place = [], 0
    try:
        while start := _VALUE.search(text, place):
            place = start.start()
            value, end = _DECODER.raw_decode(text, place)
            found = value if isinstance(value, list) else [value]
            if not all(isinstance(record, dict) for record in found):
                raise json.JSONDecodeError("Expecting an object", text, place)
            records += found
            place = end
    except (json.JSONDecodeError, RecursionError) as error:
        line = lines_above + text.count("\n", 0, getattr(error, "pos", place)) + 1
        raise InputError(
            f"{name}, line {line}: broken JSON ({getattr(error, 'msg', 'nested too deeply')}). "
            'Give one object a line, such as {"text": "..."}.'
        ) from None
    return records


def _cell(value: object) -> str | None:
    if value is None or value == "":
        return None
    if isinstance(value, bytes):
        return value.decode()
    return valid_text(
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=_number)
    )


def _number(typed: bytes) -> object:
    """Python refuses to read a number of thousands of digits."""
    return json.loads(typed) if len(typed) < 100 else typed.decode()
