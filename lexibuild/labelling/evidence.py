"""What a person is shown of a phrase. The model's guess is no part of it, since it would sway them."""

from pathlib import Path
from typing import Any

import polars as pl

from lexibuild.tables.reading import read_table

_BESIDE = "examples.tsv"


def read_examples(table: Path, lang: str) -> dict[str, list[str]]:
    """The sentences by phrase that `build` left beside a table, if any."""
    beside = table.with_name(_BESIDE)
    if str(table) == "-" or not beside.is_file():
        return {}
    found = read_table(beside, lang=lang)
    if not {"phrase", "sentence"} <= {*found.columns}:
        return {}
    return dict(found.drop_nulls("sentence").group_by("phrase").agg(pl.col("sentence")).rows())


def examples_of(candidate: dict[str, Any], examples: dict[str, list[str]]) -> list[str]:
    found = [candidate.get("example"), *examples.get(candidate["phrase"], ())]
    return [sentence for sentence in dict.fromkeys(found) if sentence]
