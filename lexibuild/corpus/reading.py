"""A corpus of distinct, cleaned reviews and their labels, from files or from memory."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lexibuild.corpus.batches import BATCH_BYTES, Batches, batch_parts, read_batches
from lexibuild.corpus.chunked import ChunkedReviews, chunk_count, distinct_chunks, marks, text_bytes
from lexibuild.corpus.cleaning import clean, strip
from lexibuild.corpus.fields import Fields
from lexibuild.corpus.formats import Part, as_parts
from lexibuild.corpus.frames import as_table
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.summary import Summary, joined_ways, no_reviews
from lexibuild.errors import InputError
from lexibuild.extraction.options import ExtractOptions
from lexibuild.progress import track
from lexibuild.tables.sources import display_name, folder_files
from lexibuild.workers import Workers, start_workers

log = logging.getLogger(__name__)

_DEFAULTS = CorpusOptions()
_WORK = ExtractOptions()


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
    """What came of one batch, besides its rows."""

    rows: int
    filled: int  # rows with text
    text_bytes: int
    tagged: set[bool]
    marks: list[str]


def read_corpus(
    sources: Sequence[Path], lang: str, options: CorpusOptions = _DEFAULTS, work: ExtractOptions = _WORK
) -> Corpus:
    """Files, folders, zip archives and `-` as one corpus. `work` says where it is to be worked on."""
    paths = [Path(source) for source in sources]
    workers = start_workers(work.jobs, work.scheduler)
    shards = read_batches(paths, lang, options, workers, BATCH_BYTES)
    files = [file for path in paths for file in (folder_files(path) if path.is_dir() else [path])]
    name = ", ".join(map(display_name, paths)) or "the corpus"
    return _assemble(name, shards, workers, work, tuple(file for file in files if file.is_file()))


def corpus_from(
    data: Any, lang: str, options: CorpusOptions = _DEFAULTS, work: ExtractOptions = _WORK
) -> Corpus:
    """A corpus from strings, or from a pandas or Polars frame. The rest is as in `read_corpus`."""
    workers = start_workers(work.jobs, work.scheduler)
    batches = batch_parts(as_parts("the data", [as_table(data)]), options, workers, BATCH_BYTES)
    return _assemble("the data", [batches], workers, work, ())


def _reviews(parts: list[Part], found: dict[str, Fields], chunk_bytes: int) -> tuple[pl.DataFrame, _Read]:
    """The rows that have text, cleaned."""
    tables = []
    for part in parts:
        fields = found[part.name]
        table = pl.DataFrame(
            {"text": fields.texts(part), "label": fields.labels(part), "group": fields.groups(part)}
        )
        tables.append(table if part.tags is None else table.with_columns(tags=part.tags))
    rows = pl.concat(tables, how="diagonal")
    if "tags" not in rows.columns:  # cleaning could part the words from their tags
        rows = rows.with_columns(strip(clean(rows["text"])))
    kept, tagged = rows.filter(pl.col("text") != ""), {part.tags is not None for part in parts}
    return kept, _Read(
        len(rows), len(kept), text_bytes(kept["text"]), tagged, marks(kept["text"], chunk_bytes)
    )


def _assemble(
    name: str, shards: list[Batches], workers: Workers, work: ExtractOptions, files: tuple[Path, ...]
) -> Corpus:
    ways, results = [], []
    for shard in shards:
        ways += [fields.how for fields in shard.fields.result().values()]
        while shard.parts:  # a batch goes as soon as it is cleaned
            results.append(
                workers.submit_parts(2, _reviews, shard.parts.pop(0), shard.fields, work.chunk_bytes)
            )
    read: list[_Read] = [about.result() for _, about in track(results, len(results), "Cleaning")]
    if len({tagged for batch in read for tagged in batch.tagged}) > 1:
        raise InputError(f"{name}: tagged CoNLL-U cannot be mixed with untagged text.")
    rows, filled = sum(batch.rows for batch in read), sum(batch.filled for batch in read)
    if not filled:
        raise no_reviews(name)
    reviews = distinct_chunks(
        workers,
        [held for (held, _), batch in zip(results, read, strict=True) if batch.filled],
        [mark for batch in read for mark in batch.marks],
        chunk_count(sum(batch.text_bytes for batch in read), work.chunk_bytes, workers.jobs),
    )
    kept, labels = reviews.offsets[-1], reviews.labels
    positive, neutral, negative = labels
    summary = Summary(
        rows,
        rows - filled,
        filled - kept,
        positive,
        neutral,
        negative,
        kept - sum(labels),
        joined_ways(ways),
        files,
    )
    log.info("%s", summary)
    return Corpus(reviews, summary)
