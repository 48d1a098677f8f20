"""Every row of a file in order, copies too, with its own columns."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from lexibuild.corpus.batches import BATCH_BYTES, Batches, read_batches
from lexibuild.corpus.chunked import beginnings
from lexibuild.corpus.cleaning import clean
from lexibuild.corpus.fields import Fields
from lexibuild.corpus.formats import Part
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.summary import joined_ways, no_reviews
from lexibuild.errors import InputError
from lexibuild.tables.columns import listing
from lexibuild.tables.sources import display_name
from lexibuild.workers import start_workers

log = logging.getLogger(__name__)

_DEFAULTS = CorpusOptions()


@dataclass(frozen=True)
class Rows:
    """A file that has been read to its end. A large one waits on disk, and can be gone through many times."""

    shards: list[Batches]
    fields: dict[str, Fields]

    def parts(self) -> Iterator[list[Part]]:
        return (batch.result() for shard in self.shards for batch in shard.parts)

    def __iter__(self) -> Iterator[tuple[pl.DataFrame, pl.Series]]:
        """Each batch of rows, with all columns, and their texts as typed ("" where a row has none)."""
        columns = {column: pl.String for fields in self.fields.values() for column in fields.columns}
        for batch in self.parts():
            tables = [pl.DataFrame(schema=columns), *(part.table for part in batch)]
            texts = pl.concat(self.fields[part.name].texts(part) for part in batch)
            yield pl.concat(tables, how="diagonal").select(*columns), texts

    def sample(self) -> pl.Series:
        """The beginnings of texts from all over the file."""
        return clean(pl.concat(beginnings(texts) for _, texts in self))


def _open(path: Path, lang: str, options: CorpusOptions) -> Rows:
    shards = read_batches([Path(path)], lang, options, start_workers(), BATCH_BYTES)
    if fields := {name: found for shard in shards for name, found in shard.fields.result().items()}:
        return Rows(shards, fields)
    raise no_reviews(display_name(path))


def open_rows(path: Path, lang: str, options: CorpusOptions = _DEFAULTS) -> Rows:
    return _open(path, lang, replace(options, label_column="none"))


def read_rows(path: Path, lang: str, options: CorpusOptions = _DEFAULTS) -> tuple[pl.DataFrame, pl.Series]:
    """The rows and their texts, all in memory."""
    tables, texts = zip(*open_rows(path, lang, options), strict=True)
    return pl.concat(tables), pl.concat(texts)


def read_labelled(path: Path, lang: str, options: CorpusOptions = _DEFAULTS) -> pl.DataFrame:
    """Cleaned `text`, Int8 `label` (or null) and the other columns."""
    rows = _open(path, lang, options)
    for name, fields in rows.fields.items():
        if not fields.how:
            raise InputError(
                f"{name}: found no labels (columns: {listing(fields.columns)}). "
                "Choose a column of labels or ratings with --label-column."
            )
    log.info("Labels: %s.", joined_ways(fields.how for fields in rows.fields.values()))
    labels = pl.concat(rows.fields[part.name].labels(part) for batch in rows.parts() for part in batch)
    return pl.concat(table.with_columns(text=clean(texts)) for table, texts in rows).with_columns(
        label=labels
    )
