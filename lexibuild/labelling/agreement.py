"""How far two labellings agree, and their merger by the paper's rule of two plus one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.errors import InputError
from lexibuild.labelling.annotations import COLUMNS
from lexibuild.labelling.measures import confusion, true_classes


@dataclass(frozen=True)
class Agreement:
    figures: dict[str, Any]
    disputed: pl.DataFrame  # `phrase`, `lang`, and the label of the `first`, `second` and `third`
    merged: pl.DataFrame  # annotations


def compare(first: pl.DataFrame, second: pl.DataFrame, third: pl.DataFrame | None = None) -> Agreement:
    """Each is from `read_annotations`. What the first two agree on stands; the third settles the rest."""
    a, b, c = (
        table.sort("phrase").unique("key", keep="first", maintain_order=True)
        for table in (first, second, first.clear() if third is None else third)
    )
    both = a.rename({"label": "first"}).join(
        b.select("key", second="label", by_second="annotator"), "key", maintain_order="left"
    )
    if both.is_empty():
        raise InputError(
            "The first two files have no labelled phrase in common. "
            "For two people to get the same phrases, both run `lexibuild annotate --order random`."
        )
    agreed = pl.col("first") == pl.col("second")
    both = both.join(
        c.select("key", third="label", by_third="annotator"), "key", "left", maintain_order="left"
    )
    disputed = both.filter(~agreed).select("phrase", "lang", "first", "second", "third")
    merged = both.with_columns(
        label=pl.when(agreed).then("first").otherwise("third"),
        annotator=pl.concat_str(
            "annotator", "by_second", pl.when(~agreed).then("by_third"), separator=" + ", ignore_nulls=True
        ).replace("", None),
    )
    of_first, of_second = true_classes(both["first"]), true_classes(both["second"])
    counts = {task: confusion(of_first[task], of_second[task], task) for task in of_first}
    figures = {
        "n": len(both),
        "only_first": len(a) - len(both),
        "only_second": len(b) - len(both),
        "tasks": {task: _agreement(table) for task, table in counts.items() if table.any()},
        "disputed": disputed.drop("lang").to_dicts(),
        "unsettled": disputed["third"].null_count(),
    }
    return Agreement(figures, disputed, merged.drop_nulls("label").select(COLUMNS))


def _agreement(counts: NDArray[np.intp]) -> dict[str, Any]:
    """Raw agreement and Cohen's kappa, which is undefined if both always give one and the same answer."""
    shares = counts / counts.sum()
    raw, chance = float(shares.trace()), float(shares.sum(axis=0) @ shares.sum(axis=1))
    return {
        "n": int(counts.sum()),
        "agreement": raw,
        "kappa": (raw - chance) / (1 - chance) if chance < 1 else None,
    }
