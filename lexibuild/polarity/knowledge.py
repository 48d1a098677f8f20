"""What is known of a language's polarity before any corpus is read."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.polarity.words import Scores, WordScores, by_key, layered
from lexibuild.resources import shipped
from lexibuild.tables.columns import listing
from lexibuild.text.language import Language, load_language

log = logging.getLogger(__name__)

MAX_WORDS = 20  # in an entry; the work of matching grows with the square of this
# `listed` is the score that a word list gave; `score` is that, refined on rated reviews.
SCHEMA = pl.Schema({"word": pl.String, "key": pl.String, "listed": pl.Float32, "score": pl.Float32})
IS_PHRASE = pl.col("key").str.contains(" ", literal=True)


@dataclass(frozen=True)
class Knowledge:
    language: Language
    entries: pl.DataFrame  # see SCHEMA

    @property
    def words(self) -> pl.DataFrame:
        return self.entries.filter(~IS_PHRASE)

    @property
    def idioms(self) -> pl.DataFrame:
        return self.entries.filter(IS_PHRASE)

    def listed(self, keys: pl.Series) -> Scores:
        """What the word lists themselves give each key, before any refining."""
        return WordScores(self.words.with_columns(score="listed")).of(keys)


def load_knowledge(lang: str, word_lists: Sequence[Path] = (), only: bool = False) -> Knowledge:
    """The shipped words and idioms, with the user's `word_lists` over them or, if `only`, in their place."""
    language = load_language(lang)
    tables = [SCHEMA.to_frame() if only else _shipped_entries(language.code)]
    for path in word_lists:
        from lexibuild.polarity.wordlists import read_word_list

        entries = as_entries(read_word_list(path, language.code), language.code)
        tables.append(matchable(entries, "word", str(path)))
    return Knowledge(language, layered(tables) if word_lists else tables[0])


def as_entries(word_list: pl.DataFrame, lang: str) -> pl.DataFrame:
    """From `word` and `score`."""
    return by_key(word_list, "word", lang).with_columns(listed="score").select(SCHEMA.names()).cast(SCHEMA)


def matchable(entries: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
    """A user's keyed entries, less those that no text could match."""
    key = pl.col("key")
    broken = IS_PHRASE & key.str.contains(r"(?:^| )[^\p{L}\p{N} ]+(?: |$)")
    unfit = broken | (key.str.count_matches(" ", literal=True) >= MAX_WORDS)
    if len(left := entries.filter(unfit)):
        log.warning(
            f"{name}: left out {len(left):,} of its entries ({listing(left[column], 3)}). "
            f"A phrase has up to {MAX_WORDS} words, and no punctuation or emoji."
        )
    return entries.filter(~unfit)


@cache
def _shipped_entries(lang: str) -> pl.DataFrame:
    path = shipped("models", f"{lang}-words.parquet")
    return pl.read_parquet(path) if path.exists() else SCHEMA.to_frame()
