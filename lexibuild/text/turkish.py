"""Turkish keys: each word is cut in two at the cheapest pair of a stem and an ending.

Costs are negative log probabilities. `recipes/turkish_endings.py` holds the grammar.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.resources import shipped
from lexibuild.text.hashing import Hashes, HashIndex, extend
from lexibuild.text.spelling import lower, squeeze, unaccent

# A reading's marks are bits, in this order. The hyphen of a verb comes first.
MARKS = ("-", "+li", "+siz", "+neg", "+wish", "+must", "+imp")
VOWELS, VOICELESS = "aeiou", "cfhkpst"
LONGEST = 48
# The endings that a stem takes are its paradigm. The first three are for unknown stems, by last letter.
AFTER_VOWEL, AFTER_VOICED, AFTER_VOICELESS = range(3)

_UNKNOWN_COST, _UNKNOWN_LETTER_COST, _SHORTEST_UNKNOWN = 10.0, 2.5, 3
_CHUNK = 4096  # words whose letters fit the processor's cache
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_BASE, place + 1, 2**64) for place in range(LONGEST)], np.uint64)
_SHIFTS = np.array([pow(_BASE, -place - 1, 2**64) for place in range(LONGEST)], np.uint64)
_PARADIGM_AFTER = np.full(256, AFTER_VOICED, np.uint64)
_PARADIGM_AFTER[list(VOWELS.encode())] = AFTER_VOWEL
_PARADIGM_AFTER[list(VOICELESS.encode())] = AFTER_VOICELESS
_MARK_TEXT = pl.Series(
    ["".join(mark for bit, mark in enumerate(MARKS) if marks >> bit & 1) for marks in range(1 << len(MARKS))]
)
_NEGATIVE = "m[ae]d[i]|m[iu]yo|m[ae]z|m[ae]mis|m[ae]yen|mayan"


@dataclass(frozen=True)
class Cuts:
    """Every way to cut words after a letter. All arrays are [cut]."""

    word: NDArray[np.intp]
    size: NDArray[np.intp]  # letters before the cut
    letter: NDArray[np.uint8]  # the last of them
    head: Hashes
    tail: Hashes  # 0 where nothing follows


def cuts(words: pl.Series) -> Cuts:
    """Takes one or more words of the letters a to z."""
    sizes = words.str.len_bytes().to_numpy().astype(np.intp)
    letter = np.frombuffer(words.str.join("").item().encode(), np.uint8)
    ends = np.cumsum(sizes)
    word = np.repeat(np.arange(len(words)), sizes)
    place = np.arange(len(letter)) - (ends - sizes)[word]
    # A polynomial hash, so that any part of a word is the difference of two running sums.
    sums = np.cumsum(_POWERS[place] * letter)
    totals = np.append(np.uint64(0), sums[ends - 1])
    return Cuts(word, place + 1, letter, sums - totals[word], (totals[1:][word] - sums) * _SHIFTS[place])


def turkish_letters(lowered: pl.Series) -> Hashes:
    """[word] a bit for each place that holds ç, ğ, ö, ş or ü, and 32 bits higher, for each ı."""
    bits = np.zeros(len(lowered), np.uint64)
    letters = np.frombuffer(lowered.str.join("").item().encode("utf-32-le"), np.uint32)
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
        self.names = stems["stem"]
        self._stems = {name: stems[name].to_numpy() for name in ("paradigm", "cost", "marks", "letters")}
        forms, self._first, self._count = np.unique(
            stems["hash"].to_numpy(), return_index=True, return_counts=True
        )
        self._forms = HashIndex(forms)
        self._endings = HashIndex(endings["hash"].to_numpy())
        # One more row, which is where the -1 of a failed look-up lands.
        self._ending_cost = np.append(endings["cost"].to_numpy(), np.float32(np.inf))
        self._ending_marks = np.append(endings["marks"].to_numpy(), np.uint8(0))

    def read(self, lowered: pl.Series) -> pl.DataFrame:
        """`stem`, `marks` and `known` for each word. What is not made of letters is its own stem."""
        spelled = squeeze(lowered, 3, letters="abcçdefgğhıijklmnoöpqrsştuüvwxyz")
        folded = unaccent(spelled)
        words = pl.DataFrame({"spelled": spelled, "folded": folded}).with_row_index("word")
        words = words.filter(pl.col("folded").str.contains(f"^[a-z]{{1,{LONGEST}}}$"))
        words = words.with_columns(letters=turkish_letters(words["spelled"]))

        # [word] the best reading so far: its row among the stems, or minus the size of an unknown stem.
        cost = np.full(len(lowered), np.inf, np.float32)
        stem = np.zeros(len(lowered), np.int64) - folded.str.len_chars().to_numpy()
        marks = np.zeros(len(lowered), np.uint8)

        def consider(rows: pl.DataFrame, penalty: float, guess: bool = False) -> None:
            for chunk in rows.iter_slices(_CHUNK):
                cut = cuts(chunk["folded"])
                at, stems, costs, found = (
                    self._guess(cut) if guess else self._known(cut, chunk["letters"].to_numpy())
                )
                word, costs = chunk["word"].to_numpy()[at], (costs + penalty).astype(np.float32)
                np.minimum.at(cost, word, costs)
                best = np.flatnonzero(costs == cost[word])
                stem[word[best]], marks[word[best]] = stems[best], found[best]

        consider(words, 0)
        for rows, penalty in _respellings(words.filter(cost[words["word"]] > 10)):
            consider(rows, penalty)
        floor = _UNKNOWN_COST + _UNKNOWN_LETTER_COST * _SHORTEST_UNKNOWN
        consider(words.filter(cost[words["word"]] > floor), 0, guess=True)

        unknown = np.flatnonzero(stem < 0)
        guessed = pl.select(folded.gather(unknown).str.head(pl.Series(-stem[unknown]))).to_series()
        # A final k softens before a vowel: sandviçlik, sandviçliği.
        guessed = guessed.str.replace("([aeiu])g$", "${1}k")
        names = self.names.gather(np.maximum(stem, 0)).scatter(unknown, guessed)
        return pl.DataFrame({"stem": names, "marks": marks, "known": stem >= 0})

    def _known(self, cut: Cuts, letters: Hashes) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """[reading] the word, stem, cost and marks of each reading with a stem from the table."""
        form = self._forms.find(cut.head)
        at = np.flatnonzero(form >= 0)
        count = self._count[form[at]]
        row = np.repeat(self._first[form[at]] - np.cumsum(count) + count, count) + np.arange(count.sum())
        at = np.repeat(at, count)
        ending = self._endings.find(extend(cut.tail[at], self._stems["paradigm"][row]))
        fits = np.flatnonzero(ending >= 0)
        at, row, ending = at[fits], row[fits], ending[fits]
        word = cut.word[at]
        cost = self._stems["cost"][row] + self._ending_cost[ending]
        cost += _misspelling(letters[word], self._stems["letters"][row], cut.size[at])
        return word, row, cost, self._stems["marks"][row] | self._ending_marks[ending]

    def _guess(self, cut: Cuts) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """The same for stems that are not in the table."""
        at = np.flatnonzero(cut.size >= _SHORTEST_UNKNOWN)
        ending = self._endings.find(extend(cut.tail[at], _PARADIGM_AFTER[cut.letter[at]]))
        at, ending = at[ending >= 0], ending[ending >= 0]
        cost = _UNKNOWN_COST + _UNKNOWN_LETTER_COST * cut.size[at] + self._ending_cost[ending]
        return cut.word[at], -cut.size[at], cost, self._ending_marks[ending]


def _misspelling(typed: Hashes, true: Hashes, size: NDArray[np.intp]) -> NDArray[np.float32]:
    """The cost of typing a stem's Turkish letters so. Leaving them all out is common; adding one is not."""
    within = ((np.uint64(1) << size.astype(np.uint64)) - np.uint64(1)) * np.uint64(2**32 + 1)
    added, missing = typed & within & ~true, true & ~typed
    dotted = np.uint64(2**32 - 1)  # not ı, which some keyboards put for every i
    cost = 9.0 * (added & dotted > 0) + 4.0 * (added > dotted)
    return (cost + np.where(typed > 0, 6.0, 1.5) * (missing > 0)).astype(np.float32)


def _respellings(words: pl.DataFrame) -> list[tuple[pl.DataFrame, float]]:
    """What careless words may have meant, and the cost of supposing so."""
    folded = pl.col("folded")
    chat = words.filter(folded.str.contains("[wq]"))
    chat = [chat.with_columns(folded.str.replace_many({"w": "v", "q": letter})) for letter in "kg"]
    doubled = words.filter(folded.str.contains_any([chr(letter) * 2 for letter in range(97, 123)]))
    single = squeeze(doubled["folded"], 2)
    # Leaves the doubled consonant of gittii or güzellikk alone.
    trimmed = doubled.with_columns(
        pl.when(folded.str.tail(1) == folded.str.tail(2).str.head(1))
        .then(folded.str.head(-1))
        .otherwise(folded)
    )
    # However garbled the rest, a known verb keeps its negation.
    garbled = words.filter(folded.str.contains(f"..({_NEGATIVE})."))
    garbled = garbled.with_columns(folded.str.replace(f"(..(?:{_NEGATIVE})).+", "${1}"))
    letters = turkish_letters(squeeze(doubled["spelled"], 2, letters="abcçdefgğhıijklmnoöprsştuüvyz"))
    return [
        *((rows, 2) for rows in chat),
        (trimmed, 5),
        (doubled.with_columns(folded=single, letters=letters), 7),
        (garbled, 12),
    ]


@cache
def _analyser() -> Analyser:
    return Analyser(
        *(pl.read_parquet(shipped("models", f"tr-{name}.parquet")) for name in ("stems", "endings"))
    )


def prepare(words: pl.Series) -> pl.Series:
    """Lower case, without what follows an apostrophe unless that carries a mark."""
    # A capital I may be either letter, and so says no more than a typed i does.
    lowered = lower(words, "und")
    quoted = lowered.str.contains(r"\w'\w").arg_true()
    joined = lowered.gather(quoted).str.replace(
        r"'(l[ıiuü]|s[ıiuü]z|m[ae][dmyz]|m[ıiuü]y)|(^[^o0-9])'", "${1}${2}"
    )
    return lowered.scatter(quoted, joined.str.replace("'.*", ""))


def turkish_keys(words: pl.Series) -> pl.Series:
    readings = _analyser().read(prepare(words))
    return readings["stem"] + _MARK_TEXT.gather(readings["marks"])
