"""Texts to sentences and tokens, as integer arrays over a vocabulary."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import group
from lexibuild.text.language import load_language

_SPLIT = "\x1f"  # put before a clitic; it takes no room in the offsets
_GAP = r"\s\x00-\x1f\u{200b}-\u{200f}\u{fe0f}\u{feff}"
_BLOCK = 64  # code points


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
    sample, place = group(strings.hash().to_numpy())
    return strings.gather(sample), place.astype(np.int32)


def code_points(strings: pl.Series, end: str = "") -> NDArray[np.uint32]:
    """The characters of all the strings, with `end` after each."""
    text = strings.str.join(end).item() + end * (len(strings) > 0)
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def tokenize(texts: pl.Series, lang: str) -> Tokens:
    """Texts are first cut at spaces, which is quick; only the distinct runs between them are searched."""
    # U+06EA is what a curly apostrophe becomes in exports that have passed through Mac Roman.
    # After a hyphen's space or a line break the gap matters, so there a tab holds the run together.
    texts = texts.fill_null("").str.replace_many([_SPLIT, "\u06ea", " -"], ["\t", "'", "\t-"])
    indented = texts.str.contains(rf"[\r\n][{_GAP}]* ").arg_true()
    texts = texts.scatter(indented, texts.gather(indented).str.replace_all(" ", "\t", literal=True))
    spaced = texts.str.split(" ")
    runs, run = encode(spaced.explode(empty_as_null=False))
    runs_in_text = spaced.list.len().to_numpy().astype(np.intp)
    del spaced

    found = _split_clitics(runs, load_language(lang).setting("clitics")).str.extract_all(_piece_pattern(runs))
    pieces_in_run = found.list.len().to_numpy().astype(np.intp)
    pieces, piece = encode(found.explode(empty_as_null=False))
    bare = pieces.str.replace(f"^[{_GAP}]+", "")
    words, word_of_piece = encode(bare.zip_with(~bare.str.contains("^-[^-]"), bare.str.slice(1)))
    width = (pieces.str.len_chars() - pieces.str.count_matches(_SPLIT, literal=True)).to_numpy()[piece]
    end_in_run = _sums_before(width, pieces_in_run) + width.astype(np.int32)

    # [token] its run among all, and its place among the pieces of the distinct runs
    counts = pieces_in_run.take(run)
    owner = np.repeat(np.arange(len(run)), counts)
    place = (np.cumsum(pieces_in_run).take(run) - np.cumsum(counts)).take(owner) + np.arange(len(owner))
    ids = word_of_piece[piece].take(place)
    text = np.repeat(np.arange(len(texts), dtype=np.int32), runs_in_text).take(owner)
    run_starts = _sums_before((runs.str.len_chars() + 1).to_numpy().take(run), runs_in_text)
    ends = run_starts.take(owner) + end_in_run.take(place)
    starts = ends - words.str.len_chars().to_numpy().astype(np.int32).take(ids)

    # [token] whether a sentence opens here. A line that goes on in lower case was only wrapped.
    opens = pieces.str.contains(r"[\r\n]\s*[^\p{Ll}\s]|\n\s*\n|\r\s*\r").to_numpy()[piece].take(place)
    opens[1:] |= (text[1:] != text[:-1]) | _closes(words, ids, lang)[:-1]
    opens[:1] = False
    return Tokens(words, ids, np.cumsum(opens, dtype=np.int32), text, starts, ends)


def _piece_pattern(runs: pl.Series) -> str:
    """A piece is a token with the gap before it, so the pieces tile a run and their lengths give offsets."""
    # Matching is three times as fast with the letters of only those parts of Unicode that are in use.
    blocks = np.flatnonzero(np.bincount(code_points(runs) // _BLOCK)) * _BLOCK
    used = "".join(rf"\u{{{first:x}}}-\u{{{first + _BLOCK - 1:x}}}" for first in blocks) or "a"
    letters = rf"[\p{{L}}\p{{N}}&&{used}][\p{{L}}\p{{N}}\p{{M}}\u{{ad}}&&{used}]*"
    word = rf"{letters}(?:['’`´]{letters})*"
    tokens = [
        r"(?:https?://|www\.)[^\s\x1f]*[^\s\x1f.,;:!?)]",
        r"[a-zA-Z0-9._]{1,64}@[a-zA-Z0-9-]+\.[a-z.]*[a-z]",
        r"_num_",
        rf"[0-9]+(?:[.,:/][0-9]+)+(?:['’][\p{{L}}&&{used}]+)?",
        word,
        r"['’`´](?i:s|re|ve|ll|d|m)(?-u:\b)",
        r"[:;=]-?(?:\)+|\(+|[DP]+(?-u:\b))",
        r"[.!?…。！？]+",
        r"-+",
        rf"[^{_GAP}]",
    ]
    # A hyphen inside a compound is a gap: "well-made" is "well made".
    return f"-{word}|[{_GAP}]*(?:{'|'.join(tokens)})"


def _sums_before(sizes: NDArray[np.integer], counts: NDArray[np.intp]) -> NDArray[np.int32]:
    """[item] the total size of those before it in its group. `counts` is [group] its number of items."""
    before = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, dtype=np.int32, out=before[1:])  # an overflow cancels out
    return before[:-1] - np.repeat(before[np.cumsum(counts) - counts], counts)


def _split_clitics(texts: pl.Series, rules: tuple[str, ...]) -> pl.Series:
    if not rules:
        return texts
    # One look for any rule is quicker than a replacement for each.
    rows = texts.str.contains("|".join(f"(?:{rule})" for rule in rules)).arg_true()
    split = texts.gather(rows)
    for rule in rules:
        split = split.str.replace_all(rule, f"${{1}}{_SPLIT}${{2}}")
    return texts.clone().scatter(rows, split)


def _closes(words: pl.Series, ids: NDArray[np.int32], lang: str) -> NDArray[np.bool_]:
    """[token] whether it ends a sentence."""
    language = load_language(lang)
    closes = words.str.contains(r"^[.!?…。！？]").to_numpy().take(ids)
    dots = np.flatnonzero((words == ".").to_numpy().take(ids[1:-1])) + 1
    before, after = words.gather(ids[dots - 1]), words.gather(ids[dots + 1])
    shortened = before.str.to_lowercase().is_in(language.setting("abbreviations"))
    if language.setting("ordinal dot") == ("yes",):
        shortened |= before.str.contains("^[0-9]{1,2}$") & after.str.contains(r"^\p{Ll}")
    closes[dots[shortened.to_numpy()]] = False
    return closes
