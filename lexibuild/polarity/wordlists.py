"""Other people's lists of polar words, each in the form in which it is published."""

import json
import logging
import re
from pathlib import Path

import polars as pl

from lexibuild.corpus.cleaning import clean
from lexibuild.errors import InputError
from lexibuild.polarity.scale import refuse_one_sided, unit_scale
from lexibuild.tables import columns
from lexibuild.tables.columns import LABEL_WORDS, find_column, listing, named, numbers, plain, to_numbers
from lexibuild.tables.decoding import decoded
from lexibuild.tables.reading import parse_table
from lexibuild.tables.sources import Source, display_name, folder_files, load, parse_xml, zip_members
from lexibuild.text.keys import lower

log = logging.getLogger(__name__)

_SCHEMA = pl.Schema({"word": pl.String(), "score": pl.Float64()})
# In order of preference: SWNetTR has both a graded `tone` and its sign, `polarity`.
_SCORE_NAMES = [columns.SCORE_NAMES, columns.LABEL_NAMES]
_SENTIWORDNET_ROW = r"(?m)^[anrsv]\t[0-9]+\t([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t"


def read_word_list(path: Path, lang: str) -> pl.DataFrame:
    """One row for each `word` (in lower case; it may hold spaces) with its `score` from -1 to 1.

    A word with several entries takes their mean. For synsets that is mean positivity less mean negativity,
    whose sign is the rule of the phrase paper's sections III.C and V.
    """
    path = Path(path)
    if path.is_dir():
        sources = [load(file) for file in folder_files(path)]
    else:
        source = load(path)
        sources = list(zip_members(source)) if source.is_zip and not source.is_workbook else [source]
    if len(sources) > 1:
        sources = [source for source in sources if source.data and not _is_hisnet_synsets(source)]
    lists = [_entries(decoded(source, lang, None)) for source in sources]
    entries = pl.concat([_SCHEMA.to_frame(), *lists]).drop_nulls("word")
    if unscored := entries["score"].null_count():
        log.warning("%s: left out %d words that have no score.", display_name(path), unscored)
    words = lower(clean(entries["word"]), lang).str.replace_all(r"[\s_]+", " ").str.strip_chars()
    entries = entries.with_columns(word=words).filter(pl.col("word") != "").drop_nulls()
    if entries.is_empty():
        raise InputError(f"{display_name(path)}: found no words with scores. Give lines of `word TAB score`.")
    # Rounding keeps the mean of 0.1, 0.2 and -0.3 from being a positive word.
    return entries.group_by("word").agg(pl.col("score").mean().round(9)).sort("word")


def _entries(source: Source) -> pl.DataFrame:
    """`word` and `score`, with a row for each mention of a word."""
    start = source.data[:5000]
    if re.match(rb"\s*<(\?xml|WORDS>|SYNSETS>)", start):
        entries = _hisnet(source)
    elif re.search(_SENTIWORDNET_ROW.encode(), start):
        entries = _sentiwordnet(source)
    elif (concepts := _json_scores(source)) is not None:
        entries = concepts
    elif (
        not source.is_workbook and b"\t" not in start and (sign := _sign_of_name(source)) and _is_bare(start)
    ):
        lines = [line for line in source.data.decode().split("\n") if not line.startswith((";", "#"))]
        entries = pl.DataFrame({"word": lines, "score": float(sign)}, _SCHEMA)
    else:
        entries = _table(parse_table(source), source)
    return entries.select("word", unit_scale(entries["score"], str(source)))


def _is_hisnet_synsets(source: Source) -> bool:
    return b"<SYNSETS>" in source.data[:200]


def _hisnet(source: Source) -> pl.DataFrame:
    if _is_hisnet_synsets(source):
        raise InputError(
            f"{source}: this HisNet file has no words. Give turkish_sentiliteralnet.xml instead."
        )
    fields = ("NAME", "PSCORE", "NSCORE")
    rows = [[word.findtext(f) for f in fields] for word in parse_xml(str(source), source.data).iter("WORD")]
    table = pl.DataFrame(rows, dict.fromkeys(fields, pl.String), orient="row")
    return _difference(table, source, *fields)


def _sentiwordnet(source: Source) -> pl.DataFrame:
    fields = ("PosScore", "NegScore", "SynsetTerms")
    rows = re.findall(_SENTIWORDNET_ROW, source.data.decode())
    table = pl.DataFrame(rows, dict.fromkeys(fields, pl.String), orient="row")
    synsets = _difference(table, source, "SynsetTerms", "PosScore", "NegScore")
    return synsets.with_columns(pl.col("word").str.replace_all("#[0-9]+", "").str.split(" ")).explode("word")


def _difference(table: pl.DataFrame, source: Source, word: str, positive: str, negative: str) -> pl.DataFrame:
    scores = numbers(table, positive, source.path) - numbers(table, negative, source.path)
    return pl.DataFrame({"word": table[word], "score": scores})


def _json_scores(source: Source) -> pl.DataFrame | None:
    """SenticNet's `{"data": {"sentiment": {concept: score}}}`, or just such a mapping."""
    if not re.match(rb"\s*\{", source.data[:200]):
        return None
    try:
        scores = json.loads(source.data, parse_int=float)
        scores = scores["data"]["sentiment"] if isinstance(scores.get("data"), dict) else scores
    except (ValueError, KeyError, RecursionError):
        return None  # JSON Lines, or broken: the table reader says where
    if not isinstance(scores, dict) or not all(isinstance(score, float) for score in scores.values()):
        return None
    words = [word.encode(errors="replace").decode() for word in scores]
    return pl.DataFrame({"word": words, "score": to_numbers(pl.Series(list(scores.values())))}, _SCHEMA)


def _sign_of_name(source: Source) -> int | None:
    """Hu & Liu's `positive-words.txt` and lists like it have their polarity in their name."""
    parts = [plain(part) for part in re.split(r"[-_. ]", source.path.name) if len(part) > 1]
    signs = {LABEL_WORDS[part] for part in parts if part in LABEL_WORDS}
    return signs.pop() if len(signs) == 1 else None


def _is_bare(start: bytes) -> bool:
    """Whether the lines, comments aside, are words with no second column."""
    return not re.search(rb"(?m)^[^;#\n][^\n]*[,;][^\n]", start)


def _table(table: pl.DataFrame, source: Source) -> pl.DataFrame:
    word, positive, negative = (find_column(table, name) for name in ("synonyms", "pos value", "neg value"))
    if word and positive and negative:  # SentiTurkNet
        synsets = _difference(table, source, word, positive, negative)
        return synsets.with_columns(pl.col("word").str.split(",")).explode("word")

    words = named(table, columns.WORD_NAMES)
    scores = [column for names in _SCORE_NAMES for column in named(table, names)]
    if table.columns[:2] == ["1", "2"] or (table.width == 2 and not named(table, columns.TEXT_NAMES)):
        words = words or [column for column in table.columns if column not in scores]
        scores = scores or [column for column in table.columns if column != words[0]]
    if not words or not scores:
        raise InputError(
            f"{source}: not a word list (columns: {listing(table.columns)}). Give lines of `word TAB score`, "
            "or a table with the columns word and score."
        )
    cells = table[scores[0]]
    signs = {c: str(LABEL_WORDS[plain(c)]) for c in cells.drop_nulls().unique() if plain(c) in LABEL_WORDS}
    values = numbers(cells.replace(signs).to_frame(), cells.name, source.path)
    refuse_one_sided(values, str(source))
    return pl.DataFrame({"word": table[words[0]], "score": values})
