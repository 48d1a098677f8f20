"""Signs that the scored texts were seen before, by the lexicon or by the classifier."""

import json
import logging
from pathlib import Path

import polars as pl

from lexibuild.errors import InputError
from lexibuild.evaluation.gold import Gold
from lexibuild.tables.files import MARKER, checksum

log = logging.getLogger(__name__)

_CHANCE = 0.05  # two corpora may share this much of their texts, such as "Great food!"
_TELLING = 30  # characters; a shorter sentence is written by many people


def refuse_own_corpus(lexicon: Path, scored: Path) -> None:
    """A lexicon that has seen the labels of a file would be marked on its own answers."""
    try:
        run = json.loads(lexicon.with_name(MARKER).read_text("utf-8"))
        inputs, labelled = {source["sha256"] for source in run["inputs"]}, run["corpus"]["labels"]
    except (OSError, ValueError, KeyError, TypeError):
        return  # not a build's folder
    if labelled and scored.is_file() and checksum(scored) in inputs:
        raise InputError(
            f"{scored}: {lexicon} was built from this file and its labels, so the figures would flatter it. "
            "Evaluate on other reviews, or build with --label-column none."
        )


def warn_of_examples(entries: pl.DataFrame, scored: Gold) -> None:
    """A checksum misses a corpus that was saved again or split, and a lexicon that has left its folder."""
    if "example" not in entries.columns:
        return
    examples = entries["example"].filter(entries["example"].str.len_chars() >= _TELLING)
    texts = scored.sentences["text"]
    seen = int(texts.str.contains_any(examples.unique().to_list()).sum()) if len(examples) else 0
    if seen > _CHANCE * len(texts):
        log.warning(
            f"{scored.name}: the lexicon was built from these texts ({seen:,} of {len(texts):,} hold one of "
            "its examples), so the figures may flatter it. Evaluate on other reviews."
        )


def refuse_overlap(data: Gold, test: Gold) -> None:
    texts = test.sentences["text"]
    shared = int(texts.is_in(data.sentences["text"].implode()).sum())
    problem = f"{test.name}: {shared:,} of its {len(texts):,} texts are also in {data.name}"
    if shared == len(texts):
        raise InputError(f"{problem}. Give --test other reviews, or leave it out to cross-validate.")
    if shared > _CHANCE * len(texts):
        log.warning(f"{problem}, so the figures will be too high.")
