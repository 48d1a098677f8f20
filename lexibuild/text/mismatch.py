"""Noticing text that is plainly not in the language asked for."""

import polars as pl

from lexibuild.errors import InputError

# Words that no Turkish or English text of any length does without, and that the other language lacks.
_MARKERS = {
    "tr": r"\b(?:bir|ve|çok|cok|bu|için|icin|ama|daha|güzel|guzel|gibi|değil|degil)\b",
    "en": r"\b(?:the|and|was|were|with|very|this|that|but|they|you|have)\b",
}
_SAMPLE = 300


def refuse_other_language(texts: pl.Series, lang: str) -> None:
    sample = texts.gather_every(len(texts) // _SAMPLE + 1).str.head(400).str.to_lowercase()
    counts = {code: int(sample.str.count_matches(markers).sum()) for code, markers in _MARKERS.items()}
    likeliest = max(counts, key=counts.__getitem__)
    if lang in counts and counts[likeliest] > 20 * (counts[lang] + 1):
        raise InputError(f"This text does not look like {lang!r}. Did you mean --lang {likeliest}?")
