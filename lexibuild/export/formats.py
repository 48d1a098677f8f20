"""Writing a lexicon for other tools, which match spellings and know nothing of keys."""

import json
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.export.options import Format
from lexibuild.extraction.candidates import VARIANT_SEPARATOR
from lexibuild.tables.sources import ending
from lexibuild.tables.writing import write_bytes, write_table
from lexibuild.text.keys import phrase_keys
from lexibuild.text.language import load_language
from lexibuild.text.spelling import unaccent

_AFINN_RANGE = 5


def write_lexicon(entries: pl.DataFrame, lang: str, path: Path | None, format: Format | None = None) -> None:
    """To `path` or standard output. With no format, the ending picks one of the table formats."""
    if path and ending(path) == Format.XLSX and format not in (None, Format.XLSX):
        raise InputError(f"{path}: the {format} format is text, and no workbook. Give -o another ending.")
    writers = {Format.AFINN: _afinn, Format.SPACY: _spacy, Format.QUANTEDA: _quanteda}
    if format is None or format not in writers:
        write_table(entries, path, format)
        return
    polar = entries.filter(pl.col("score") != 0)
    if polar.is_empty():
        raise InputError(f"There are no polar phrases to write for {format}. Lower --min-confidence.")
    write_bytes(writers[format](spellings(polar, lang)).encode(), path or Path("-"))


def spellings(entries: pl.DataFrame, lang: str) -> pl.DataFrame:
    """A row for each `spelling` of an entry: those of the corpus, then those that people also type."""
    spelling = pl.col("spelling")
    variants = pl.col("variants").str.split(VARIANT_SEPARATOR)
    rows = entries.select("phrase", "polarity", "score", "variants").with_row_index("entry")
    seen = pl.concat(
        [
            rows.with_columns(spelling="phrase").drop("variants"),
            rows.with_columns(spelling=variants).drop("variants").explode("spelling").drop_nulls("spelling"),
        ]
    ).with_columns(spelling.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars())
    seen = seen.filter(spelling != "")
    plain = seen.with_columns(spelling=unaccent(seen["spelling"]))
    # Without its accents, "şık" (stylish) is another word, "sık" (often).
    plain = plain.filter(phrase_keys(plain["spelling"], lang) == phrase_keys(seen["spelling"], lang))
    curly = seen.with_columns(spelling.str.replace_all("'", "’", literal=True))
    typed = pl.concat([seen, plain, curly]).unique("spelling", keep="first", maintain_order=True)

    turkish = load_language(lang).setting("case") == ("turkish",)
    capitals = (spelling.str.replace_all("i", "İ") if turkish else spelling).str.to_uppercase()
    # Someone with no Turkish keyboard begins "iyi" with I.
    initials = (capitals.str.head(1), spelling.str.head(1).str.to_uppercase())
    cased = [typed.with_columns(initial + spelling.str.slice(1)) for initial in initials]
    every = pl.concat([typed, *cased, typed.with_columns(capitals)])
    return every.unique("spelling", keep="first", maintain_order=True).sort("entry", maintain_order=True)


def _lowered(spelled: pl.DataFrame) -> pl.DataFrame:
    """For tools that lower-case a text with no regard to Turkish, and so turn "İyi" into "i̇yi"."""
    lowered = spelled.with_columns(pl.col("spelling").str.to_lowercase())
    # An entry's own spelling goes before what the capitals of another entry come to.
    own = lowered["spelling"] == spelled["spelling"]
    kept = pl.concat([lowered.filter(own), lowered.filter(~own)])
    return kept.unique("spelling", keep="first", maintain_order=True).sort("entry", maintain_order=True)


def _afinn(spelled: pl.DataFrame) -> str:
    score = pl.col("score")
    size = (score.abs() * _AFINN_RANGE).round().clip(1, _AFINN_RANGE)
    lines = _lowered(spelled).select("spelling", (score.sign() * size).cast(pl.Int8))
    return lines.write_csv(separator="\t", include_header=False, quote_style="never")


def _spacy(spelled: pl.DataFrame) -> str:
    """String patterns, which spaCy tokenises just as it does the text."""
    return spelled.select(label="polarity", pattern="spelling", id="phrase").write_ndjson()


def _quanteda(spelled: pl.DataFrame) -> str:
    lowered, lines = _lowered(spelled), []
    for polarity in ("positive", "negative"):
        if values := lowered.filter(polarity=polarity)["spelling"].to_list():
            # A JSON string is a YAML string, and never a number or a boolean such as "no".
            lines += [f"{polarity}:", *(f"  - {json.dumps(value, ensure_ascii=False)}" for value in values)]
    return "\n".join(lines) + "\n"
