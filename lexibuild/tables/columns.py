"""Columns by name, however the header is typed, and their cells as numbers."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.sources import display_name

_SURROGATE = re.compile("[\ud800-\udfff]")


def plain(name: str) -> str:
    """A header or label without case, accents or spacing: `gorusmetni` for `Görüş_Metni `."""
    # No name is long, and normalising a whole review can be slow.
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name[:200]).lower().replace("ı", "i"))


def column_name(name: str) -> str:
    """Polars takes `*` and `^...$` for patterns, so such a name is put in brackets."""
    return f"({name})" if re.fullmatch(r"\*|\^.*\$", name, re.DOTALL) else name


def valid_text(text: str) -> str:
    """An emoji cut in half leaves a lone surrogate, which UTF-8 cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _names(names: str) -> frozenset[str]:
    return frozenset(map(plain, names.split()))


TEXT_NAMES = _names(
    "text review review_text review_body review_content comment comment_text sentence tweet feedback "
    "metin yorum yorum_metni müşteri_yorumu görüş cümle inceleme"
)
LABEL_NAMES = _names("label sentiment polarity class etiket duygu durum sınıf kutup")
RATING_NAMES = _names("rating review_rating star stars star_rating overall score puan point yıldız skor")
WORD_NAMES = _names("word phrase term token synonyms kelime sözcük ifade öbek terim")
SCORE_NAMES = _names("score tone valence weight puan skor")
HEADER_NAMES = TEXT_NAMES | LABEL_NAMES | RATING_NAMES | WORD_NAMES

_WORDS = {
    1: "positive pos p good very_positive true olumlu pozitif iyi çok_olumlu çok_iyi",
    0: "neutral neu mixed objective tarafsız nötr notr nötral orta",
    -1: "negative neg n bad very_negative false olumsuz negatif kötü çok_olumsuz çok_kötü",
}
LABEL_WORDS = {plain(word): label for label, words in _WORDS.items() for word in words.split()}

NUMBER = r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_GROUPED = "^[1-9][0-9]{0,2}[.,][0-9]{3}$"
MISSING = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none")


def named(frame: pl.DataFrame, names: frozenset[str]) -> list[str]:
    """The columns that have one of these plain names."""
    return [column for column in frame.columns if plain(column) in names]


def find_column(frame: pl.DataFrame, name: str) -> str | None:
    if name in frame.columns:
        return name
    return next(iter(named(frame, frozenset([plain(name)]))), None)


def listing(values: Iterable[str], most: int = 12) -> str:
    """Names or cells, cut short enough for a message and with no control characters."""
    shown = [re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", v[:40]) + "..." * (len(v) > 40) for v in values]
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))


def require(
    frame: pl.DataFrame, path: Path | str, columns: Iterable[str], optional: Iterable[str] = ()
) -> pl.DataFrame:
    """The frame with these columns under exactly these names, and no spaces around their cells."""
    found = {name: find_column(frame, name) for name in columns}
    if missing := [name for name, column in found.items() if column is None]:
        raise InputError(
            f"{display_name(path)}: no column named {' or '.join(map(repr, missing))} "
            f"(columns: {listing(frame.columns)}). Check that this is the right file, and its header row."
        )
    found |= {name: find_column(frame, name) for name in optional}
    names = {column: name for name, column in found.items() if column is not None}
    frame = frame.rename(names)
    strings = [frame[name] for name in names.values() if frame.schema[name] == pl.String]
    return frame.with_columns(cells.str.strip_chars().replace("", None) for cells in strings)


def to_numbers(cells: pl.Series) -> pl.Series:
    """Float64, with decimal commas allowed; null for whatever is not a finite number."""
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count():
        typed = cells.str.strip_chars().str.replace_many([",", "−"], [".", "-"])
        values = typed.cast(pl.Float64, strict=False)
    return pl.select(pl.when(values.is_finite()).then(values).alias(cells.name)).to_series()


def numbers(frame: pl.DataFrame, column: str, path: Path | str) -> pl.Series:
    """A column as Float64. Empty and `NA` cells are null; any other text is an error."""
    cells = frame[column]
    values = to_numbers(cells)
    if cells.dtype != pl.String:
        return values
    problem, bad = "", pl.Series([False])
    if values.null_count() > cells.null_count():
        problem = "is not a number. Correct the cell or leave it empty"
        bad = values.is_null() & ~cells.str.strip_chars().str.to_lowercase().is_in(MISSING)
    if not bad.any() and _may_group_thousands(cells, values):
        problem = "may be thousands or a fraction. Write numbers with no thousands separator"
        bad = cells.str.contains(_GROUPED)
    if bad.any():
        row = bad.arg_true()[0]
        place = f"{display_name(path)}, data row {row + 1}"
        raise InputError(f"{place}: {listing([cells[row]])!r} in column {column!r} {problem}.")
    return values


def _may_group_thousands(cells: pl.Series, values: pl.Series) -> bool:
    """Whether counts such as `25` stand beside `1,200` or `1.200`, and beside no other fraction."""
    sizes = cells.str.len_bytes()
    if not ((sizes <= 3) & (values > 1)).any():
        return False
    marked = cells.filter(sizes > 2)
    marked = marked.filter(marked.str.contains("[.,]"))
    return not marked.is_empty() and marked.str.contains(_GROUPED).all()
