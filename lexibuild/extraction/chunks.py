"""A corpus as tagged chunks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.tagging.tagger import UPOS
from lexibuild.text.hashing import Hashes, extend
from lexibuild.text.keyed import Keyed
from lexibuild.text.keys import word_keys
from lexibuild.text.language import Language


@dataclass(frozen=True)
class Chunk:
    reviews: pl.DataFrame  # `row` in the corpus, and `label`
    keyed: Keyed
    tags: NDArray[np.uint8]  # [token]
    forms: pl.Series  # [word] in lower case
    form_hashes: Hashes  # [word]
    matches: list[NDArray[np.int16]]  # see Patterns.match


def ngrams(keyed: Keyed, words: Hashes, longest: int) -> Iterator[tuple[NDArray[np.intp], Hashes]]:
    """For each length from 1 on, where the n-grams within a clause start, and their hashes."""
    starts = np.flatnonzero(keyed.is_word)
    hashes = words.take(starts)
    yield starts, hashes
    for offset in range(1, longest):
        go_on = np.flatnonzero(keyed.joined[offset:].take(starts))
        starts = starts.take(go_on)
        hashes = extend(hashes.take(go_on), words[offset:].take(starts))
        yield starts, hashes


def clitics(chunk: Chunk, language: Language) -> NDArray[np.bool_]:
    """[token + 1] whether it is written as part of the word before, so that no phrase may begin there."""
    attached = chunk.forms.is_in(language.setting("attached")).to_numpy()
    return np.append(attached.take(chunk.keyed.tokens.ids), False)


@lru_cache(1)
def _titles(language: Language) -> list[pl.Series]:
    """The keys of the titles that stand before a name, and of those that follow one."""
    lists = (language.setting("titles before"), language.setting("titles after"))
    return [word_keys(pl.Series(titles, dtype=pl.String), language.code) for titles in lists]


def looks_like_name(chunk: Chunk, language: Language) -> NDArray[np.bool_]:
    """[token] whether this occurrence speaks for its word being a name."""
    keyed, tokens = chunk.keyed, chunk.keyed.tokens
    inside = keyed.joined[:-1]
    evidence = chunk.tags == UPOS.index("PROPN")
    if language.setting("capital nouns") != ("yes",):
        evidence |= inside & tokens.words.str.contains(r"^\p{Lu}.*\p{Ll}").to_numpy().take(tokens.ids)
    before, after = map(keyed.among, _titles(language))
    evidence[1:] |= before[:-1]
    evidence[:-1] |= after[1:] & inside[1:]
    # A title that mostly follows names goes with them; "usta" and "şef" are also plain nouns.
    evidence[1:] |= after[1:] & evidence[:-1] & inside[1:]
    return evidence & keyed.is_word
