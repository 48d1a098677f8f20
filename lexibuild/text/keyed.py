"""Tokens with their keys: what extraction and matching both work on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, hash_strings
from lexibuild.text.keys import word_keys
from lexibuild.text.tokens import Tokens, encode, tokenize

_REMEMBERED = 400_000  # words


@dataclass(frozen=True)
class Keyed:
    tokens: Tokens
    keys: pl.Series  # [key] each distinct key
    key_hashes: Hashes  # [key]
    key: NDArray[np.int32]  # [token] its place in `keys`
    is_word: NDArray[np.bool_]  # [token] false for punctuation, emoji and addresses
    # [token + 1] whether a phrase may run on from the token before; the last entry is false
    joined: NDArray[np.bool_]

    @property
    def hashes(self) -> Hashes:
        """[token] the hash of its key."""
        return self.key_hashes[self.key]

    def among(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """[token] whether its key is one of these."""
        return self.keys.is_in(list(keys)).to_numpy()[self.key]

    def marked(self, mark: str) -> NDArray[np.bool_]:
        """[token] whether its key has a mark such as `+neg`."""
        return self.keys.str.contains(mark, literal=True).to_numpy()[self.key]


class KeyMemory:
    """The keys of the words met so far, in one language. Most of a chunk's words were in an earlier one."""

    def __init__(self) -> None:
        # Replaced whole, so that threads need no lock: at worst a word is analysed twice.
        self._known = pl.DataFrame(schema={"word": pl.String, "key": pl.String})

    def keys(self, words: pl.Series, lang: str) -> pl.Series:
        """`words` are distinct."""
        keys = words.to_frame("word").join(self._known, "word", "left", maintain_order="left")["key"]
        new = keys.is_null().arg_true()
        learnt = pl.DataFrame({"word": words.gather(new), "key": word_keys(words.gather(new), lang)})
        if len(known := self._known) < _REMEMBERED:
            self._known = pl.concat([known, learnt.join(known, "word", "anti")])
        return keys.scatter(new, learnt["key"])


def key_tokens(tokens: Tokens, lang: str, memory: KeyMemory | None = None) -> Keyed:
    keys, key_of_word = encode((memory.keys if memory else word_keys)(tokens.words, lang))
    words = tokens.words
    is_word = words.str.contains(r"^['’`´]?[\p{L}\p{N}]") & ~words.str.contains(r"@|://|^www\.")
    word = is_word.to_numpy()[tokens.ids]
    joined = np.zeros(len(word) + 1, bool)
    joined[1:-1] = word[1:] & word[:-1] & (tokens.sentence[1:] == tokens.sentence[:-1])
    return Keyed(tokens, keys, hash_strings(keys), key_of_word[tokens.ids], word, joined)


def key_texts(texts: pl.Series, lang: str) -> Keyed:
    return key_tokens(tokenize(texts, lang), lang)
