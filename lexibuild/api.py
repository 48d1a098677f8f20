"""The public Python interface. docs/api.md describes it."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild import pipeline
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.cleaning import clean, original_offsets
from lexibuild.corpus.frames import as_table, texts_of
from lexibuild.corpus.options import CorpusOptions
from lexibuild.corpus.reading import corpus_from
from lexibuild.errors import InputError
from lexibuild.export.entries import load_entries, shipped_entries
from lexibuild.export.formats import write_lexicon
from lexibuild.export.options import Format
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.lexicon.entries import COLUMNS, complete
from lexibuild.lexicon.excerpts import excerpts
from lexibuild.lexicon.lexicon import WORDS_FILE, Layers, lexicon_file, read_entries, stack, words_beside
from lexibuild.lexicon.scoring import find_matches, score_texts
from lexibuild.polarity.matcher import Matcher
from lexibuild.polarity.words import layered
from lexibuild.tables.files import refuse_overwrite
from lexibuild.text.keys import phrase_keys
from lexibuild.text.language import language_code

Columns = str | Sequence[str] | None
_DATA = "the data"
_TAG = re.compile("<|&lt;", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Polar phrases, and the polar single words that go with them. Both have the columns of `lexicon.tsv`."""

    lang: str
    phrases: pl.DataFrame
    words: pl.DataFrame
    only: bool = False  # score with these alone, and not over the shipped words and phrases

    @staticmethod
    def load(path: str | Path, lang: str | None = None, *, only: bool = False) -> "Lexicon":
        """A lexicon file or a build's folder, with the `words.tsv` beside it."""
        file = lexicon_file(Path(path))
        entries, lang = load_entries(file, lang, None)
        is_word = ~pl.col("phrase").str.contains(r"\s")
        words, beside = entries.filter(is_word), words_beside(file)
        if beside:
            below = complete(read_entries(beside, lang), lang, beside)
            words = layered(
                table.with_columns(key=phrase_keys(table["phrase"], lang)) for table in (below, words)
            ).drop("key")
        return Lexicon(lang, entries.filter(~is_word), words, only)

    @staticmethod
    def shipped(lang: str) -> "Lexicon":
        """The ready lexicon for Turkish or English."""
        entries = shipped_entries(language_code(lang))
        return Lexicon(language_code(lang), entries, entries.clear())

    def save(self, path: str | Path, format: str | None = None) -> None:
        """The phrases and then the words, in one file. `format` is as for `lexibuild export`."""
        if format is not None and format not in list(Format):
            raise InputError(f"{format!r} is not a format. Use: {', '.join(Format)}.")
        refuse_overwrite(Path(path), ())
        entries = pl.concat([self.phrases, self.words.select(COLUMNS)], how="diagonal_relaxed")
        write_lexicon(entries, self.lang, Path(path), Format(format) if format else None)

    def score(self, texts: Any, text_column: Columns = None) -> Any:
        """`polarity`, `score` and `matches` for each text. Pandas in gives pandas out, with its index."""
        scores = score_texts(as_texts(texts, text_column), self.matcher)
        return _like(texts, scores, np.arange(len(scores)))

    def matches(self, texts: Any, text_column: Columns = None) -> Any:
        """A row for each word or phrase that fires. `texts[row][start:end]` is its `text`."""
        raw = as_texts(texts, text_column)
        cleaned = clean(raw)
        found = find_matches(cleaned, self.matcher)
        row, start, end = (found[name].to_numpy().astype(np.int64) for name in ("row", "start", "end"))
        for changed in np.intersect1d((raw != cleaned).arg_true(), row).tolist():
            own = slice(*np.searchsorted(row, [changed, changed + 1]))
            start[own], end[own] = _original_spans(raw[changed], start[own], end[own])
        table = found.select(
            row=row,
            start=start,
            end=end,
            text=excerpts(raw, pl.DataFrame({"row": row, "start": start, "end": end})),
            phrase=self._layers.phrases["phrase"].gather(found["entry"].replace(-1, None)),
            score=pl.col("score").cast(pl.Float64).round(4),
            value=pl.col("value").cast(pl.Float64).round(4),
        )
        return _like(texts, table, row)

    @cached_property
    def matcher(self) -> Matcher:
        return self._layers.matcher()

    @cached_property
    def _layers(self) -> Layers:
        shipped = not self.only
        return stack(self.lang, self.phrases, self.words, shipped_words=shipped, shipped_lexicon=shipped)

    def __len__(self) -> int:
        return len(self.phrases)

    def __repr__(self) -> str:
        return f"<Lexicon {self.lang}: {len(self.phrases):,} phrases, {len(self.words):,} words>"


def build(
    reviews: Any,
    lang: str,
    *,
    output: str | Path | None = None,
    text_column: Columns = None,
    label_column: str | None = None,
    label_map: str | Mapping[Any, str] | None = None,
    rating_scale: str | tuple[float, float] | None = None,
    group_by: str | None = None,
    preset: str = Preset.DEFAULT,
    min_count: int | None = None,
    min_confidence: float | None = None,
) -> Lexicon:
    """A lexicon from strings, or from a pandas or Polars frame. The options are those of `lexibuild build`.

    With `output`, the command's folder is written too, report included.
    """
    if preset not in list(Preset):
        raise InputError(f"{preset!r} is not a preset. Use: {', '.join(Preset)}.")
    if not 0 <= (min_confidence or 0) <= 1 or (min_count is not None and min_count < 1):
        raise InputError("Give a min_confidence from 0 to 1, and a min_count of 1 or more.")
    if group_by is not None and output is None:
        raise InputError("Groups are compared in the files of a build. Give `output` with `group_by`.")
    if isinstance(reviews, str | Path):
        raise InputError("Give a list of texts or a data frame. For a file, run `lexibuild build`.")
    if output is not None:
        pipeline.refuse_output(Path(output))
    if isinstance(label_map, Mapping):
        label_map = ",".join(f"{value}={label}" for value, label in label_map.items())
    if isinstance(rating_scale, tuple | list):
        rating_scale = " to ".join(map(str, rating_scale))
    reading = CorpusOptions(_names(text_column), label_column, label_map, rating_scale, group_by=group_by)
    options = pipeline.BuildOptions(
        ExtractOptions(Preset(preset), min_count=min_count),
        ClassifyOptions(Preset(preset)),
        min_confidence,
        group_by,
    )
    built = pipeline.build(corpus_from(_table(reviews), lang, reading), lang, options)
    if output is not None:
        pipeline.save_build(built, Path(output))
    words = complete(built.words.rename({"word": "phrase"}), built.lang, WORDS_FILE)
    return Lexicon(built.lang, complete(built.lexicon, built.lang, _DATA), words)


def _original_spans(text: str, starts: Iterable[int], ends: Iterable[int]) -> tuple[list[int], list[int]]:
    """From offsets in the cleaned text. A span stops short of a tag that follows its last character."""
    offsets = original_offsets(text)
    tags = ((_TAG.search(text, offsets[end - 1] + 1, offsets[end]), offsets[end]) for end in ends)
    return [offsets[start] for start in starts], [tag.start() if tag else end for tag, end in tags]


def _names(columns: Columns) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(columns or ())


def _table(data: Any) -> pl.DataFrame:
    if isinstance(data, str):
        data = [data]
    elif isinstance(data, np.ndarray) and data.shape[1:] == (1,):
        data = data[:, 0]
    if (
        isinstance(data, Mapping | bytes)
        or not isinstance(data, Iterable)
        or (isinstance(data, np.ndarray) and data.ndim != 1)
    ):
        raise InputError(f"Give a list of texts or a data frame, not this {type(data).__name__}.")
    return as_table(data)


def as_texts(data: Any, text_column: Columns = None) -> pl.Series:
    return texts_of(_table(data), _DATA, CorpusOptions(_names(text_column)))


def _like(data: Any, table: pl.DataFrame, rows: NDArray[np.integer]) -> Any:
    """The table in pandas, indexed as these `rows` of `data` are, if `data` is from pandas."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(data, pandas.DataFrame | pandas.Series):
        return table
    # Polars's own conversion needs pyarrow.
    return pandas.DataFrame({column.name: column.to_numpy() for column in table}, index=data.index[rows])
