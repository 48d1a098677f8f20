"""Texts to sentences and tokens, as integer arrays over a vocabulary."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import HashIndex, count_sorted
from lexibuild.text.language import load_language

_SPLIT = "\x1f"  # put before a clitic; it takes no room in the offsets
_GAP = r"\s\x00-\x1f\u{200b}-\u{200f}\u{fe0f}\u{feff}"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u{ad}]*"
_WORD = rf"{_LETTERS}(?:['’`´]{_LETTERS})*"
_TOKEN = "|".join(
    [
        r"(?:https?://|www\.)[^\s\x1f]*[^\s\x1f.,;:!?)]",
        r"[a-zA-Z0-9._]{1,64}@[a-zA-Z0-9-]+\.[a-z.]*[a-z]",
        r"_num_",
        r"[0-9]+(?:[.,:/][0-9]+)+(?:['’]\p{L}+)?",
        _WORD,
        r"['’`´](?i:s|re|ve|ll|d|m)(?-u:\b)",
        r"[:;=]-?(?:\)+|\(+|[DP]+(?-u:\b))",
        r"[.!?…。！？]+",
        r"-+",
        rf"[^{_GAP}]",
    ]
)
# Each piece is a token with the gap before it, so the pieces tile the text and their lengths give offsets.
# A hyphen inside a compound is a gap: "well-made" is "well made".
_PIECE = f"-{_WORD}|[{_GAP}]*(?:{_TOKEN})"


@dataclass(frozen=True)
class Tokens:
    """The tokens of many texts, end to end."""

    words: pl.Series  # [word] each distinct token as typed, punctuation included
    ids: NDArray[np.int32]  # [token] its place in `words`
    sentence: NDArray[np.int32]  # [token] its sentence, counted from 0 over all texts
    text: NDArray[np.int32]  # [token] its text
    starts: NDArray[np.int32]  # [token] its first character in its text
    ends: NDArray[np.int32]  # [token] one past its last character


def encode(strings: pl.Series) -> tuple[pl.Series, NDArray[np.int32]]:
    """The distinct strings, and the place of each string among them."""
    hashes = strings.hash().to_numpy()
    distinct, _ = count_sorted(np.sort(hashes))
    place = HashIndex(distinct).find(hashes)
    sample = np.empty(len(distinct), np.uint32)
    sample[place] = np.arange(len(place), dtype=np.uint32)
    return strings.gather(sample), place.astype(np.int32)


def tokenize(texts: pl.Series, lang: str) -> Tokens:
    language = load_language(lang)
    # U+06EA is what a curly apostrophe becomes in exports that have passed through Mac Roman.
    texts = texts.fill_null("").str.replace_many([_SPLIT, "\u06ea"], [" ", "'"])
    found = _split_clitics(texts, language.setting("clitics")).str.extract_all(_PIECE)
    counts = found.list.len().to_numpy().astype(np.int64)
    pieces, piece = encode(found.explode(empty_as_null=False))
    bare = pieces.str.replace(f"^[{_GAP}]+", "")
    bare = bare.zip_with(~bare.str.contains("^-[^-]"), bare.str.slice(1))
    words, word_of_piece = encode(bare)
    ids = word_of_piece[piece]

    text = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
    width = (pieces.str.len_chars() - pieces.str.count_matches(_SPLIT, literal=True)).to_numpy()
    reach = np.concatenate([[0], np.cumsum(width[piece], dtype=np.int64)])
    ends = (reach[1:] - np.repeat(reach[np.cumsum(counts) - counts], counts)).astype(np.int32)
    starts = ends - words.str.len_chars().to_numpy().astype(np.int32)[ids]

    # [token] whether a sentence opens here. A line that goes on in lower case was only wrapped.
    opens = pieces.str.contains(r"[\r\n]\s*[^\p{Ll}\s]|\n\s*\n|\r\s*\r").to_numpy()[piece]
    opens[1:] |= (text[1:] != text[:-1]) | _closes(words, ids, lang)[:-1]
    opens[:1] = False
    return Tokens(words, ids, np.cumsum(opens, dtype=np.int32), text, starts, ends)


def _split_clitics(texts: pl.Series, rules: tuple[str, ...]) -> pl.Series:
    if not rules:
        return texts
    # One look for any rule is quicker than a replacement for each.
    rows = texts.str.contains("|".join(f"(?:{rule})" for rule in rules)).arg_true()
    split = texts.gather(rows)
    for rule in rules:
        split = split.str.replace_all(rule, f"${{1}}{_SPLIT}${{2}}")
    return texts.scatter(rows, split)


def _closes(words: pl.Series, ids: NDArray[np.int32], lang: str) -> NDArray[np.bool_]:
    """[token] whether it ends a sentence."""
    language = load_language(lang)
    closes = words.str.contains(r"^[.!?…。！？]").to_numpy()[ids]
    dots = np.flatnonzero((words == ".").to_numpy()[ids][1:-1]) + 1
    before, after = words.gather(ids[dots - 1]), words.gather(ids[dots + 1])
    shortened = before.str.to_lowercase().is_in(language.setting("abbreviations"))
    if language.setting("ordinal dot") == ("yes",):
        shortened |= before.str.contains("^[0-9]{1,2}$") & after.str.contains(r"^\p{Ll}")
    closes[dots[shortened.to_numpy()]] = False
    return closes
