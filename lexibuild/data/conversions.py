"""From a corpus's original files to the one that lexibuild reads."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.tables.columns import find_column, listing, to_numbers
from lexibuild.tables.decoding import decoded
from lexibuild.tables.reading import parse_table, read_table
from lexibuild.tables.sources import Source, load

_SST_TRAIN = 8544  # trees; the pinned file has the dev set appended
_SENTENCE = re.compile(r"^# text = (.*)$", re.MULTILINE)

# From the original files, and the path that the result will have.
Conversion = Callable[[Sequence[Path], Path], bytes]


def _columns(table: pl.DataFrame, path: Path, **wanted: str) -> pl.DataFrame:
    """Only the wanted columns, which leaves out the reviewers' names. Each has one or more upstream names."""
    found = {}
    for ours, theirs in wanted.items():
        names = [name for their in theirs.split() if (name := find_column(table, their))]
        if not names:
            raise InputError(
                f"{path}: found no column for `{ours}` (columns: {listing(table.columns)}). "
                "Give this file to `build` with --text-column and --label-column instead."
            )
        found[ours] = table[names[0]]
    return pl.DataFrame(found)


def _beyazperde(path: Path) -> pl.DataFrame:
    table = _columns(read_table(path), path, text="body review", rating="rating")
    return table.with_columns(to_numbers(table["rating"]))


def _hotels(path: Path) -> pl.DataFrame:
    names = {"text": "review text review_text", "rating": "rating", "hotel": "hotel_name hotel"}
    table = _columns(read_table(path, lang="tr"), path, **names)
    return table.with_columns(to_numbers(table["rating"]).cast(pl.Int64))


def _labelled_movies(path: Path) -> pl.DataFrame:
    table = _columns(read_table(path, lang="tr"), path, text="text", label="sentiment")
    return _relabel(table, {"P": "positive", "N": "negative"})


def _products(path: Path) -> pl.DataFrame:
    table = _columns(read_table(path, lang="tr"), path, text="metin", label="durum")
    return _relabel(table, {"0": "negative", "1": "positive", "2": "neutral"})


def _relabel(table: pl.DataFrame, labels: dict[str, str]) -> pl.DataFrame:
    """A row with no label is a broken one, such as a text with an unquoted separator in it."""
    label = pl.col("label").str.strip_chars().replace_strict(labels, default=None)
    return table.with_columns(label).drop_nulls()


def _zomato(path: Path) -> pl.DataFrame:
    # Its emoji were garbled upstream into bytes of no encoding.
    source = Source(path, path.read_bytes().decode(errors="ignore").encode())
    table = _columns(parse_table(decoded(source)), path, text="review", rating="rating")
    return table.with_columns(to_numbers(table["rating"]))


def _lines(path: Path) -> pl.DataFrame:
    """One review a line, in a file that is named for their label."""
    label = "positive" if path.name.startswith("Positive") or path.suffix == ".1" else "negative"
    return pl.DataFrame({"text": decoded(load(path)).data.decode().split("\n"), "label": label})


def _reviews(read: Callable[[Path], pl.DataFrame], paths: Sequence[Path], _: Path) -> bytes:
    """The annotations name a review by the checksum of its text, so nothing is cleaned or escaped here."""
    table = pl.concat(map(read, paths))
    texts = pl.Series([" ".join((text or "").split()) for text in table["text"]], dtype=pl.String)
    table = table.with_columns(text=texts).filter(pl.col("text") != "")
    return table.unique("text", keep="first", maintain_order=True).write_csv(separator="\t").encode()


def _older_treebank(paths: Sequence[Path], target: Path) -> bytes:
    """An earlier release, less the sentences of today's dev and test sets, which lie beside the target."""

    def sentences(text: str) -> set[str]:
        return {"".join(sentence.split()) for sentence in _SENTENCE.findall(text)}

    today = [target.with_name(target.name.replace("older-train", f"ud-{part}")) for part in ("dev", "test")]
    held_out = sentences("\n".join(path.read_text("utf-8") for path in today))
    blocks = [block.strip("\n") for path in paths for block in path.read_text("utf-8").split("\n\n")]
    return "".join(f"{block}\n\n" for block in blocks if block and not sentences(block) & held_out).encode()


CONVERSIONS: dict[str, Conversion] = {
    "copy": lambda paths, _: paths[0].read_bytes(),
    "sst-train": lambda paths, _: b"".join(paths[0].read_bytes().splitlines(keepends=True)[:_SST_TRAIN]),
    "older-treebank": _older_treebank,
    "beyazperde": partial(_reviews, _beyazperde),
    "hotels": partial(_reviews, _hotels),
    "labelled-movies": partial(_reviews, _labelled_movies),
    "products": partial(_reviews, _products),
    "zomato": partial(_reviews, _zomato),
    "lines": partial(_reviews, _lines),
}
