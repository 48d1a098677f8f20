"""`lexibuild build`."""

from pathlib import Path
from typing import Annotated

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import options as o
from lexibuild.corpus.options import CorpusOptions
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.lexicon import MIN_CONFIDENCE


def build(
    corpora: o.Corpora,
    lang: o.Lang,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    preset: o.PresetOption = Preset.DEFAULT,
    patterns: o.PatternFile = None,
    tagger: o.Tagger = None,
    stanza_dir: o.StanzaDir = None,
    min_count: o.MinCount = None,
    model: o.Model = None,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
    min_confidence: o.MinConfidence = MIN_CONFIDENCE,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    label_map: o.LabelMap = None,
    rating_scale: o.RatingScale = None,
    encoding: o.Encoding = None,
    jobs: o.Jobs = None,
) -> None:
    """Extract, classify and export in one go.

    \b
    Example:
      lexibuild build reviews.csv --lang tr -o out
    """
    from lexibuild.pipeline import FILES, BuildOptions, build, save_build
    from lexibuild.corpus.reading import read_corpus
    from lexibuild.tables.files import refuse_overwrite

    for name in FILES:
        refuse_overwrite(output / name, [*corpora, patterns, model, *(words or ())])
    reading = CorpusOptions(tuple(text_column or ()), label_column, label_map, rating_scale, encoding)
    extraction = ExtractOptions(preset, patterns, tagger, min_count, jobs, stanza_dir)
    options = BuildOptions(
        extraction, ClassifyOptions(preset, model, tuple(words or ()), embeddings), min_confidence
    )
    save_build(build(read_corpus(corpora, lang, reading), lang, options), output)
