"""The files of a build that the report is made from."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lexibuild.errors import InputError
from lexibuild.extraction.tables import read_phrases
from lexibuild.lexicon.entries import complete
from lexibuild.lexicon.lexicon import LEXICON, WORDS_FILE, read_entries
from lexibuild.report import groups
from lexibuild.report.subjects import Topic, describe_entries, top_topics
from lexibuild.tables.columns import numbers, require
from lexibuild.tables.files import MARKER
from lexibuild.tables.reading import read_table

RUN_FORMAT = 1
CANDIDATES, CLASSIFIED = "candidates.tsv", "classified.tsv"
EXAMPLES, GROUPS, REPORT = "examples.tsv", "groups.tsv", "report.html"
FILES = (REPORT, LEXICON, WORDS_FILE, EXAMPLES, GROUPS, CLASSIFIED, CANDIDATES, MARKER)
_READ = ("rows", "skipped", "duplicated", "positive", "neutral", "negative", "words")
_COUNTS = (
    *("document_frequency", "positive_sentences", "negative_sentences"),
    *("positive_words", "negative_words"),
)


@dataclass(frozen=True)
class Findings:
    run: dict[str, Any]  # as in run.json
    classified: pl.DataFrame
    entries: pl.DataFrame  # see describe_entries
    examples: pl.DataFrame
    groups: pl.DataFrame | None

    @cached_property
    def topics(self) -> dict[str, list[Topic]]:
        return {polarity: top_topics(self.entries, polarity) for polarity in ("negative", "positive")}


def read_run(folder: Path) -> dict[str, Any]:
    path = folder / MARKER
    if not path.is_file():
        raise InputError(f"{folder}: found no {MARKER} here. Give a folder that `lexibuild build` wrote.")
    try:
        run = json.loads(path.read_bytes())
        counts = [run["counts"][name] for name in ("candidates", "min_count")]
        counts += [run["corpus"][name] for name in _READ]
        whole = {"lang", "options", "versions", "inputs"} <= run.keys()
        if run["format"] == RUN_FORMAT and whole and all(isinstance(count, int) for count in counts):
            return run
    except (ValueError, LookupError, TypeError):
        pass
    raise InputError(f"{path}: damaged, or not from this version. Run `lexibuild build` again.")


def read_findings(folder: Path) -> Findings:
    """The entries are those of `lexicon.tsv` as it now stands, with any edits."""
    run = read_run(folder)
    lang = run["lang"]
    classified, _ = read_phrases(folder / CLASSIFIED, lang, ("label", "tags", "pattern", *_COUNTS))
    if not (folder / WORDS_FILE).exists():
        raise InputError(f"{folder}: {WORDS_FILE} is missing. Run `lexibuild build` again.")
    lexicon, words = (read_entries(folder / name, lang) for name in (LEXICON, WORDS_FILE))
    lexicon = complete(lexicon, lang, folder / LEXICON).filter(pl.col("score") != 0)
    entries = describe_entries(lexicon, classified, words.rename({"phrase": "word"}), lang)
    examples = _read(folder / EXAMPLES, lang, ("phrase", "sentence", "start", "end"))
    grouped = _read(folder / GROUPS, lang, groups.COLUMNS) if run["counts"].get("groups") else None
    return Findings(run, classified, entries, examples, grouped)


def _read(path: Path, lang: str, columns: tuple[str, ...]) -> pl.DataFrame:
    table = require(read_table(path, lang=lang), path, columns).select(columns)
    whole = [name for name in columns if name in ("start", "end") or name.endswith("reviews")]
    return table.with_columns(
        *(numbers(table, name, path).fill_null(0).cast(pl.Int64, strict=False) for name in whole),
        *(numbers(table, name, path).fill_null(0) for name in columns if name == "lift"),
    )
