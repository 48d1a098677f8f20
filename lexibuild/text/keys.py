"""The identity of words and phrases."""

import numpy as np
import polars as pl
import Stemmer

from lexibuild.text.english import english_keys
from lexibuild.text.language import language_code
from lexibuild.text.spelling import fold, lower, squeeze
from lexibuild.text.tokens import tokenize
from lexibuild.text.turkish import turkish_keys

__all__ = ["fold", "key", "lower", "phrase_keys", "word_keys"]

_SKIN_TONES, _ANY_TONE = r"[\u{1f3fb}-\u{1f3ff}]", "\U0001f3fb"


def word_keys(words: pl.Series, lang: str) -> pl.Series:
    """The key of each token as typed: a stem, and marks such as `+neg`."""
    words, code = words.cast(pl.String).fill_null(""), language_code(lang)
    if words.is_empty():
        return words
    keys = (
        turkish_keys(words)
        if code == "tr"
        else english_keys(words)
        if code == "en"
        else _snowball(words, code)
    )
    odd = words.str.contains(r"^[^\p{L}\p{N}']|\s").arg_true()
    if len(odd):
        keys = keys.scatter(odd, _level_symbols(keys.gather(odd)))
    return keys.alias(words.name)


def _snowball(words: pl.Series, code: str) -> pl.Series:
    try:
        stemmer = Stemmer.Stemmer(code, 0)
    except KeyError:
        return fold(words, code)
    # Snowball's rules need the accents.
    return fold(pl.Series(stemmer.stemWords(squeeze(lower(words, code), 3).to_list())), code)


def _level_symbols(symbols: pl.Series) -> pl.Series:
    symbols = symbols.str.replace(r"^([:;=])-?([()dp])[()dp]*$", "${1}${2}")
    symbols = symbols.str.replace(r"^(?:(!)+|(\?)+|(-)+|(\.\.)\.*)$", "${1}${2}${3}${4}").replace("..", "…")
    return symbols.str.replace_all(_SKIN_TONES, _ANY_TONE).str.replace_all(r"\s", "")


def phrase_keys(phrases: pl.Series, lang: str) -> pl.Series:
    """The keys of each phrase's words, joined by spaces. Hyphens and skin tones do not count."""
    tokens = tokenize(phrases.cast(pl.String), lang)
    keys = word_keys(tokens.words, lang)
    kept = ~keys.is_in(["", "-", _ANY_TONE]).to_numpy()[tokens.ids]
    words = pl.DataFrame({"phrase": tokens.text[kept], "key": keys.gather(tokens.ids[kept])})
    joined = words.group_by("phrase").agg(pl.col("key").str.join(" "))
    blank = pl.Series(phrases.name, [""]).gather(np.zeros(len(phrases), np.uint32))
    return blank.scatter(joined["phrase"], joined["key"])


def key(phrase: str, lang: str) -> str:
    """The key of one phrase. For many, `phrase_keys` is far quicker."""
    return phrase_keys(pl.Series([phrase]), lang).item()
