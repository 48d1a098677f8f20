"""Real sentences for the entries of a lexicon."""

import polars as pl

from lexibuild.corpus.labels import POLARITY_NAMES
from lexibuild.extraction.extract import Extraction


def choose_examples(extraction: Extraction, lexicon: pl.DataFrame) -> pl.DataFrame:
    """In the lexicon's order. For each entry, sentences from reviews of its own polarity come first."""
    entries = lexicon.select("phrase", "polarity").with_row_index("entry")
    found = extraction.examples(lexicon["phrase"]).join(entries, "phrase", maintain_order="left")
    label = pl.col("label").replace_strict(POLARITY_NAMES, default=None, return_dtype=pl.String)
    return found.sort("entry", label.ne_missing(pl.col("polarity")), maintain_order=True).select(
        "phrase", "polarity", "sentence", "start", "end", review_label=label, group="group"
    )


def cut_at_phrase(examples: pl.DataFrame) -> pl.DataFrame:
    """Add the three parts of each `sentence`: `before`, `marked` and `after`."""
    sentence, start, end = pl.col("sentence"), pl.col("start").clip(0), pl.col("end").clip(0)
    return examples.with_columns(
        before=sentence.str.slice(0, start),
        marked=sentence.str.slice(start, (end - start).clip(0)),
        after=sentence.str.slice(end),
    )
