"""The escape that keeps a spreadsheet from running a TSV or CSV cell as a formula.

One apostrophe goes before the cell. A cell that already looks escaped gets one too, so it can be undone.
"""

import polars as pl

from lexibuild.tables.columns import NUMBER

_FORMULA = r"'*\s*[=+\-@]"


def escape(cells: pl.Series) -> pl.Series:
    rows = cells.str.contains(f"^{_FORMULA}").arg_true()
    rows = rows.filter(~cells.gather(rows).str.contains(f"^{NUMBER}$"))
    return cells.clone().scatter(rows, "'" + cells.gather(rows)) if len(rows) else cells


def unescape(cells: pl.Series) -> pl.Series:
    return cells.str.replace(f"^'({_FORMULA})", "${1}") if cells.str.starts_with("'").any() else cells
