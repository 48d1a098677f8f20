"""English keys: inflection is levelled, derivation is not."""

from functools import cache

import polars as pl

from lexibuild.resources import shipped
from lexibuild.text.spelling import lower, squeeze, unaccent


@cache
def _lemmas() -> pl.DataFrame:
    return pl.read_parquet(shipped("models", "en-lemmas.parquet"))


def _look_up(words: pl.Series) -> pl.Series:
    return words.to_frame("word").join(_lemmas(), "word", "left", maintain_order="left")["key"]


def english_keys(words: pl.Series) -> pl.Series:
    words = squeeze(unaccent(lower(words, "en")), 3, keep=2)
    keys = _look_up(words)
    unknown = keys.is_null().arg_true()
    if unknown.is_empty():
        return keys
    words = words.gather(unknown)
    skeletons = squeeze(words, 2)
    singular = words.str.replace(r"^([a-z]+(?:ss|x|[cs]h))es$|^([a-z]{2,}[^sui'\W])s$", "${1}${2}")
    singular = singular.str.replace("^([a-z]{3,})ie$", "${1}y")
    stretched = _look_up("*" + skeletons).set(skeletons == words, None)
    return keys.scatter(unknown, stretched.fill_null(_look_up(singular)).fill_null(singular))
