"""`lexibuild build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexibuild.cascade.options import ClassifyOptions
from lexibuild.cli import hits as h
from lexibuild.cli import options as o
from lexibuild.cli.terminal import aligned
from lexibuild.corpus.options import CorpusOptions
from lexibuild.extraction.options import ExtractOptions, Preset
from lexibuild.hits.options import HitsOptions

if TYPE_CHECKING:
    from lexibuild.report.folder import Findings


def build(
    corpora: o.Corpora,
    lang: o.Lang,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    group_by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Compare the groups that this column names, or 'file' for the files."
        ),
    ] = None,
    preset: o.PresetOption = Preset.DEFAULT,
    patterns: o.PatternFile = None,
    tagger: o.Tagger = None,
    stanza_dir: o.StanzaDir = None,
    min_count: o.MinCount = None,
    model: o.Model = None,
    words: o.WordLists = None,
    embeddings: o.Embeddings = None,
    min_confidence: o.MinConfidence = None,
    annotations: o.Annotations = None,
    review_model: Annotated[
        Path | None,
        typer.Option(help="A model from `reviews train`, to label the sentences of unrated reviews."),
    ] = None,
    hits: h.BuildSource = None,
    hits_url: h.Url = None,
    contact: h.Contact = None,
    hits_corpus: h.Corpora = None,
    max_queries: h.MaxQueries = None,
    rate: h.Rate = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    label_map: o.LabelMap = None,
    rating_scale: o.RatingScale = None,
    encoding: o.Encoding = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Extract, classify and export in one go, and write a report.

    \b
    Examples:
      lexibuild build reviews.csv --lang tr -o out
      lexibuild build hotels.xlsx --lang en --group-by hotel -o out
    """
    from lexibuild.corpus.reading import read_corpus
    from lexibuild.pipeline import BuildOptions, build, refuse_output, save_build

    lists = (*(words or ()), *(annotations or ()), *(hits_corpus or ()))
    refuse_output(output, [*corpora, patterns, model, review_model, *lists])
    reading = CorpusOptions(
        tuple(text_column or ()), label_column, label_map, rating_scale, encoding, group_by
    )
    extraction = ExtractOptions(preset, patterns, tagger, min_count, jobs, stanza_dir, scheduler)
    classification = ClassifyOptions(preset, model, tuple(words or ()), embeddings)
    lookup = (
        HitsOptions(hits, hits_url, contact, tuple(hits_corpus or ()), max_queries, rate) if hits else None
    )
    options = BuildOptions(
        extraction, classification, min_confidence, group_by, lookup, tuple(annotations or ()), review_model
    )
    findings = save_build(build(read_corpus(corpora, lang, reading, extraction), lang, options), output)
    print(_summary(findings, output))


def _summary(findings: "Findings", output: Path) -> str:
    from lexibuild.report.folder import GROUPS, LEXICON, REPORT

    rows: list[tuple[str, str]] = []
    for polarity, heading in (("negative", "Complaints"), ("positive", "Praise")):
        rows += [("", ""), (heading, "" if findings.topics[polarity] else "none found")]
        rows += [
            (
                f"  {topic.subject or '(no subject)'}",
                ", ".join(f"{text} ({n:,})" for text, n in topic.phrases[:3]),
            )
            for topic in findings.topics[polarity]
        ]
    counts = findings.run["counts"]["lexicon"]
    sizes = f"{counts['positive']:,} positive and {counts['negative']:,} negative phrases"
    rows += [("", ""), ("Lexicon", f"{output / LEXICON} ({sizes})")]
    if findings.groups is not None:
        clear = int((findings.groups["certainty"] == "clear").sum())
        found = f"{clear:,} clear differences and {len(findings.groups) - clear:,} hints"
        rows.append(("Groups", f"{output / GROUPS} ({found})"))
    return aligned([*rows, ("Report", str(output / REPORT))])
