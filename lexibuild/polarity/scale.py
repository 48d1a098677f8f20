"""The scores of a user's list or lexicon, from whatever scale they are on."""

import logging

import polars as pl

from lexibuild.errors import InputError

log = logging.getLogger(__name__)


def unit_scale(scores: pl.Series, name: str) -> pl.Series:
    """From -1 to 1, with 0 kept as the neutral point."""
    largest = max(scores.abs().drop_nulls().top_k(1), default=0)
    if largest <= 1:
        return scores
    log.info(f"{name}: a score is {largest:g} in size, so all are divided by that.")
    return scores / largest


def refuse_one_sided(scores: pl.Series, name: str) -> None:
    """On a scale such as 1 to 5, the low scores may be mild praise or strong complaint."""
    distinct = scores.drop_nulls().unique().sort()
    if len(distinct) > 1 and distinct[0] >= 0 and distinct[-1] > 1:
        raise InputError(
            f"{name}: the scores run from {distinct[0]:g} to {distinct[-1]:g}, so cannot tell which are "
            "negative. Give scores from -1 to 1, with 0 for neutral."
        )
