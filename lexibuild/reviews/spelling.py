"""Spelling correction by symmetric deletion (SymSpell), with the paper's five settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.preprocessing import preprocess
from lexibuild.tables.decoding import decoded
from lexibuild.tables.sources import load

_MIN_REVIEWS = 3  # a word in fewer may well be a slip
_MIN_STEM = 3
_WORD = r"^[\p{L}\p{M}]+$"


def read_dictionary(path: Path, options: ReviewOptions, lang: str | None) -> dict[str, int]:
    """A word a line, with its count if known. Hunspell's `/flags` are ignored."""
    lines = pl.Series(decoded(load(path), lang).data.decode().splitlines(), dtype=pl.String)
    words = preprocess(lines.str.extract(r"^\s*([^\s/]+)"), options.preprocessing)
    counts = lines.str.extract(r"\s([0-9]{1,15})\s*$").cast(pl.Int64).fill_null(1)
    entries = pl.DataFrame({"word": words, "count": counts}).filter(words.str.contains(_WORD))
    if entries.is_empty():
        raise InputError(f"{path}: the dictionary holds no words. Give one word a line.")
    return dict(entries.group_by("word").sum().iter_rows())


def corpus_dictionary(texts: pl.Series) -> dict[str, int]:
    """The words of several reviews, with how many."""
    words = texts.str.split(" ").list.unique().explode(empty_as_null=False).alias("word")
    counts = words.filter(words.str.contains(_WORD)).value_counts()
    return dict(counts.filter(pl.col("count") >= _MIN_REVIEWS).iter_rows())


class Speller:
    """Corrects by any part of the words that it indexed, so that the folds share their look-ups."""

    def __init__(self, words: Iterable[str], options: ReviewOptions) -> None:
        try:
            from symspellpy import SymSpell, Verbosity
        except ImportError:
            raise InputError("Spelling correction needs: pip install 'lexibuild[spelling]'") from None
        self._options = options
        self._every_match = Verbosity.ALL
        self._index = SymSpell(options.edit_distance)
        for word in words:
            self._index.create_dictionary_entry(word, 1)
        self._near: dict[str, list[tuple[int, str]]] = {}

    def correct(self, texts: pl.Series, dictionary: Mapping[str, int]) -> pl.Series:
        """Each unknown word is followed, or replaced, by the nearest and then commonest known ones."""
        if not self._options.suffixes:
            dictionary = _stems(dictionary)
        words = texts.str.extract_all("[^ ]+")
        distinct = words.explode(empty_as_null=False).unique()
        spelled = distinct.filter(distinct.str.contains(_WORD))
        changes = {word: self._replace(word, dictionary) for word in spelled if word not in dictionary}
        corrected = words.list.eval(pl.element().replace(changes)) if changes else words
        return corrected.list.join(" ").str.extract_all("[^ ]+").list.join(" ")

    def _replace(self, word: str, dictionary: Mapping[str, int]) -> str:
        if word not in self._near:
            self._near[word] = [(s.distance, s.term) for s in self._index.lookup(word, self._every_match)]
        ranked = sorted((d, -dictionary[term], term) for d, term in self._near[word] if term in dictionary)
        suggested = [term for _, _, term in ranked[: self._options.suggestions]]
        return " ".join(suggested if self._options.discard_unknown else [word, *suggested])


def _stems(dictionary: Mapping[str, int]) -> dict[str, int]:
    """The entries that are not another entry with an ending."""
    return {
        word: count
        for word, count in dictionary.items()
        if not any(word[:end] in dictionary for end in range(_MIN_STEM, len(word)))
    }
