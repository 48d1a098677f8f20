"""Case, accents and stretched letters."""

import unicodedata
from string import ascii_lowercase

import polars as pl

from lexibuild.text.language import load_language

_TYPOGRAPHY = {"’": "'", "‘": "'", "`": "'", "´": "'", "ʼ": "'", "\xad": ""}
_LATIN = {
    chr(code): unicodedata.normalize("NFD", chr(code))
    for code in [*range(0xE0, 0x250), *range(0x1E00, 0x1F00)]
}
_PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe"} | {
    letter: parts[0] for letter, parts in _LATIN.items() if letter.islower() and parts[0].isascii()
}


def lower(words: pl.Series, lang: str) -> pl.Series:
    """Words as they are shown: lower case by the language's rule, accents composed."""
    changes = _TYPOGRAPHY | {"İ": "i"}
    if load_language(lang).setting("case") == ("turkish",):
        changes["I"] = "ı"
    # Only combining marks need composing, and few words have any.
    loose = words.str.contains(r"[\p{M}\u{1100}-\u{11ff}]").arg_true()
    if len(loose):
        # Other programs lower İ to an i with a second dot.
        composed = words.gather(loose).str.normalize("NFC").str.replace_all("i\u0307", "i", literal=True)
        words = words.clone().scatter(loose, composed)
    return words.str.replace_many(changes).str.to_lowercase()


def unaccent(lowered: pl.Series) -> pl.Series:
    """Latin letters without their accents. In other scripts marks are vowels, and stay."""
    return lowered.str.replace_many(_PLAIN)


def squeeze(words: pl.Series, run: int, keep: int = 1, letters: str = ascii_lowercase) -> pl.Series:
    """Cut each run of at least `run` equal letters down to `keep`."""
    stretched = words.str.contains_any([letter * run for letter in letters]).arg_true()
    if stretched.is_empty():
        return words
    # Polars has no back-references: each letter has a group of its own, and all but one are empty.
    pattern = "|".join(f"({letter * keep}){letter}{{{run - keep},}}" for letter in letters)
    groups = "".join(f"${{{group}}}" for group in range(1, len(letters) + 1))
    return words.clone().scatter(stretched, words.gather(stretched).str.replace_all(pattern, groups))


def fold(words: pl.Series, lang: str) -> pl.Series:
    """Words or texts with case, accents and stretched letters levelled, but not inflection."""
    # The replacement is for accents that have no composed form.
    return squeeze(unaccent(lower(words, lang)).str.replace_all(r"([a-z])[\u0300-\u036f]+", "${1}"), 3)
