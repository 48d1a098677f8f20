"""A lexicon as stored, and as a matcher."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.errors import InputError
from lexibuild.polarity.knowledge import IS_PHRASE, load_knowledge, matchable
from lexibuild.polarity.matcher import Matcher
from lexibuild.polarity.scale import refuse_one_sided, unit_scale
from lexibuild.polarity.words import by_key, layered
from lexibuild.resources import shipped
from lexibuild.tables import columns
from lexibuild.tables.columns import LABEL_WORDS, listing, named, numbers, plain, require, to_numbers
from lexibuild.tables.language import table_language
from lexibuild.tables.reading import read_table
from lexibuild.tables.sources import display_name
from lexibuild.text.language import language_code, load_language

log = logging.getLogger(__name__)

LEXICON, WORDS_FILE = "lexicon.tsv", "words.tsv"
_OTHER_NAMES = {"phrase": columns.WORD_NAMES, "polarity": columns.LABEL_NAMES, "score": columns.SCORE_NAMES}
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


def lexicon_file(path: Path) -> Path:
    """A build's folder stands for its lexicon."""
    return path / LEXICON if path.is_dir() else path


def words_beside(lexicon: Path) -> Path | None:
    beside = lexicon.parent / WORDS_FILE
    return beside if lexicon.is_file() and beside.is_file() and not beside.samefile(lexicon) else None


def read_lexicon(path: Path, lang: str) -> tuple[pl.DataFrame, pl.DataFrame | None]:
    """A lexicon's entries, and those of the `words.tsv` beside it if there is one."""
    entries, beside = read_entries(path, lang), words_beside(path)
    if entries.is_empty():
        log.warning(f"{display_name(path)}: this lexicon has no entries.")
    if beside is None:
        return entries, None
    log.info(f"Also reading {beside}, since it lies beside the lexicon.")
    return entries, read_entries(beside, lang)


def read_entries(path: Path, lang: str) -> pl.DataFrame:
    return entries_of(read_table(path, lang=lang), display_name(path), lang)[0]


def is_classified(names: Collection[str]) -> bool:
    """Whether these `plain` column names are those of a table from `classify`."""
    return all(name in names for name in ("phrase", "label", "score")) and "polarity" not in names


def entries_of(table: pl.DataFrame, name: str, lang: str | None) -> tuple[pl.DataFrame, str]:
    """The table with `phrase`, and `score` from -1 to 1; and its language."""
    table = _with_our_names(table, name)
    lang = table_language(table, name, lang)
    if blank := table["phrase"].null_count():
        log.warning(f"{name}: left out {blank:,} of its rows, which have no phrase.")
    table = table.with_columns(clean(table["phrase"]), score=_scores(table, name)).drop_nulls("phrase")
    if len(unscored := table.filter(pl.col("score").is_null())):
        phrase = listing(unscored["phrase"].head(1))
        raise InputError(f"{name}: {phrase!r} has no polarity and no score. Give it one, or remove it.")
    return table, language_code(lang)


def _with_our_names(table: pl.DataFrame, name: str) -> pl.DataFrame:
    names, shown = set(map(plain, table.columns)), listing(table.columns)
    if is_classified(names):
        raise InputError(
            f"{name}: this table has labels, and is no lexicon yet. Run `lexibuild export` on it."
        )
    if table.columns == ["1", "2"]:
        table = table.rename({"1": "phrase", "2": "score" if to_numbers(table["2"]).count() else "polarity"})
    table = require(table, name, [], optional=[*_OTHER_NAMES, "lang"])
    for ours, others in _OTHER_NAMES.items():
        if ours not in table.columns and (found := named(table, others)):
            table = require(table.rename({found[0]: ours}), name, [ours])
    if "phrase" in table.columns and {"polarity", "score"} & {*table.columns}:
        return table
    if {"phrase", "logprobability"} <= names:
        raise InputError(
            f"{name}: these are candidates, with no polarity yet. Run `lexibuild classify` on them."
        )
    raise InputError(
        f"{name}: not a lexicon (columns: {shown}). Give lines of `phrase TAB score`, or a table with the "
        "columns phrase and polarity. If these are the reviews, check the order of the arguments."
    )


def _scores(table: pl.DataFrame, name: str) -> pl.Expr:
    given = numbers(table, "score", name) if "score" in table.columns else pl.Series([None], dtype=pl.Float64)
    if "polarity" not in table.columns or not table["polarity"].count():
        refuse_one_sided(given, name)
    score = pl.lit(unit_scale(given, name)) if given.count() else pl.lit(None, pl.Float64)
    if "polarity" not in table.columns:
        return score
    cells = table["polarity"].drop_nulls().unique(maintain_order=True)
    signs = {cell: LABEL_WORDS.get(plain(cell)) for cell in cells}
    if (numeric := to_numbers(cells)).eq(-1).any():  # 0 and 1 alone are ambiguous
        signs |= {cell: int(sign) for cell, sign in zip(cells, numeric, strict=True) if sign in (-1, 0, 1)}
    if unknown := [cell for cell, sign in signs.items() if sign is None]:
        place = f"{name}, data row {(table['polarity'] == unknown[0]).arg_true()[0] + 1}"
        raise InputError(
            f"{place}: {listing(unknown[:1])!r} is not a polarity. Use positive, negative or neutral."
        )
    # Whoever edits a polarity rarely edits the score too.
    sign = pl.col("polarity").replace_strict(signs, default=None, return_dtype=pl.Int8)
    return pl.coalesce(sign * score.abs().replace(0, None).fill_null(_PLAIN_SCORE), score)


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
        tables.append(_keyed(entries, lang))
    table = layered(table.select(_ENTRY.names()) for table in tables)
    if table.is_empty():
        raise InputError(f"There are no polar words or phrases for {lang}. Give --lexicon or --words.")
    return Layers(lang, table.filter(~IS_PHRASE), table.filter(IS_PHRASE))


def _keyed(entries: pl.DataFrame, lang: str) -> pl.DataFrame:
    keyed = by_key(entries.select("phrase", "score", first="score"), "phrase", lang)
    if len(twice := keyed.filter((pl.col("score") - pl.col("first")).abs() > 1e-6)):
        log.warning(
            f"The lexicon: {len(twice):,} of its entries ({listing(twice['phrase'], 3)}) are listed "
            "again, in some spelling, with another score. Each takes the mean."
        )
    return matchable(keyed, "phrase", "The lexicon")
