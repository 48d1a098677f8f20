"""The identity of words and phrases."""

import polars as pl

from lexibuild.text.language import load_language


def lower(words: pl.Series, lang: str) -> pl.Series:
    """Words as they are shown: lower case by the language's rule, accents composed."""
    words = words.str.normalize("NFC")
    if load_language(lang).setting("case") == ("turkish",):
        words = words.str.replace_many(["İ", "I"], ["i", "ı"])
    return words.str.to_lowercase()


def fold(words: pl.Series, lang: str) -> pl.Series:
    """Words or texts with case and careless typing levelled, but not inflection."""
    return lower(words, lang).str.replace_many(list("çğıöşüâîû’"), list("cgiosuaiu'"))


def word_keys(words: pl.Series, lang: str) -> pl.Series:
    """The key of each token as typed: a stem, and marks such as `+neg`."""
    return fold(words, lang)
