"""Cross-validation of every combination of some settings."""

import itertools
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal, DecimalException

import polars as pl
from joblib import Parallel, delayed

from lexibuild.errors import InputError
from lexibuild.progress import track
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.validation import cross_validate

MAX_COMBINATIONS = 10_000
_TOO_MANY = f"A sweep takes at most {MAX_COMBINATIONS:,} combinations. Use fewer values or larger steps."


def grid_values(name: str, text: str) -> list[str]:
    """`1:2:0.5,10` is 1, 1.5, 2 and 10."""
    values = []
    for part in (part.strip() for part in text.split(",")):
        values += _steps(name, part) if part.count(":") == 2 else [part]
    return list(dict.fromkeys(values))


def _steps(name: str, text: str) -> list[str]:
    try:
        first, last, step = map(Decimal, text.split(":"))
        count = math.floor((last - first) / step) + 1
    except (DecimalException, ValueError, OverflowError):
        count = 0
    if count < 1:
        raise InputError(f"{name} cannot be {text!r}. Write a range as FIRST:LAST:STEP, such as 10:90:5.")
    if count > MAX_COMBINATIONS:
        raise InputError(_TOO_MANY)
    return [f"{(first + step * number).normalize():f}" for number in range(count)]


def sweep(
    reviews: pl.DataFrame, options: ReviewOptions, grid: Mapping[str, Sequence[str]], jobs: int = -1
) -> pl.DataFrame:
    """One row for each combination, the most accurate first. One that cannot be fitted has a `fault`."""
    if math.prod(map(len, grid.values())) > MAX_COMBINATIONS:
        raise InputError(_TOO_MANY)
    combinations = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    configurations = [options.with_settings(settings) for settings in combinations]
    results = Parallel(jobs, return_as="generator")(delayed(_try)(reviews, c) for c in configurations)
    table = pl.DataFrame(list(track(results, len(combinations), "Combinations")), infer_schema_length=None)
    if "accuracy" not in table.columns:
        raise InputError(table["fault"][0])
    table = pl.DataFrame(combinations).hstack(table.select(pl.exclude("fault"), "fault"))
    ranked = table.sort(pl.col("accuracy").round(12), descending=True, nulls_last=True, maintain_order=True)
    return ranked.with_row_index("rank", offset=1)


def _try(reviews: pl.DataFrame, options: ReviewOptions) -> dict[str, float | str | None]:
    try:
        return {**cross_validate(reviews, options).summary(), "fault": None}
    except InputError as error:
        return {"fault": str(error)}
