"""`lexibuild extract`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.corpus.options import CorpusOptions
from lexibuild.extraction.options import ExtractOptions, Preset


def extract(
    corpora: o.Corpora,
    lang: o.Lang,
    output: o.Output = None,
    phrases: Annotated[
        Path | None, typer.Option(help="Measure these instead: one phrase a line, or a table with `phrase`.")
    ] = None,
    preset: o.PresetOption = Preset.DEFAULT,
    patterns: o.PatternFile = None,
    tagger: o.Tagger = None,
    stanza_dir: o.StanzaDir = None,
    min_count: o.MinCount = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    label_map: o.LabelMap = None,
    rating_scale: o.RatingScale = None,
    encoding: o.Encoding = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Propose candidate phrases, with their features in the corpus.

    \b
    Example:
      lexibuild extract reviews.csv --lang tr -o candidates.tsv
    """
    from lexibuild.corpus.reading import read_corpus
    from lexibuild.extraction.extract import extract
    from lexibuild.extraction.tables import read_phrase_list
    from lexibuild.tables.files import refuse_overwrite
    from lexibuild.tables.writing import write_table

    refuse_overwrite(output, [*corpora, phrases, patterns])
    given = read_phrase_list(phrases, lang) if phrases else None
    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    options = ExtractOptions(preset, patterns, tagger, min_count, jobs, stanza_dir, scheduler)
    extraction = extract(read_corpus(corpora, lang, reading, options).chunks, lang, options, given)
    write_table(extraction.candidates, output)
    if given is None:
        counts = [(f"{count:9,}", pattern) for pattern, count in extraction.pattern_counts.items()]
        logging.getLogger(__name__).info(aligned(counts))
