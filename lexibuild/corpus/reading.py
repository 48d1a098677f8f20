"""Reviews and their labels, from files or from memory."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from lexibuild.corpus.chunked import ChunkedReviews, chunk_count, distinct_chunks, marks, text_bytes
from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.formats import Part, Shard, find_shards, hand_over, read_parts, read_shard
from lexibuild.corpus.labels import read_labels
from lexibuild.corpus.options import CorpusOptions
from lexibuild.errors import InputError
from lexibuild.extraction.options import ExtractOptions
from lexibuild.progress import track
from lexibuild.tables import columns
from lexibuild.tables.columns import LABEL_WORDS, find_column, listing, named, plain
from lexibuild.tables.sources import display_name, folder_files
from lexibuild.workers import Held, Workers, start_workers

__all__ = ["Corpus", "CorpusOptions", "Summary", "corpus_from", "read_corpus", "read_labelled", "read_rows"]

log = logging.getLogger(__name__)

MAX_REVIEW_BYTES = 10_000_000
_BATCH_BYTES = 32_000_000
_NO_TEXT = (pl.Binary, pl.Duration, pl.Object)
_HALF = re.compile("[\ud800-\udfff]")  # of an emoji; UTF-8 cannot hold it
_DEFAULTS = CorpusOptions()
_WORK = ExtractOptions()


@dataclass(frozen=True)
class Summary:
    """What was read. The label counts are of the reviews kept."""

    rows: int
    skipped: int  # rows with no text
    duplicated: int  # further copies of a text
    positive: int
    neutral: int
    negative: int
    unlabelled: int
    labels: str  # how they were read
    files: tuple[Path, ...]  # folders are expanded; standard input is left out

    def __str__(self) -> str:
        kept = self.rows - self.skipped - self.duplicated
        counts = f"{self.positive:,} positive, {self.neutral:,} neutral, {self.negative:,} negative"
        labels = (
            f"Labels: {self.labels}: {counts}, {self.unlabelled:,} unlabelled."
            if self.labels
            else "No labels."
        )
        return (
            f"Read {self.rows:,} rows: {kept:,} reviews, {self.skipped:,} skipped as empty, "
            f"{self.duplicated:,} duplicated.\n{labels}"
        )


@dataclass(frozen=True)
class Corpus:
    chunks: ChunkedReviews
    summary: Summary

    @cached_property
    def reviews(self) -> pl.DataFrame:
        """In memory: `text`, `label`, `group` and, from CoNLL-U, `tags`. A row a distinct text, sorted."""
        return self.chunks.whole()


@dataclass(frozen=True)
class _Read:
    """What came of one shard, besides its rows."""

    rows: int
    filled: int  # rows with text
    text_bytes: int
    ways: list[str]  # [part] how its labels were read
    tagged: set[bool]
    marks: list[str]


def read_corpus(
    sources: Sequence[Path], lang: str, options: CorpusOptions = _DEFAULTS, work: ExtractOptions = _WORK
) -> Corpus:
    """Files, folders, zip archives and `-` as one corpus. `work` says where it is to be worked on."""
    paths = [Path(source) for source in sources]
    workers = start_workers(work.jobs, work.scheduler)
    shards = [shard for path in paths for shard in find_shards(path, work.chunk_bytes)]
    workers.expect(sum(shard.size for shard in shards))
    read = []
    for shard in shards:
        count = shard.size // _BATCH_BYTES + 1
        arguments = (hand_over(shard, workers), lang, options, count, work.chunk_bytes)
        read.append(workers.submit_parts(count + 1, _read_batches, *arguments))
    files = [file for path in paths for file in (folder_files(path) if path.is_dir() else [path])]
    name = ", ".join(map(display_name, paths)) or "the corpus"
    return _assemble(name, read, workers, work, tuple(file for file in files if file.is_file()))


def corpus_from(
    data: Any, lang: str, options: CorpusOptions = _DEFAULTS, work: ExtractOptions = _WORK
) -> Corpus:
    """A corpus from strings, or from a pandas or Polars frame. The rest is as in `read_corpus`."""
    table = as_table(data)
    parts = [Part("the data", table, pl.repeat("", len(table), eager=True))]
    workers = start_workers(work.jobs, work.scheduler)
    read = workers.submit_parts(2, _batches, parts, options, 1, work.chunk_bytes)
    return _assemble("the data", [read], workers, work, ())


def as_table(data: Any) -> pl.DataFrame:
    """Strings (as the column `text`) or a pandas or Polars frame, as a frame of strings."""
    if isinstance(data, str | bytes | Path):
        raise InputError("Give a list of texts or a data frame. To read a file, use read_corpus.")
    if isinstance(data, pl.DataFrame):
        return data.select(
            c.cast(pl.String) for c in data if not (c.dtype.is_nested() or c.dtype in _NO_TEXT)
        )
    if hasattr(data, "columns"):
        if len(set(map(str, data.columns))) < len(data.columns):
            raise InputError("the data: two columns have one name. Rename one.")
        return pl.DataFrame({_text(str(name)) or "": _strings(column) for name, column in data.items()})
    return _strings(data).to_frame("text")


def _strings(values: Iterable[Any]) -> pl.Series:
    if hasattr(values, "isna"):  # pandas has several kinds of missing value
        values = values.astype(object).where(~values.isna(), None)  # type: ignore[attr-defined]
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    return _HALF.sub("\ufffd", str(value))


def read_rows(path: Path, lang: str, options: CorpusOptions = _DEFAULTS) -> tuple[pl.DataFrame, pl.Series]:
    """Every row in order with its own columns, and its text as it was typed ("" where it has none)."""
    parts = _parts(path, lang, options)
    texts = pl.concat([texts_of(part.table, part.name, options) for part in parts])
    return pl.concat([part.table for part in parts], how="diagonal"), texts


def read_labelled(path: Path, lang: str, options: CorpusOptions = _DEFAULTS) -> pl.DataFrame:
    """Every row in order, copies too: cleaned `text`, Int8 `label` (or null) and the other columns."""
    tables, ways = [], []
    for part in _parts(path, lang, options):
        labels, how = _labels(part, options)
        if not how:
            raise InputError(
                f"{part.name}: found no labels (columns: {listing(part.table.columns)}). "
                "Choose a column of labels or ratings with --label-column."
            )
        ways.append(how)
        text = clean(texts_of(part.table, part.name, options))
        tables.append(part.table.with_columns(text=text, label=labels))
    log.info("Labels: %s.", _joined(ways))
    return pl.concat(tables, how="diagonal")


def _parts(path: Path, lang: str, options: CorpusOptions) -> list[Part]:
    if parts := list(read_parts(Path(path), lang, options)):
        return parts
    raise _empty(display_name(path))


def _joined(ways: list[str]) -> str:
    return "; ".join(sorted(set(ways) - {""}))


def _empty(name: str) -> InputError:
    return InputError(f"{name}: found no reviews. Check that this is the right file, and --text-column.")


def _read_batches(
    shard: Shard, lang: str, options: CorpusOptions, count: int, chunk_bytes: int
) -> Iterator[pl.DataFrame | _Read]:
    return _batches(list(read_shard(shard, lang, options)), options, count, chunk_bytes)


def _batches(
    parts: list[Part], options: CorpusOptions, count: int, chunk_bytes: int
) -> Iterator[pl.DataFrame | _Read]:
    """The rows that have text, cleaned, in `count` batches; and then what was read."""
    tables, ways = [pl.DataFrame(schema={"text": pl.String, "label": pl.Int8, "group": pl.String})], []
    for part in parts:
        labels, how = _labels(part, options)
        ways.append(how)
        text = texts_of(part.table, part.name, options)
        table = pl.DataFrame({"text": text, "label": labels, "group": _groups(part, options)})
        tables.append(table if part.tags is None else table.with_columns(tags=part.tags))
    rows, filled, size, sample = pl.concat(tables, how="diagonal"), 0, 0, []
    for start, end in pairwise(len(rows) * n // count for n in range(count + 1)):
        batch = rows[start:end]
        if "tags" not in rows.columns:  # cleaning could part the words from their tags
            batch = batch.with_columns(clean(batch["text"]).str.strip_chars())
        batch = batch.filter(pl.col("text") != "")
        filled, size = filled + len(batch), size + text_bytes(batch["text"])
        sample += marks(batch["text"], chunk_bytes)
        yield batch
    yield _Read(len(rows), filled, size, ways, {part.tags is not None for part in parts}, sample)


def _assemble(
    name: str, results: list[list[Held]], workers: Workers, work: ExtractOptions, files: tuple[Path, ...]
) -> Corpus:
    """`results` has those of `_batches` for each shard."""
    read: list[_Read] = [held[-1].result() for held in track(results, len(results), "Reading")]
    if len({tagged for shard in read for tagged in shard.tagged}) > 1:
        raise InputError(f"{name}: tagged CoNLL-U cannot be mixed with untagged text.")
    rows, filled = sum(shard.rows for shard in read), sum(shard.filled for shard in read)
    if not filled:
        raise _empty(name)
    reviews = distinct_chunks(
        workers,
        [batch for held, shard in zip(results, read, strict=True) if shard.filled for batch in held[:-1]],
        [mark for shard in read for mark in shard.marks],
        chunk_count(sum(shard.text_bytes for shard in read), work.chunk_bytes, workers.jobs),
    )
    kept, (positive, neutral, negative) = reviews.offsets[-1], reviews.labels
    summary = Summary(
        rows,
        rows - filled,
        filled - kept,
        positive,
        neutral,
        negative,
        kept - positive - neutral - negative,
        _joined([how for shard in read for how in shard.ways]),
        files,
    )
    log.info("%s", summary)
    return Corpus(reviews, summary)


def texts_of(table: pl.DataFrame, name: str, options: CorpusOptions = _DEFAULTS) -> pl.Series:
    """Each row's text as it was typed, with several text columns joined by a blank line."""
    chosen = [_column(table, name, column, "--text-column") for column in options.text_columns]
    cells = [table[column] for column in chosen or [_find_text(table, name)]]
    texts = (
        cells[0]
        if len(cells) == 1
        else pl.select(pl.concat_str(cells, separator="\n\n", ignore_nulls=True)).to_series()
    )
    if (long := texts.str.len_bytes() > MAX_REVIEW_BYTES).any():
        raise InputError(
            f"{name}, data row {long.arg_true()[0] + 1}: a review of over {MAX_REVIEW_BYTES // 10**6} MB, "
            "which is the limit. Put each review in a row or line of its own."
        )
    return texts.fill_null("").alias("text")


def _column(table: pl.DataFrame, name: str, wanted: str, option: str) -> str:
    if column := find_column(table, wanted):
        return column
    raise InputError(
        f"{name}: no column named {wanted!r} (columns: {listing(table.columns)}). Check {option}."
    )


def _find_text(table: pl.DataFrame, name: str) -> str:
    """The one column that is named as text or, failing that, the one that holds prose."""
    found = named(table, columns.TEXT_NAMES)
    if table.width == 1 and not named(table, columns.LABEL_NAMES | columns.RATING_NAMES):
        return table.columns[0]
    if len(found) != 1:
        prose = {column: _share(table[column], r"\p{L}\S*\s+\S*\p{L}") for column in found or table.columns}
        found = [column for column, share in prose.items() if share > 0.3]
    if len(found) != 1:
        raise InputError(
            f"{name}: cannot tell which column holds the text (columns: {listing(table.columns)}). "
            "Choose one with --text-column, or repeat it to join several."
        )
    return found[0]


def _share(cells: pl.Series, pattern: str) -> float:
    return int(cells.str.contains(pattern).sum()) / max(cells.count(), 1)


def _labels(part: Part, options: CorpusOptions) -> tuple[pl.Series, str]:
    """Each row's label, and how it was read ("" if there are none)."""
    column = None
    if options.label_column and options.label_column.lower() != "none":
        column = _column(part.table, part.name, options.label_column, "--label-column")
    elif not options.label_column:
        if part.labels is not None:
            return part.labels, "from the folders' names"
        column = _find_labels(part.table, part.name, options)
        if not column and (options.label_map or options.rating_scale):
            raise InputError(
                f"{part.name}: cannot tell which column holds the labels "
                f"(columns: {listing(part.table.columns)}). Choose one with --label-column."
            )
    if column:
        return read_labels(part.table[column], part.name, options)
    return pl.repeat(None, len(part.table), dtype=pl.Int8, eager=True), ""


def _find_labels(table: pl.DataFrame, name: str, options: CorpusOptions) -> str | None:
    """The column named as labels, or else as ratings, or else the one that holds only label words."""
    found = [c for c in named(table, columns.LABEL_NAMES) if table[c].count()] or named(
        table, columns.RATING_NAMES
    )
    if not found and table.width > 1:
        texts = {find_column(table, column) for column in options.text_columns}
        found = [column.name for column in table if column.name not in texts and _holds_label_words(column)]
    if len(found) > 1:
        raise InputError(
            f"{name}: the labels could be in any of the columns {listing(found)}. "
            "Choose one with --label-column, or give --label-column none."
        )
    return found[0] if found else None


def _holds_label_words(cells: pl.Series) -> bool:
    # Flags such as `verified` are true, false or N, so those do not count here.
    words = set(LABEL_WORDS) - {"true", "false", "p", "n"}
    short = cells.count() > 0 and (cells.str.len_bytes() < 20).all()
    return (
        short and cells.n_unique() < 20 and all(plain(cell) in words for cell in cells.drop_nulls().unique())
    )


def _groups(part: Part, options: CorpusOptions) -> pl.Series:
    if options.group_by is None:
        return pl.repeat(None, len(part.table), dtype=pl.String, eager=True)
    if options.group_by == "file" and "file" not in part.table.columns:
        return part.files
    return part.table[_column(part.table, part.name, options.group_by, "--group-by")].str.strip_chars()
