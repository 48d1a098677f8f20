"""The report: one HTML file that needs nothing else."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, StrictUndefined

from lexibuild.report import figures
from lexibuild.report.examples import cut_at_phrase
from lexibuild.report.folder import Findings
from lexibuild.report.groups import FALSE_DISCOVERIES, MIN_REVIEWS
from lexibuild.tables.files import whole_file

_GROUPS = 40
_GROUP_ROWS = 4  # for each group, polarity and level
_PARTS = ("before", "marked", "after")


def write_report(findings: Findings, path: Path) -> None:
    with whole_file(path) as temporary, temporary.open("wb") as file:
        file.writelines(piece.encode(errors="replace") for piece in _render(findings))


def _render(findings: Findings) -> Iterator[str]:
    template, style, script = (
        files(__package__).joinpath(f"page.{ending}").read_text("utf-8") for ending in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["count"] = "{:,}".format
    environment.filters["percent"] = _percent
    classified, entries = findings.classified, findings.entries
    return environment.from_string(template).generate(
        run=findings.run,
        sizes=dict(entries["polarity"].value_counts().rows()),
        topics=findings.topics,
        quotes=_quotes(findings),
        groups=None if findings.groups is None else _groups(findings.groups),
        min_reviews=MIN_REVIEWS,
        false_discoveries=FALSE_DISCOVERIES,
        funnel=figures.funnel(classified, entries),
        parts_of_speech=figures.parts_of_speech(classified),
        polar_words={
            polarity: figures.polar_words(entries, polarity) for polarity in ("positive", "negative")
        },
        most_words=figures.MOST_WORDS,
        patterns=figures.pattern_counts(classified, entries),
        phrases=_phrases_json(findings),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _quotes(findings: Findings) -> dict[str, list[dict[str, str]]]:
    """The examples of each phrase that a topic shows."""
    topics = [topic for side in findings.topics.values() for topic in side]
    quotes: dict[str, list[dict[str, str]]] = {phrase: [] for topic in topics for phrase, _ in topic.phrases}
    for row in cut_at_phrase(findings.examples.filter(pl.col("phrase").is_in(list(quotes)))).to_dicts():
        quotes[row["phrase"]].append(row)
    return quotes


def _groups(table: pl.DataFrame) -> dict[str, Any]:
    """The largest groups that stand out, each with its clearest subjects and then other phrases."""
    table = table.unique(["group", "phrase"], keep="first", maintain_order=True)
    table = table.filter(pl.int_range(pl.len()).over("group", "polarity", "level") < _GROUP_ROWS)
    table = table.sort("group_reviews", descending=True, maintain_order=True)
    names = table["group"].unique(maintain_order=True)
    shown = cut_at_phrase(table.filter(pl.col("group").is_in(names.head(_GROUPS).implode())))
    return {"total": len(names), "shown": [part.to_dicts() for part in shown.partition_by("group")]}


def _phrases_json(findings: Findings) -> Iterator[str]:
    """One array for each column, safe inside a script element. A column at a time, to spare memory."""
    first = cut_at_phrase(findings.examples.filter(pl.col("phrase").is_first_distinct()))
    table = findings.entries.join(first, "phrase", "left", maintain_order="left").select(
        pl.col("phrase", "subject", "pattern", "variants", *_PARTS).fill_null(""),
        pl.col("score", "confidence").cast(pl.Float64).round(4).round(2),
        pl.col("frequency").fill_null(0),
        positive=pl.col("polarity") == "positive",
    )
    for place, column in enumerate(table):
        yield "," if place else "{"
        yield column.implode().to_frame().write_ndjson()[1:-2].replace("<", r"\u003c")  # without { and }
    yield "}\n"
