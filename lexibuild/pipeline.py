"""The whole pipeline, and the folder that it writes."""

import json
import logging
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexibuild import __version__
from lexibuild.cascade.choice import choose_cascade, word_embeddings
from lexibuild.cascade.classify import classify
from lexibuild.cascade.embedded_words import with_embedded_words
from lexibuild.cascade.model import LABELS
from lexibuild.cascade.options import ClassifyOptions
from lexibuild.corpus.reading import Corpus
from lexibuild.errors import InputError
from lexibuild.extraction.extract import Extraction, extract
from lexibuild.extraction.options import ExtractOptions
from lexibuild.hits.lookup import Hits, add_hits
from lexibuild.hits.options import HitsOptions
from lexibuild.hits.refit import with_hits
from lexibuild.labelling.annotations import read_annotations
from lexibuild.labelling.corrections import apply_annotations
from lexibuild.lexicon.entries import learned_words, select_entries
from lexibuild.lexicon.lexicon import WORDS_FILE, stack
from lexibuild.progress import track
from lexibuild.report import groups
from lexibuild.report.examples import choose_examples
from lexibuild.report.folder import (
    CANDIDATES,
    CLASSIFIED,
    EXAMPLES,
    FILES,
    GROUPS,
    LEXICON,
    REPORT,
    RUN_FORMAT,
    Findings,
)
from lexibuild.report.page import write_report
from lexibuild.report.subjects import describe_entries
from lexibuild.tables.files import MARKER, checksum, refuse_folder, refuse_overwrite, whole_folder
from lexibuild.tables.reading import header_names
from lexibuild.tables.sources import display_name
from lexibuild.tables.writing import write_table
from lexibuild.text.language import language_code

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BuildOptions:
    extraction: ExtractOptions = field(default_factory=ExtractOptions)
    classification: ClassifyOptions = field(default_factory=ClassifyOptions)
    min_confidence: float | None = None
    group_by: str | None = None  # as the corpus was read
    hits: HitsOptions | None = None
    annotations: tuple[Path, ...] = ()
    review_model: Path | None = None


@dataclass(frozen=True)
class Build:
    lang: str
    options: BuildOptions
    corpus: Corpus
    extraction: Extraction
    classified: pl.DataFrame
    lexicon: pl.DataFrame
    words: pl.DataFrame
    group_sizes: pl.DataFrame | None
    hits: Hits | None


def build(corpus: Corpus, lang: str, options: BuildOptions) -> Build:
    lang = language_code(lang)
    sizes = None if options.group_by is None else groups.group_sizes(corpus.chunks)
    cascade, priors = choose_cascade(lang, options.classification)
    annotations = read_annotations(options.annotations, lang)
    reviews = corpus.chunks
    # A build holds its models too, so it must put results on disk sooner than an extraction.
    reviews.workers.expect(2 * reviews.text_bytes)
    if options.review_model is not None:
        from lexibuild.reviews.model import load_review_model
        from lexibuild.reviews.unrated import label_sentences

        reviews = label_sentences(reviews, load_review_model(options.review_model, lang))
    extraction = extract(reviews, lang, options.extraction)
    hits = add_hits(extraction.candidates, lang, options.hits) if options.hits else None
    if hits:
        extraction = replace(extraction, candidates=hits.table)
        cascade, priors = with_hits(hits.reference, cascade, priors, options.classification.preset)
    with _step("Classifying"):
        classified = apply_annotations(
            classify(extraction.candidates, cascade, priors, options.classification.preset), annotations, lang
        )
        lexicon = select_entries(classified, lang, options.min_confidence)
        words = learned_words(extraction.vocabulary, priors.knowledge)
    embeddings = word_embeddings(lang, options.classification)
    words = with_embedded_words(words, extraction, priors.knowledge, embeddings)
    if lexicon.is_empty():
        log.warning(
            "No phrase is polar enough for the lexicon. Give more reviews, or lower --min-confidence."
        )
    return Build(lang, options, corpus, extraction, classified, lexicon, words, sizes, hits)


def refuse_output(path: Path, inputs: Sequence[Path | None] = ()) -> None:
    """Stop before the work starts if the folder cannot be written without harm."""
    for name in FILES:
        refuse_overwrite(path / name, inputs)
    refuse_folder(path, (LEXICON, WORDS_FILE))


def save_build(built: Build, path: Path) -> Findings:
    findings = _findings(built)
    tables = {
        CANDIDATES: built.extraction.candidates,
        CLASSIFIED: built.classified,
        LEXICON: built.lexicon,
        WORDS_FILE: built.words,
        EXAMPLES: findings.examples,
        GROUPS: findings.groups,
    }
    with whole_folder(path) as folder, _step("Writing"):
        for name, table in tables.items():
            if table is not None:
                write_table(table, folder / name)
        if built.hits:
            built.hits.save_reference(folder)
        write_report(findings, folder / REPORT)
        (folder / MARKER).write_text(json.dumps(findings.run, indent=2, default=str) + "\n", "utf-8")
        if findings.groups is None:
            _remove_stale_groups(path / GROUPS)
    return findings


@contextmanager
def _step(description: str) -> Iterator[None]:
    """Progress for work that has no parts to count."""
    yield from track([None], 1, description)


def _findings(built: Build) -> Findings:
    polar = built.lexicon.filter(pl.col("polarity") != "neutral")
    entries = describe_entries(polar, built.classified, built.words, built.lang)
    compared = None
    if built.group_sizes is not None:
        words = built.words.rename({"word": "phrase"})
        layers = stack(built.lang, built.lexicon, words, shipped_lexicon=False)
        compared = groups.compare_groups(built.corpus.chunks, built.group_sizes, entries, layers)
    examples = choose_examples(built.extraction, polar)
    return Findings(describe_run(built), built.classified, entries, examples, compared)


def _remove_stale_groups(path: Path) -> None:
    """A file of the user's own that happens to have the name is left alone."""
    with suppress(InputError):
        if path.is_file() and {"group", "polarity", "phrase", "lift"} <= header_names(path):
            path.unlink()


def describe_run(built: Build) -> dict[str, Any]:
    """What it takes to repeat a build, and what came of it."""
    read = asdict(built.corpus.summary)
    labels = dict(built.classified["label"].value_counts().rows())
    polarities = dict(built.lexicon["polarity"].value_counts().rows())
    return {
        "format": RUN_FORMAT,
        "lang": built.lang,
        "options": asdict(built.options),
        "versions": {
            "lexibuild": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "polars": pl.__version__,
        },
        "inputs": [{"file": display_name(path.name), "sha256": checksum(path)} for path in read.pop("files")],
        "corpus": read | {"words": built.extraction.vocabulary.size},
        "counts": {
            "min_count": built.extraction.min_count,
            "candidates": len(built.classified),
            "patterns": built.extraction.pattern_counts,
            "labels": {label: labels.get(label, 0) for label in LABELS},
            "lexicon": {polarity: polarities.get(polarity, 0) for polarity in LABELS[2:]},
            "words": len(built.words),
            "groups": 0 if built.group_sizes is None else len(built.group_sizes),
        },
    }
