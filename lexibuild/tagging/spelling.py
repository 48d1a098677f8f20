"""What the spelling of each distinct word tells the tagger, as hashes.

Case and accents are levelled here, on code points, and not by `lexibuild.text.keys`: a saved tagger
must not change its answers when someone edits a language file.
"""

import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from operator import mul

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.text.hashing import Hashes, extend, places_within
from lexibuild.text.tokens import code_points

SHAPES = EDGE, LOWER, TITLE, UPPER, NUMBER, MARK = range(6)


def multipliers(count: int, family: int = 0) -> Hashes:
    """Fixed odd numbers that look random. The top bits of a product with one are a good hash."""
    numbers = np.arange(1, count + 1, dtype=np.uint64)
    return extend(extend(numbers, np.full(count, family, np.uint64)), numbers) | np.uint64(1)


_SMALL, _CAPITAL, _DIGIT, _APOSTROPHE, _HYPHEN, _DOT, _OTHER = (1 << bit for bit in range(7))
_KINDS = {"'": _APOSTROPHE, "-": _HYPHEN, ".": _DOT}
_TWINS = {"ı": "i", "’": "'", "`": "'", "´": "'"}
_LONGEST_AFFIX = 6
_INNER = range(2, 10)  # where inner trigrams start
# [place] what a character there is multiplied by in the hash of its word; later places share the last
_MULTIPLIERS = multipliers(32)


@dataclass(frozen=True)
class Spelling:
    """Each array has one entry for each word. The empty word is the edge of a sentence."""

    exact: Hashes  # the word in lower case
    plain: Hashes  # that, without accents or stretched letters
    prefixes: list[Hashes]  # [length - 1] the start of the plain word
    suffixes: list[Hashes]  # [length - 1] its end
    inner: list[Hashes]  # trigrams between, where Turkish keeps tense and negation; 0 past the end
    kinds: Hashes  # which kinds of character it holds, and which comes first
    length: Hashes
    shape: NDArray[np.uint8]  # one of SHAPES


def spell(words: pl.Series) -> Spelling:
    loose = words.str.contains(r"[^\x00-\u{2ff}]").arg_true()  # NFC changes nothing below that
    words = words.clone().scatter(loose, words.gather(loose).str.normalize("NFC"))
    # Every word closes with a line end, so that none is empty.
    sizes = words.str.len_chars().to_numpy().astype(np.int64) + 1
    points = code_points(words, "\n").astype(np.intp)
    starts = np.cumsum(sizes) - sizes

    used = np.flatnonzero(np.bincount(points))
    table = np.zeros((3, used[-1] + 1), np.uint32)  # [lower case, plain, kind; code point]
    table[:, used] = np.array([_describe(chr(point)) for point in used]).T
    lower, plain, kind = (row.take(points) for row in table)  # [character]
    kinds, first = np.bitwise_or.reduceat(kind, starts), kind[starts]
    exact = _hash_words(lower, starts, sizes)

    # A letter typed three times or more counts once.
    triples = np.flatnonzero((plain[2:] == plain[1:-1]) & (plain[2:] == plain[:-2]))
    triples = triples[kind[triples] & (_SMALL | _CAPITAL) > 0]
    extra = np.union1d(triples + 1, triples + 2)
    plain = np.delete(plain, extra)
    starts = starts - np.searchsorted(extra, starts)
    sizes = np.diff(starts, append=len(plain))
    closes = starts + sizes - 1

    # [place][word] characters from either end; past its other end, a word repeats a line end
    heads = [plain.take(np.minimum(starts + place, closes)) for place in range(_INNER.stop + 2)]
    tails = [plain.take(np.maximum(closes - 1 - place, starts - 1)) for place in range(_LONGEST_AFFIX)]
    inner = [
        sum(map(mul, heads[place : place + 3], _MULTIPLIERS)) * (heads[place + 2] > 0) for place in _INNER
    ]
    shape = np.select(
        [kinds == 0, first == _DIGIT, first == _CAPITAL, kinds & (_SMALL | _CAPITAL) > 0],
        [EDGE, NUMBER, np.where(kinds & _SMALL, TITLE, UPPER), LOWER],
        MARK,
    )
    return Spelling(
        exact=exact,
        plain=_hash_words(plain, starts, sizes),
        prefixes=list(accumulate(map(mul, heads[:_LONGEST_AFFIX], _MULTIPLIERS))),
        suffixes=list(accumulate(map(mul, tails, _MULTIPLIERS))),
        inner=inner,
        kinds=(kinds | first << 8).astype(np.uint64),
        length=np.minimum(sizes, 12).astype(np.uint64),
        shape=shape.astype(np.uint8),
    )


def _hash_words(points: NDArray[np.uint32], starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> Hashes:
    return np.add.reduceat(_MULTIPLIERS.take(places_within(sizes), mode="clip") * points, starts)


@cache
def _describe(character: str) -> tuple[int, int, int]:
    """Its code point in lower case, the same without accents, and its kind."""
    if character == "\n":
        return 0, 0, 0
    if character.isdigit():
        return ord("0"), ord("0"), _DIGIT
    lower = character.lower()[0]
    base, *marks = list(unicodedata.normalize("NFD", lower))
    plain = _TWINS.get(lower) or (base if all(map(unicodedata.combining, marks)) else lower)
    if character.isalpha():
        return ord(lower), ord(plain), _CAPITAL if character.isupper() else _SMALL
    return ord(plain), ord(plain), _KINDS.get(plain, _OTHER)
