"""A lexicon as stored, and as a matcher."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.polarity.knowledge import IS_PHRASE, load_knowledge
from lexibuild.polarity.matcher import Matcher
from lexibuild.polarity.words import by_key, layered
from lexibuild.resources import shipped
from lexibuild.tables.columns import LABEL_WORDS, numbers, plain, require
from lexibuild.tables.reading import read_table
from lexibuild.text.language import language_code, load_language

WORDS_FILE = "words.tsv"
_PLAIN_SCORE = 0.7  # for an entry that has a polarity and no score
_ENTRY = pl.Schema({"phrase": pl.String, "key": pl.String, "score": pl.Float64})


@dataclass(frozen=True)
class Layers:
    """Single words and multi-word phrases, each with `phrase`, a distinct `key`, and `score`."""

    lang: str
    words: pl.DataFrame
    phrases: pl.DataFrame

    def matcher(self) -> Matcher:
        return Matcher(load_language(self.lang), self.words, self.phrases if len(self.phrases) else None)


def read_lexicon(path: Path, lang: str) -> tuple[pl.DataFrame, pl.DataFrame | None]:
    """A lexicon's entries, and those of the `words.tsv` beside it if there is one."""
    lang, beside = language_code(lang), path.with_name(WORDS_FILE)
    has_words = str(path) != "-" and beside.exists() and not beside.samefile(path)
    return _read_entries(path, lang), _read_entries(beside, lang) if has_words else None


def _read_entries(path: Path, lang: str) -> pl.DataFrame:
    table = read_table(path, lang=lang)
    table = require(table, path, [], optional=["phrase", "word", "polarity", "label", "score", "lang"])
    if "phrase" not in table.columns and "word" in table.columns:
        table = table.rename({"word": "phrase"})
    if "polarity" not in table.columns and "label" in table.columns:
        raise InputError(
            f"{path}: this table has labels, and is no lexicon yet. Run `lexibuild export` on it."
        )
    table = require(table, path, ["phrase", "polarity" if "polarity" in table.columns else "score"])
    if "lang" in table.columns:
        for stated in table["lang"].drop_nulls().unique():
            if language_code(stated) != lang:
                raise InputError(f"{path}: this lexicon is in {stated}, but --lang says {lang}.")
    score = pl.lit(numbers(table, "score", path)) if "score" in table.columns else pl.lit(None, pl.Float64)
    if "polarity" in table.columns:
        signs = {cell: LABEL_WORDS.get(plain(cell)) for cell in table["polarity"].drop_nulls().unique()}
        if unknown := sorted(cell for cell, sign in signs.items() if sign is None):
            raise InputError(f"{path}: {unknown[0]!r} is not a polarity. Use positive, negative or neutral.")
        # Whoever edits a polarity rarely edits the score too.
        sign = pl.col("polarity").replace_strict(signs, default=None, return_dtype=pl.Int8)
        score = pl.coalesce(sign * score.abs().replace(0, None).fill_null(_PLAIN_SCORE), score)
    table = table.with_columns(score=score).drop_nulls("phrase")
    if len(unscored := table.filter(pl.col("score").is_null())):
        raise InputError(
            f"{path}: {unscored['phrase'][0]!r} has no polarity and no score. Give it one, or remove it."
        )
    return table


@cache
def shipped_phrases(lang: str) -> pl.DataFrame:
    """The ready lexicon, with its keys; empty for a language that has none."""
    path = shipped("models", f"{lang}-lexicon.parquet")
    return pl.read_parquet(path) if path.exists() else _ENTRY.to_frame()


def stack(
    lang: str,
    entries: pl.DataFrame | None = None,
    words: pl.DataFrame | None = None,
    word_lists: Sequence[Path] = (),
    *,
    shipped_words: bool = True,
    shipped_lexicon: bool = True,
) -> Layers:
    """From the bottom: what is shipped, a corpus's `words`, the `word_lists`, and a lexicon's `entries`."""
    lang = language_code(lang)
    tables = [_ENTRY.to_frame()]
    if shipped_words:
        tables.append(load_knowledge(lang).words.rename({"word": "phrase"}))
    if shipped_lexicon:
        tables.append(shipped_phrases(lang))
    if words is not None:
        tables.append(by_key(words, "phrase", lang))
    if word_lists:
        tables.append(load_knowledge(lang, word_lists, only=True).words.rename({"word": "phrase"}))
    if entries is not None:
        tables.append(by_key(entries, "phrase", lang))
    table = layered(table.select(_ENTRY.names()) for table in tables)
    if table.is_empty():
        raise InputError(f"There are no polar words or phrases for {lang}. Give --lexicon or --words.")
    return Layers(lang, table.filter(~IS_PHRASE), table.filter(IS_PHRASE))
