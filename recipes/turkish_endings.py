"""The Turkish suffix grammar, spelled out into a table of endings.

A rule is `suffix cost next-state marks...`, and 0 is the empty suffix. Letters are folded.
A is a or e and I is i or u, by harmony; D is d or t. A letter in brackets keeps two vowels, or two
consonants, apart. Costs are rough negative log probabilities; the dear rules are chat spellings.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from lexibuild.text import turkish
from lexibuild.text.hashing import extend
from lexibuild.text.spelling import unaccent
from lexibuild.text.turkish import MARKS, VOICELESS, VOWELS

GRAMMAR = {
    "noun": """0 0 number, lI 3 derived +li, sIz 4 derived +siz, cA 7 end, degil 9 copula +neg,
        sz 9 copula +siz""",
    "derived": "0 0 copula, 0 1.5 number, lIk 3 number, cA 3 copula",
    "number": "0 0 owner, lAr 2 owner, lr 9 owner",
    "owner": "0 0 case, (s)I 2 owned, (I)m 4 case, (I)n 6 case, (I)mIz 4.5 case, (I)nIz 4.5 case, 0 6 owned",
    "case": """0 0 copula, (y)I 2.5 clitic, (y)A 3 clitic, DA 2.5 located, DAn 3 copula, (n)In 2.5 located,
        (y)lA 3.5 copula, Dn 9 end""",
    "owned": """0 0 copula, nI 1.5 clitic, nA 2 clitic, nDA 2 located, nDAn 2.5 copula, nIn 2.5 located,
        ylA 3 copula, nCA 6 end, ndn 8 end, lA 8 end""",
    "located": "0 0 copula, ki 2.5 owned, kiler 4.5 case",
    "copula": """0 0 clitic, (y)DI 3 short, (y)mIs 5 long, (y)sA 5.5 short, DIr 4 clitic, DIrlAr 8 end,
        (y)Im 5 clitic, sIn 7 end, (y)Iz 6 end, sInIz 6 clitic, (y)ken 6 clitic, DI 9 end, Dr 9 end""",
    "short": "0 0 clitic, m 1 clitic, n 3.5 clitic, k 1.5 clitic, nIz 3 clitic, lAr 2.5 clitic",
    "long": """0 0 clitic, (y)Im 1.5 clitic, sIn 3.5 clitic, (y)Iz 2.5 clitic, sInIz 2.5 clitic,
        lAr 2.5 clitic, m 6 end, sInz 7 end, snIz 7 end, snz 7 end""",
    # Words that are often joined to the one before.
    "clitic": "0 0 end, dA 6 end, DA 7 end, ki 7 end, mI 7.5 end, ya 9 end",
    "verb": """0 4 end, 0 0 stem, (y)Abil 3 able, (y)Iver 8 stem, mA 2 negative +neg,
        (y)AmA 3.5 negative +neg, mIyo 3.5 progressive +neg, (y)AmIyo 5 progressive +neg,
        myo 8 progressive +neg, (y)Amyo 9 progressive +neg, mIcA 6 future +neg, mIyAcA 6 future +neg,
        mIycA 7 future +neg, (y)AmIcA 7 future +neg, (y)AmIyAcA 7 future +neg, (y)AmIycA 8 future +neg,
        mIyAn 7 number +neg, mIyIn 7 end +neg +imp, (y)AmIyAn 8 number +neg, mIyAlIm 8 end +neg,
        mIyIm 8 end +neg, mIyAyIm 8 end +neg, mIyA 9 end, mdI 9 short +neg, mz 9 tense +neg,
        mAksIzIn 7 end +neg, (y)IcA 6 future, cA 6.5 future""",
    "able": """0 0 stem, ir 0.5 tense, iyo 2 progressive, irdi 2 short +wish, irlerdi 4 clitic +wish,
        irmis 4 long +wish, irlermis 6 end +wish, me 5 negative +neg, r 7 tense, rdi 8 short +wish""",
    "negative": """0 0 stem, z 1 tense, m 2 clitic, yIz 4 clitic, yAbil 4 able, dAn 2 copula, m 9 tense,
        mAm 6 end, ssA 5 short, ssIn 6 long, s 8 end, mAzlIk 7 number, zlIk 7 number""",
    "stem": """DI 1.5 short, DIysA 6 short, DIydI 9 short, mIs 2 tense, mIs 6 number, (y)AcAk 3 tense,
        (y)AcAk 3.5 number, (y)AcA 7 future, sA 3.5 short, sAydI 5 short +wish, sAlArdI 7 end +wish,
        sAymIs 6.5 long +wish, sAlArmIs 8 end +wish, mAlI 4 obliged, (y)AyIm 5 clitic, (y)AlIm 5 clitic,
        (y)In 3.5 clitic +imp, (y)InIz 6 end +imp, sIn 4.5 clitic +imp, sInlAr 7 end +imp, (y)Im 9 end,
        (y)An 2 number, DIk 2 participle, mAk 2.5 infinitive, mA 2.5 action, mAktA 5 tense, (y)Ip 3.5 clitic,
        (y)ArAk 3.5 clitic, (y)IncA 4.5 clitic, (y)IncAyA 8 end, DIkcA 6 end, (y)AsI 6 owned +must,
        (y)AlI 8 end, (y)A 8 end, (y)AnA 6 end, sAnIzA 9 end +imp, sAnA 9 end +imp, Dm 7 end, Dk 8 end,
        ms 8 tense, DgI 8 owned, DIm 8 case, mk 9 end, (y)AcAgnI 9 end""",
    "obliged": """0 0 long +must, dIr 2 end +must, dIrlAr 5 end +must, ydI 2 short +wish, ymIs 4 long +wish,
        lArdI 5 end +wish, ysA 6 short +must""",
    "tense": """0 0 long, DI 2 short, mIs 4 long, sA 3.5 short, DIr 3.5 clitic, ken 3 clitic,
        lArDI 4.5 clitic, lArmIs 6 end, lArsA 5.5 end, lArDIr 6 end, lArken 8 end, (y)ImDIr 6 end,
        sInIzDIr 7 end, cAsInA 8 end, mIscAsInA 9 end, mIydI 7 short, mIyIm 8 end, mIsIn 8 end, mIsInIz 7 end,
        mIyIz 8 end, Dm 7 end""",
    "progressive": """r 0 tense, 0 2.5 tense, m 3.5 clitic, z 5 end, n 5.5 end, nuz 6 end, sunz 7 end,
        rm 5 end, ru 8 end""",
    "future": "k 0 tense, k 1 participle, m 0.5 clitic, z 1.5 end, n 3 end, nIz 3 end, ksnIz 4 end, m 3 case",
    # A possessive must follow, or beğendik would have two readings.
    "participle": """(s)I 0.5 owned, Im 1 case, In 3 case, ImIz 2 case, InIz 2 case, lArI 2.5 owned,
        lArIm 4.5 case, lArImIz 6 case, lArInIz 6 case, tAn 2.5 end, lAr 7 case""",
    "infinitive": "0 0 copula, tAn 2.5 clitic, lA 3.5 clitic, tAnsA 5 end, I 6 end, A 6 end",
    # The verbal noun, less the forms that read as negatives: -mAm, -mAdAn, -mAyIz.
    "action": """0 1 end, sI 0.5 owned, yA 1.5 clitic, yI 2 clitic, lAr 3 owner, nIz 2.5 case, mIz 3 case,
        nIn 3.5 located, n 5 case, ylA 5 end, dA 4.5 located, mI 4 end, mIn 5 end, mA 4 end, mlA 6 end,
        ydI 7 end, dIr 7 end""",
    "unknown": "0 0 noun, 0 2 unknown-verb -",
    "unknown-verb": "0 0 verb, (I)yo 2.5 progressive, Ar 7 tense, Ir 7 tense",
}
# Dearer endings are left out of the table; a lost mark costs more than an unstemmed word.
_CHEAP = 9.0
_DEAREST = 17.0
_DEAREST_UNKNOWN = 11.0
_MARKED_ALLOWANCE = 2.0


class Sound(NamedTuple):
    """What a suffix agrees with."""

    a: str
    i: str
    last: int


class Paradigm(NamedTuple):
    state: str
    sound: Sound
    before_vowel: bool = False


_HARMONY = {"aıâ": "ai", "eiî": "ei", "ouû": "au", "öü": "eu"}
_SOUNDS = [Sound(a, i, last) for a, i, last in product("ae", "iu", range(3))]


def sound(stem: str) -> Sound:
    """Of a stem in its true spelling."""
    vowel = re.findall(f"[{''.join(_HARMONY)}]", "e" + stem)[-1]
    a, i = next((pair[0], pair[1]) for vowels, pair in _HARMONY.items() if vowel in vowels)
    if stem[-1] == vowel:
        return Sound(a, i, turkish.AFTER_VOWEL)
    return Sound(a, i, turkish.AFTER_VOICELESS if stem[-1] in "çfhkpsşt" else turkish.AFTER_VOICED)


def mark_bits(marks: list[str]) -> int:
    return sum(1 << MARKS.index(mark) for mark in marks)


@cache
def _spell(suffix: str, after: Sound) -> tuple[str, Sound]:
    if buffer := re.match(r"\((.)\)", suffix):
        needed = (after.last == turkish.AFTER_VOWEL) != (buffer[1] == "I")
        suffix = buffer[1] * needed + suffix[3:]
    (a, i, last), text = after, ""
    for symbol in suffix.strip("0"):
        letter = {"A": a, "I": i, "D": "t" if last == turkish.AFTER_VOICELESS else "d", "C": "c"}.get(
            symbol, symbol
        )
        if symbol in "Aaeio":
            a, i = ("a", "u") if letter == "o" else ("a" if letter == "a" else "e", "i")
        voicing = turkish.AFTER_VOICELESS if letter in VOICELESS else turkish.AFTER_VOICED
        last = turkish.AFTER_VOWEL if letter in VOWELS else voicing
        text += letter
    return text, Sound(a, i, last)


@cache
def _endings(state: str, after: Sound, budget: float) -> dict[str, tuple[float, int]]:
    """The cost and marks of the cheapest reading of each ending."""
    if state == "end":
        return {"": (0, 0)}
    found: dict[str, tuple[float, int]] = {}
    for suffix, price, following, *marks in map(str.split, GRAMMAR[state].split(",")):
        left = budget - float(price) + _MARKED_ALLOWANCE * ("+neg" in marks or "+siz" in marks)
        if left < 0:
            continue
        text, then = _spell(suffix, after)
        for rest, (cost, bits) in _endings(following, then, left).items():
            softened = text.endswith("k") and rest.startswith(tuple(VOWELS))
            ending = (text[:-1] + "g" if softened else text) + rest
            reading = (cost + float(price), bits | mark_bits(marks))
            found[ending] = min(found.get(ending, reading), reading)
    return found


def _unknown_endings(last: int) -> dict[str, tuple[float, int]]:
    """Harmony is not asked of an unknown stem. Short endings stay on it: pizza is not pizz + a."""
    found: dict[str, tuple[float, int]] = {}
    for after in (after for after in _SOUNDS if after.last == last):
        for ending, reading in _endings("unknown", after, _DEAREST_UNKNOWN).items():
            if not ending or len(ending) >= (3 if reading[1] & 1 else 2):
                found[ending] = min(found.get(ending, reading), reading)
    return found


WHOLE_WORD = Paradigm("end", _SOUNDS[0])
PARADIGMS = [Paradigm("unknown", Sound("", "", last)) for last in range(3)] + [
    WHOLE_WORD,
    *(
        Paradigm(state, after)
        for state in ("noun", "verb", "tense", "short", "progressive")
        for after in _SOUNDS
    ),
    *(
        Paradigm(state, after, True)
        for state in ("noun", "verb")
        for after in _SOUNDS
        if after.last == turkish.AFTER_VOICED
    ),
]


def _rows() -> Iterator[tuple[int, str, float, int]]:
    for number, (state, after, before_vowel) in enumerate(PARADIGMS):
        # Stems in these states have paid for a suffix already.
        budget = _DEAREST - 2 * (state in ("tense", "progressive"))
        endings = _unknown_endings(after.last) if state == "unknown" else _endings(state, after, budget)
        for ending, (cost, marks) in endings.items():
            if not before_vowel or ending.startswith(tuple(VOWELS)):
                yield number, ending, cost, marks


def hash_forms(forms: pl.Series) -> np.ndarray:
    """The hash that the analyser computes for each form as a part of a word."""
    cut = turkish.cuts("x" + unaccent(forms))
    return cut.tail[cut.size == 1]


def ending_table(words: Iterable[str]) -> pl.DataFrame:
    """The cheap endings, and the dear ones with which one of the words ends."""
    folded = unaccent(pl.Series(list(words)))
    tails = pl.Series(list({word[size:] for word in folded for size in range(2, len(word))}))
    schema = {"paradigm": pl.UInt8, "ending": pl.String, "cost": pl.Float32, "marks": pl.UInt8}
    table = pl.DataFrame(list(_rows()), schema, orient="row")
    cheap = pl.col("cost") <= _CHEAP + _MARKED_ALLOWANCE * (pl.col("marks") > 1)
    table = table.filter(cheap | pl.col("ending").is_in(tails.implode()))
    hashes = extend(hash_forms(table["ending"]), table["paradigm"].to_numpy())
    return table.select("cost", "marks", hash=hashes).sort("hash")
