"""What the evaluation's classifier knows of a sentence: only what the lexicon found there."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.polarity.context import Role, find_operators
from lexibuild.polarity.matcher import POLAR
from lexibuild.text.keyed import key_texts
from lexibuild.text.language import load_language

_value = pl.col("value")
FEATURES = {
    "total": _value.sum().tanh(),
    "strength": _value.sum().tanh().abs(),
    "positive": _value.clip(0).sum().sqrt(),
    "negative": (-_value).clip(0).sum().sqrt(),
    "positive_matches": (_value >= POLAR).sum().log1p(),
    "negative_matches": (_value <= -POLAR).sum().log1p(),
    "most_positive": _value.max().clip(0),
    "most_negative": _value.min().clip(None, 0),
    "strong": _value.filter(_value.abs() > 0.55).sum().tanh(),
    "last": _value.filter(_value.abs() >= POLAR).last().fill_null(0),
    "reversed": (_value * pl.col("score") < 0).sum().log1p(),
}


def lexicon_features(matches: pl.DataFrame, rows: int) -> NDArray[np.float64]:
    """[row, feature] from the `row`, `score` and `value` of `find_matches`."""
    found = matches.group_by("row").agg(**{name: value.cast(pl.Float64) for name, value in FEATURES.items()})
    features = np.zeros((rows, len(FEATURES)))
    features[found["row"].to_numpy()] = found.drop("row").to_numpy()
    return features


def target_clauses(texts: pl.Series, opinions: pl.DataFrame, lang: str) -> pl.DataFrame:
    """For each opinion, `row`, `sentence`, and the characters from `first` to `last` of its target's clause.

    An opinion with no target has the whole sentence.
    """
    keyed = key_texts(texts, lang)
    _, roles = find_operators(keyed, load_language(lang))
    clause = np.cumsum(~keyed.joined[:-1] | (roles == Role.CONTRASTS))
    tokens = pl.DataFrame(
        {
            "sentence": keyed.tokens.text,
            "clause": clause,
            "first": keyed.tokens.starts,
            "last": keyed.tokens.ends,
        }
    )
    clauses = tokens.group_by("clause").agg(pl.col("sentence", "first").min(), pl.col("last").max())
    rows = opinions.select(pl.col("sentence").cast(pl.Int32), "start").with_row_index("row")
    holding = rows.join(clauses, "sentence").filter(
        pl.col("start").is_between("first", "last", closed="left")
    )
    return rows.join(
        holding.select("row", "first", "last"), "row", "left", maintain_order="left"
    ).with_columns(pl.col("first").fill_null(0), pl.col("last").fill_null(2**31 - 1))


def opinion_features(
    matches: pl.DataFrame, clauses: pl.DataFrame, sentences: NDArray[np.float64]
) -> NDArray[np.float64]:
    """[opinion, feature] those of the target's clause, then those of its sentence."""
    inside = (
        clauses.drop("start")
        .join(matches.rename({"row": "sentence"}), "sentence")
        .filter(pl.col("start").is_between("first", "last", closed="left"))
        .sort("row", "start")
    )
    return np.hstack([lexicon_features(inside, len(clauses)), sentences[clauses["sentence"].to_numpy()]])
