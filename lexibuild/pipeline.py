"""The whole pipeline, and the folder that it writes."""

import hashlib
import json
import platform
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexibuild import __version__
from lexibuild.cascade.choice import choose_cascade
from lexibuild.cascade.classify import classify
from lexibuild.cascade.model import LABELS
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.reading import Corpus
from lexibuild.extraction.extract import Extraction, extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.lexicon import MIN_CONFIDENCE
from lexibuild.lexicon.entries import learned_words, select_entries
from lexibuild.lexicon.lexicon import WORDS_FILE
from lexibuild.tables.files import MARKER, whole_folder
from lexibuild.tables.writing import write_table
from lexibuild.text.language import language_code

FORMAT = 1
FILES = ("candidates.tsv", "classified.tsv", "lexicon.tsv", WORDS_FILE, MARKER)


@dataclass(frozen=True)
class BuildOptions:
    extraction: ExtractOptions = field(default_factory=ExtractOptions)
    classification: ClassifyOptions = field(default_factory=ClassifyOptions)
    min_confidence: float = MIN_CONFIDENCE


@dataclass(frozen=True)
class Build:
    lang: str
    options: BuildOptions
    corpus: Corpus
    extraction: Extraction
    classified: pl.DataFrame
    lexicon: pl.DataFrame
    words: pl.DataFrame


def build(corpus: Corpus, lang: str, options: BuildOptions) -> Build:
    lang = language_code(lang)
    cascade, priors = choose_cascade(lang, options.classification)
    extraction = extract(corpus.reviews, lang, options.extraction)
    classified = classify(extraction.candidates, cascade, priors)
    lexicon = select_entries(classified, lang, options.min_confidence)
    words = learned_words(extraction.vocabulary, priors.knowledge)
    return Build(lang, options, corpus, extraction, classified, lexicon, words)


def save_build(built: Build, path: Path) -> None:
    with whole_folder(path) as folder:
        write_table(built.extraction.candidates, folder / "candidates.tsv")
        write_table(built.classified, folder / "classified.tsv")
        write_table(built.lexicon, folder / "lexicon.tsv")
        write_table(built.words, folder / WORDS_FILE)
        (folder / MARKER).write_text(json.dumps(describe_run(built), indent=2, default=str) + "\n", "utf-8")


def describe_run(built: Build) -> dict[str, Any]:
    """What it takes to repeat a build, and what came of it."""
    read = asdict(built.corpus.summary)
    labels = dict(built.classified["label"].value_counts().rows())
    polarities = dict(built.lexicon["polarity"].value_counts().rows())
    return {
        "format": FORMAT,
        "lang": built.lang,
        "options": asdict(built.options),
        "versions": {
            "lexibuild": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "polars": pl.__version__,
        },
        "inputs": [{"file": path.name, "sha256": _checksum(path)} for path in read.pop("files")],
        "corpus": read | {"words": built.extraction.vocabulary.size},
        "counts": {
            "min_count": built.extraction.min_count,
            "candidates": len(built.classified),
            "patterns": built.extraction.pattern_counts,
            "labels": {label: labels.get(label, 0) for label in LABELS},
            "lexicon": {polarity: polarities.get(polarity, 0) for polarity in LABELS[2:]},
            "words": len(built.words),
        },
    }


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
