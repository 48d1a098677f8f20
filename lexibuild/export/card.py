"""A short data card, to publish with a lexicon."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from lexibuild import __version__
from lexibuild.report.folder import CLASSIFIED, LEXICON, read_run
from lexibuild.tables.files import MARKER

_PAPER = "Dehkharghani (2018), doi:10.9781/ijimai.2018.10.004"
_SHIPPED_CORPUS = (
    "The lexicon shipped with lexibuild. It merges the phrases of several public review corpora, less those "
    "whose polarity differs between them, with a model-written list of idioms. lexibuild's documentation "
    "names each corpus and its terms."
)
_SHIPPED_CASCADE = (
    "lexibuild's shipped cascade gave the labels. The phrases that it was fitted to were labelled by a "
    "language model, not by people (for English, phrases of the Stanford Sentiment Treebank were added)."
)


def data_card(entries: pl.DataFrame, lang: str, source: Path | None) -> str:
    """Markdown. A build's tables are described from its `run.json`; no `source` is the shipped lexicon."""
    built = source is not None and source.name in (LEXICON, CLASSIFIED) and source.with_name(MARKER).exists()
    run = read_run(source.parent) if source and built else None
    version = run["versions"]["lexibuild"] if run else __version__
    sections = {
        "Corpus": _corpus(run) if source else _SHIPPED_CORPUS,
        "Method": _method(run),
        "Counts": _counts(entries),
        "Labels": _labels(entries, run, source is None),
        "Limits": "Polarity depends on the domain: what praises a horror film damns a hotel. A table's "
        "`example` column quotes the corpus, so check the corpus's terms before you publish it.",
        "Cite": f"- The method: {_PAPER}\n- The software: lexibuild {version}.\n- The source of the corpus.",
    }
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in sections.items())
    return f"# A phrase polarity lexicon ({lang})\n{body}"


def _corpus(run: dict[str, Any] | None) -> str:
    if run is None:
        return "Not recorded: the table did not come from a build's folder. Describe the corpus here."
    read = run["corpus"]
    reviews = read["rows"] - read["skipped"] - read["duplicated"]
    ratings = "They had no ratings."
    if read["labels"]:
        ratings = (
            f"Read from {_verbatim(read['labels'])}, {read['positive']:,} were positive, "
            f"{read['neutral']:,} neutral and {read['negative']:,} negative."
        )
    files = "".join(f"\n- {_verbatim(file['file'])}, SHA-256 `{file['sha256']}`" for file in run["inputs"])
    return f"{reviews:,} distinct reviews, {read['words']:,} words. {ratings}\n{files}".strip()


def _method(run: dict[str, Any] | None) -> str:
    method = (
        "lexibuild proposes phrases by part-of-speech patterns, and a cascade of three classifiers asks of "
        "each whether it is well-formed, whether it is subjective, and whether it is positive. `score` runs "
        "from -1 to 1; `confidence` is the estimated probability that all three answers are right."
    )
    if run is None:
        return method
    counts = run["counts"]
    return (
        f"{method} With the {run['options']['extraction']['preset']} preset, {counts['candidates']:,} "
        f"candidates had a frequency of {counts['min_count']} or more."
    )


def _counts(entries: pl.DataFrame) -> str:
    positive, negative = (int((entries["polarity"] == name).sum()) for name in ("positive", "negative"))
    text = f"{len(entries):,} phrases: {positive:,} positive, {negative:,} negative."
    least = entries.select(pl.col("confidence").min()).item()
    return text if least is None else f"{text} The least confidence is {least:.2f}."


def _labels(entries: pl.DataFrame, run: dict[str, Any] | None, is_shipped: bool) -> str:
    model = run and run["options"]["classification"]["model"]
    if model:
        origin = (
            f"The cascade {_verbatim(Path(model).name)} gave the labels. Say here what it was trained on."
        )
    elif run or is_shipped:
        origin = _SHIPPED_CASCADE
    else:
        origin = "Which cascade gave the labels was not recorded. Name it here."
    if annotated := int((entries["source"] == "annotated").sum()):
        return f"{origin} The maker's own annotations decided {annotated:,} of the entries (see `source`)."
    return f"{origin} No entry is marked as annotated."


def _verbatim(text: str) -> str:
    """A user's text as a code span, which Markdown leaves alone."""
    return "`" + re.sub(r"[`\x00-\x1f\ud800-\udfff]", " ", text) + "`"
