"""Turkish keys: each word is cut in two at the cheapest pair of a stem and an ending.

Costs are negative log probabilities. `recipes/turkish_endings.py` holds the grammar.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.resources import shipped
from lexibuild.text.hashing import Hashes, HashIndex, extend, places_within
from lexibuild.text.spelling import lower, squeeze, unaccent
from lexibuild.text.tokens import code_points

# A reading's marks are bits, in this order. The hyphen of a verb comes first.
MARKS = ("-", "+li", "+siz", "+neg", "+wish", "+must", "+imp")
VOWELS, VOICELESS = "aeiou", "cfhkpst"
# The endings that a stem takes are its paradigm. The first three are for unknown stems, by last letter.
AFTER_VOWEL, AFTER_VOICED, AFTER_VOICELESS = range(3)

_ALPHABET = "abcçdefgğhıijklmnoöpqrsştuüvwxyz"
_LONGEST = 48
_DOUBTFUL = 10.0  # the cost above which other spellings are tried
_NOT_DOTLESS = np.uint64(2**32 - 1)  # the bits of `turkish_letters` that do not stand for ı
_UNKNOWN_COST, _UNKNOWN_LETTER_COST, _SHORTEST_UNKNOWN = 10.0, 2.5, 3
_CHUNK = 4096  # words whose letters fit the processor's cache
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_BASE, place + 1, 2**64) for place in range(_LONGEST)], np.uint64)
_SHIFTS = np.array([pow(_BASE, -place - 1, 2**64) for place in range(_LONGEST)], np.uint64)
_PARADIGM_AFTER = np.full(256, AFTER_VOICED, np.uint64)
_PARADIGM_AFTER[list(VOWELS.encode())] = AFTER_VOWEL
_PARADIGM_AFTER[list(VOICELESS.encode())] = AFTER_VOICELESS
_MARK_TEXT = pl.Series(
    ["".join(mark for bit, mark in enumerate(MARKS) if marks >> bit & 1) for marks in range(1 << len(MARKS))]
)
_NEGATIVE = "m[ae]di|m[iu]yo|m[ae]z|m[ae]mis|m[ae]yen|mayan"


@dataclass(frozen=True)
class Cuts:
    """Every way to cut words after a letter. All arrays are [cut]."""

    word: NDArray[np.intp]
    size: NDArray[np.intp]  # letters before the cut
    letter: NDArray[np.uint8]  # the last of them
    head: Hashes
    tail: Hashes  # 0 where nothing follows


@dataclass(frozen=True)
class Readings:
    """Ways to read words. All arrays are [reading]."""

    word: NDArray[np.intp]
    stem: NDArray[np.intp]  # a row of the stem table, or minus the size of an unknown stem
    cost: NDArray[np.floating]
    marks: NDArray[np.uint8]


def cuts(words: pl.Series) -> Cuts:
    """Takes one or more words of the letters a to z."""
    sizes = words.str.len_bytes().to_numpy().astype(np.intp)
    letter = np.frombuffer(words.str.join("").item().encode(), np.uint8)
    ends = np.cumsum(sizes)
    word = np.repeat(np.arange(len(words)), sizes)
    place = places_within(sizes)
    # A polynomial hash, so that any part of a word is the difference of two running sums.
    sums = np.cumsum(_POWERS[place] * letter)
    totals = np.append(np.uint64(0), sums[ends - 1])
    return Cuts(word, place + 1, letter, sums - totals[word], (totals[1:][word] - sums) * _SHIFTS[place])


def turkish_letters(lowered: pl.Series) -> Hashes:
    """[word] a bit for each place that holds ç, ğ, ö, ş or ü, and 32 bits higher, for each ı."""
    bits = np.zeros(len(lowered), np.uint64)
    letters = code_points(lowered)
    sizes = lowered.str.len_chars().to_numpy().astype(np.intp)
    found = np.flatnonzero(letters > ord("z"))
    found = found[np.isin(letters[found], [ord(letter) for letter in "çğöşüı"], kind="table")]
    word = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[found]
    place = np.minimum(found - (np.cumsum(sizes) - sizes)[word], 31) + 32 * (letters[found] == ord("ı"))
    np.bitwise_or.at(bits, word, np.uint64(1) << place.astype(np.uint64))
    return bits


class Analyser:
    """Takes the tables of `recipes/stems.py`, each sorted by its `hash`."""

    def __init__(self, stems: pl.DataFrame, endings: pl.DataFrame) -> None:
        self._names = stems["stem"]
        self._stems = {name: stems[name].to_numpy() for name in ("paradigm", "cost", "marks", "letters")}
        # [form] the first of the rows that share a folded spelling, and their number
        hashes = stems["hash"].to_numpy()
        self._first = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
        self._count = np.diff(self._first, append=len(hashes))
        self._forms = HashIndex(hashes[self._first])
        self._endings = HashIndex(endings["hash"].to_numpy())
        self._ending_cost, self._ending_marks = endings["cost"].to_numpy(), endings["marks"].to_numpy()

    def read(self, tokens: pl.Series) -> pl.DataFrame:
        """`stem`, `marks` and `known` for each token. What is not made of letters is its own stem."""
        spelled = squeeze(_cut_apostrophes(lower(tokens, "tr")), 3, letters=_ALPHABET)
        folded = unaccent(spelled)
        words = pl.DataFrame(
            {
                "word": np.arange(len(tokens)),
                "spelled": spelled,
                "folded": folded,
                "capital_i": tokens.str.contains("I", literal=True),
                "ascii_capitals": tokens.str.contains("^[A-Z']+$"),
            }
        ).filter(folded.str.contains("^[a-z]+$") & (folded.str.len_bytes() <= _LONGEST))
        words = words.with_columns(letters=turkish_letters(words["spelled"]))

        # [token] the best reading so far: its row among the stems, or minus the size of an unknown stem.
        cost = np.full(len(tokens), np.inf, np.float32)
        stem = -folded.str.len_chars().to_numpy().astype(np.int64)
        marks = np.zeros(len(tokens), np.uint8)

        def consider(
            rows: pl.DataFrame, find: Callable[[pl.DataFrame], Readings], penalty: float = 0
        ) -> None:
            for chunk in rows.iter_slices(_CHUNK):
                found = find(chunk)
                word, costs = chunk["word"].to_numpy()[found.word], (found.cost + penalty).astype(np.float32)
                np.minimum.at(cost, word, costs)
                best = np.flatnonzero(costs == cost[word])
                stem[word[best]], marks[word[best]] = found.stem[best], found.marks[best]

        def dearer_than(limit: float) -> pl.DataFrame:
            return words.filter(cost[words["word"].to_numpy()] > limit)

        consider(words, self._known)
        for rows, penalty in _respellings(dearer_than(_DOUBTFUL)):
            consider(rows, self._known, penalty)
        consider(dearer_than(_UNKNOWN_COST + _UNKNOWN_LETTER_COST * _SHORTEST_UNKNOWN), self._guess)

        names = self._names.gather(np.maximum(stem, 0))
        if len(unknown := np.flatnonzero(stem < 0)):
            names = names.scatter(unknown, _guessed_stems(folded.gather(unknown), pl.Series(-stem[unknown])))
        return pl.DataFrame({"stem": names, "marks": marks, "known": stem >= 0})

    def _known(self, words: pl.DataFrame) -> Readings:
        cut = cuts(words["folded"])
        form = self._forms.find(cut.head)
        at = np.flatnonzero(form >= 0)
        # [reading] a cut, and one of the rows that are spelled like its head
        count = self._count[form[at]]
        row = np.repeat(self._first[form[at]] - np.cumsum(count) + count, count) + np.arange(count.sum())
        at = np.repeat(at, count)
        ending = self._endings.find(extend(cut.tail[at], self._stems["paradigm"][row]))
        fits = np.flatnonzero(ending >= 0)
        at, row, ending = at[fits], row[fits], ending[fits]
        word = cut.word[at]
        typed, capital_i, ascii_capitals = (
            words[name].to_numpy()[word] for name in ("letters", "capital_i", "ascii_capitals")
        )
        cost = self._stems["cost"][row] + self._ending_cost[ending]
        cost += _misspelling(typed, self._stems["letters"][row], cut.size[at], capital_i, ascii_capitals)
        return Readings(word, row, cost, self._stems["marks"][row] | self._ending_marks[ending])

    def _guess(self, words: pl.DataFrame) -> Readings:
        cut = cuts(words["folded"])
        at = np.flatnonzero(cut.size >= _SHORTEST_UNKNOWN)
        ending = self._endings.find(extend(cut.tail[at], _PARADIGM_AFTER[cut.letter[at]]))
        at, ending = at[ending >= 0], ending[ending >= 0]
        cost = _UNKNOWN_COST + _UNKNOWN_LETTER_COST * cut.size[at] + self._ending_cost[ending]
        return Readings(cut.word[at], -cut.size[at], cost, self._ending_marks[ending])


def _misspelling(
    typed: Hashes,
    true: Hashes,
    size: NDArray[np.intp],
    capital_i: NDArray[np.bool_],
    ascii_capitals: NDArray[np.bool_],
) -> NDArray:
    """The cost of typing a stem's Turkish letters so. Leaving them all out is common; adding one is not."""
    within = ((np.uint64(1) << size.astype(np.uint64)) - np.uint64(1)) * np.uint64(2**32 + 1)
    added, missing = typed & within & ~true, true & ~typed
    # Without a Turkish keyboard I stands for both i and ı, so it proves little, least of all in KIRLIYDI.
    careful = np.where(capital_i, typed & _NOT_DOTLESS, typed) > 0
    cost = 12.0 * (added & _NOT_DOTLESS > 0) + np.where(capital_i, 2.0 - ascii_capitals, 6.0) * (
        added > _NOT_DOTLESS
    )
    return cost + np.where(careful, 6.0, 1.5) * (missing > 0)


def _cut_apostrophes(lowered: pl.Series) -> pl.Series:
    """İstanbul'da is İstanbul. An ending with a mark is joined on instead, and so is the rest of L'Oréal."""
    quoted = lowered.str.contains("[^']'[^']").arg_true()
    if quoted.is_empty():
        return lowered
    joins = "'(l[ıiuü]|s[ıiuü]z|m[ae][dmyz]|m[ıiuü]y)|(^[a-np-z])'"
    cut = lowered.gather(quoted).str.replace(joins, "${1}${2}").str.replace("(.)'.*", "${1}")
    return lowered.scatter(quoted, cut)


def _respellings(words: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, float]]:
    """What careless words may have meant, and the cost of supposing so."""
    folded = pl.col("folded")
    if len(chat := words.filter(folded.str.contains("[wq]"))):
        for letter in "kg":
            yield chat.with_columns(folded.str.replace_many({"w": "v", "q": letter})), 2
    if len(doubled := words.filter(folded.str.contains_any([letter * 2 for letter in _ALPHABET]))):
        # Only the last letter first, which leaves the tt of gittii alone.
        stretched = doubled.filter(folded.str.tail(1) == folded.str.slice(-2, 1))
        yield stretched.with_columns(folded.str.head(-1)), 5
        single = squeeze(doubled["spelled"], 2, letters=_ALPHABET)
        yield doubled.with_columns(folded=unaccent(single), letters=turkish_letters(single)), 7
    # However garbled the rest, a known verb keeps its negation.
    if len(garbled := words.filter(folded.str.contains(f"..(?:{_NEGATIVE})."))):
        yield garbled.with_columns(folded.str.replace(f"(..(?:{_NEGATIVE})).+", "${1}")), 12


def _guessed_stems(words: pl.Series, sizes: pl.Series) -> pl.Series:
    """A final k has softened before a vowel: zımbırtılık, zımbırtılığı."""
    stems = pl.lit(words).str.head(sizes)
    softened = pl.lit(words).str.slice(sizes - 2, 3).str.contains("^[aeiu]g[aeiu]")
    return pl.select(pl.when(softened).then(stems.str.head(-1) + "k").otherwise(stems)).to_series()


@cache
def _analyser() -> Analyser:
    return Analyser(
        *(pl.read_parquet(shipped("models", f"tr-{name}.parquet")) for name in ("stems", "endings"))
    )


def turkish_keys(words: pl.Series) -> pl.Series:
    readings = _analyser().read(words)
    return readings["stem"] + _MARK_TEXT.gather(readings["marks"])
