"""Whether a quote in a TSV or CSV opens a cell of several lines, or is a stray one in a row of its own."""

import re

import polars as pl

from lexibuild.tables.columns import LABEL_WORDS, MISSING, NUMBER, plain
from lexibuild.tables.layout import Row

ONE_COLUMN = "\0"  # a separator that no text holds
_NUMBER = re.compile(rf"{NUMBER}(?:\s*/\s*[0-9]+)?")
_DECIMAL_COMMA = re.compile(",(?<=[0-9],)(?=[0-9])")


def may_span_rows(frame: pl.DataFrame, separator: str) -> pl.Series:
    """[row] whether a cell has a line break and, if there are several columns, a separator."""
    found = pl.repeat(False, len(frame), eager=True)
    for cells in frame.select(pl.col(pl.String)):
        rows = cells.str.contains(separator if frame.width > 1 else "", literal=True).arg_true()
        found.scatter(rows.filter(cells.gather(rows).str.contains("[\r\n]")), True)
    return found


def spans_rows(row: Row, separator: str, width: int) -> bool:
    """Whether two stray quotes have made one row of several: most of its lines are rows like it."""
    masked = (_masked(cell, separator) for cell in row)
    lines = [line for line in separator.join(masked).split("\n") if line.strip()]
    whole = [line.split(separator) for line in lines if line.count(separator) >= width - 1]
    if len(whole) < max(2, len(lines) / 2):
        return False
    # Quotes in different columns shift the cells, which then say nothing about their columns.
    model = row if _has_width(row, width) else [""] * width
    alike = [cells for cells in whole if _is_like(cells, model, separator, width)]
    if any(map(_kind, model)):
        return len(alike) > len(lines) / 2
    if separator == "\t":
        return len(alike) > 0.75 * len(lines)
    # Prose has commas too. So with no values to go by it takes more lines, with names where the row has them.
    names = [place for place, cell in enumerate(model[:width]) if cell and not _is_prose(cell)]
    named = sum(not any(_is_prose(cells[place]) for place in names) for cells in alike)
    return named > max(2, 0.75 * len(lines))


def _masked(cell: str, separator: str) -> str:
    """Without the separators that surely part no cells: in a cell of one line, or only in `8,5`."""
    if "\n" not in cell:
        return cell.replace(separator, "_")
    if separator != "," or not _DECIMAL_COMMA.search(cell):
        return cell
    lines = ((line, _DECIMAL_COMMA.sub(".", line)) for line in cell.split("\n"))
    return "\n".join(line if "," in pointed else pointed for line, pointed in lines)


def breaks_off(row: Row, opening: int, following: Row, separator: str, width: int) -> bool:
    """Whether a row whose cell `opening` has an unclosed quote runs on in the `following` one."""
    if _has_width(row, width) and any(map(_kind, row[opening + 1 :])):
        return False
    # The next review may be a mere `good` or `10`.
    following = [row[place] if place == opening else cell for place, cell in enumerate(following)]
    return not (_is_like(row, following, separator, width) and _is_like(following, row, separator, width))


def _is_like(row: Row, model: Row, separator: str, width: int) -> bool:
    """Whether it is a whole row, with a number or a label wherever the model has one."""
    if not _has_width(row, width):
        return False
    pairs = list(zip(row, model, strict=False))
    if separator == "\t":
        pairs = [(cell, other) for cell, other in pairs if cell.strip().lower() not in MISSING]
    elif any(cell.startswith(" ") and not other.startswith(" ") for cell, other in pairs[1:]):
        return False  # the comma of prose
    return all(_kind(cell) == kind for cell, other in pairs if (kind := _kind(other)))


def _has_width(row: Row, width: int) -> bool:
    return len(row) >= width and not "".join(row[width:]).strip()


def _kind(cell: str) -> str | None:
    """Of a value, as opposed to text."""
    if _is_prose(cell):
        return None
    return "number" if _NUMBER.fullmatch(cell.strip()) else "label" if plain(cell) in LABEL_WORDS else None


def _is_prose(cell: str) -> bool:
    return len(cell) > 40 or "\n" in cell or cell.rstrip().endswith((".", "!", "?"))
