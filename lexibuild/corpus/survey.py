"""Which columns of a table hold the text and the labels. The whole table decides, a piece at a time."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from lexibuild.corpus.labels import Seen, read_labels
from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError
from lexibuild.tables.columns import LABEL_NAMES, LABEL_WORDS, RATING_NAMES, TEXT_NAMES, listing, plain
from lexibuild.tables.reading import useful_columns

_PROSE = r"\p{L}\S*\s+\S*\p{L}"
# Flags such as `verified` are true, false or N, so those do not mark a column as labels.
_LABEL_WORDS = set(LABEL_WORDS) - {"true", "false", "p", "n"}


@dataclass
class Survey:
    name: str
    options: CorpusOptions
    rows: int = 0
    filled: Counter[str] = field(default_factory=Counter)  # [column] cells
    prose: Counter[str] = field(default_factory=Counter)  # [column] cells of several words
    values: dict[str, dict[str, Seen] | None] = field(default_factory=dict)  # [column] if it may hold labels

    def add(self, table: pl.DataFrame) -> None:
        for cells in table:
            self.filled[cells.name] += cells.count()
            self.prose[cells.name] += int(cells.str.contains(_PROSE).sum())
            values = self.values.setdefault(cells.name, {})
            if values is None or not self._may_hold_labels(cells):
                self.values[cells.name] = None
                continue
            rows = cells.to_frame("cell").with_row_index("row", self.rows + 1).drop_nulls()
            found = rows.group_by("cell", maintain_order=True).agg(pl.col("row").first(), pl.len())
            for cell, row, count in found.rows():
                values.setdefault(cell, Seen(row)).count += count
        self.rows += len(table)

    def _may_hold_labels(self, cells: pl.Series) -> bool:
        if plain(cells.name) in {*LABEL_NAMES, *RATING_NAMES, plain(self.options.label_column or "label")}:
            return True
        cells = cells.drop_nulls()
        # One cell rules out most columns, before their distinct cells are sought.
        return all(plain(cell) in _LABEL_WORDS for part in (cells.head(1), cells) for cell in part.unique())

    @property
    def columns(self) -> list[str]:
        return useful_columns(self.filled, self.name)

    def _named(self, names: frozenset[str]) -> list[str]:
        return [column for column in self.columns if plain(column) in names]

    def column(self, wanted: str, option: str) -> str:
        if found := [wanted] if wanted in self.columns else self._named(frozenset([plain(wanted)])):
            return found[0]
        raise InputError(
            f"{self.name}: no column named {wanted!r} (columns: {listing(self.columns)}). Check {option}."
        )

    def text_columns(self) -> list[str]:
        """Those chosen, or else the one that is named as text, or else the one that holds prose."""
        if self.options.text_columns:
            return [self.column(name, "--text-column") for name in self.options.text_columns]
        found = self._named(TEXT_NAMES)
        if len(self.columns) == 1 and not self._named(LABEL_NAMES | RATING_NAMES):
            return self.columns
        if len(found) != 1:
            found = [c for c in found or self.columns if self.prose[c] > 0.3 * self.filled[c]]
        if len(found) != 1:
            raise InputError(
                f"{self.name}: cannot tell which column holds the text (columns: {listing(self.columns)}). "
                "Choose one with --text-column, or repeat it to join several."
            )
        return found

    def labels(self) -> tuple[str | None, dict[str, int | None], str]:
        """The column of labels, each cell's label, and how they were read ("" if there are none)."""
        chosen = self.options.label_column
        if (chosen or "").lower() == "none":
            return None, {}, ""
        if column := self.column(chosen, "--label-column") if chosen else self._find_labels():
            return column, *read_labels(column, self.values[column] or {}, self.name, self.options)
        if self.options.label_map or self.options.rating_scale:
            raise InputError(
                f"{self.name}: cannot tell which column holds the labels "
                f"(columns: {listing(self.columns)}). Choose one with --label-column."
            )
        return None, {}, ""

    def _find_labels(self) -> str | None:
        """The column named as labels, or else as ratings, or else the one that holds only label words."""
        found = [c for c in self._named(LABEL_NAMES) if self.filled[c]] or self._named(RATING_NAMES)
        if not found and len(self.columns) > 1:
            texts = [self.column(name, "--text-column") for name in self.options.text_columns]
            found = [column for column in self.columns if self.values[column] and column not in texts]
        if len(found) > 1:
            raise InputError(
                f"{self.name}: the labels could be in any of the columns {listing(found)}. "
                "Choose one with --label-column, or give --label-column none."
            )
        return found[0] if found else None
