"""Tokens with their keys: what extraction and matching both work on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, hash_strings
from lexibuild.text.keys import word_keys
from lexibuild.text.memory import WordMemory
from lexibuild.text.tokens import Tokens, encode, tokenize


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
        return self.key_hashes.take(self.key)

    def among(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """[token] whether its key is one of these."""
        return self.keys.is_in(list(keys)).to_numpy().take(self.key)

    def marked(self, mark: str) -> NDArray[np.bool_]:
        """[token] whether its key has a mark such as `+neg`."""
        return self.keys.str.contains(mark, literal=True).to_numpy().take(self.key)


def key_tokens(tokens: Tokens, lang: str, memory: WordMemory | None = None) -> Keyed:
    def work_out(words: pl.Series) -> pl.DataFrame:
        is_word = words.str.contains(r"^['’`´]?[\p{L}\p{N}]") & ~words.str.contains(r"@|://|^www\.")
        return pl.DataFrame({"key": word_keys(words, lang), "is_word": is_word})

    answers, row = (memory or WordMemory()).recall(tokens.words, work_out)
    keys, key_of_word = encode(answers["key"].gather(row))
    word = answers["is_word"].to_numpy().take(row).take(tokens.ids)
    joined = np.zeros(len(word) + 1, bool)
    joined[1:-1] = word[1:] & word[:-1] & (tokens.sentence[1:] == tokens.sentence[:-1])
    return Keyed(tokens, keys, hash_strings(keys), key_of_word.take(tokens.ids), word, joined)


def key_texts(texts: pl.Series, lang: str) -> Keyed:
    return key_tokens(tokenize(texts, lang), lang)
