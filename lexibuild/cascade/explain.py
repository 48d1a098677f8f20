"""Which features decided each stage for one phrase."""

from collections import defaultdict
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.classify import decide
from lexibuild.cascade.features import GROUPS, TERMS, Evidence, Features, Priors, phrase_features
from lexibuild.cascade.logistic import sigmoid
from lexibuild.cascade.model import STAGES, Cascade
from lexibuild.errors import InputError
from lexibuild.text.keys import key, lower, phrase_keys

_PEERS = 2000
_FEW = 20  # rows; with fewer there is no typical phrase to compare with
_GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}


def explain(
    phrase: str, cascade: Cascade, priors: Priors, table: pl.DataFrame | None = None
) -> dict[str, Any]:
    """For each stage, a `start` and `reasons` whose `weight`s add up to the log odds of its `probability`.

    The phrase's counts come from `table`, if it is there. A feature's weight is then that of its
    distance from the table's mean: a log probability of -9 is no reason if every phrase has one.
    """
    lang = priors.knowledge.language.code
    if not any(map(str.isalnum, phrase)):
        raise InputError(f"--explain {phrase!r}: this has no words. Give a phrase.")
    row, typical = pl.DataFrame({"phrase": [phrase]}), None
    same = None if table is None else table.filter(phrase_keys(table["phrase"], lang) == key(phrase, lang))
    if same is not None and len(same):
        row = same[(lower(same["phrase"], lang) == lower(row["phrase"], lang)).arg_max() or 0]
    features = phrase_features(row, priors)
    kind = Evidence(features.evidence[0])
    if table is not None and kind is not Evidence.TEXT and len(table) >= _FEW:
        typical = phrase_features(table.gather_every(len(table) // _PEERS + 1), priors).dense.mean()

    names, coefficients = features.dense.columns, cascade.aligned(features.dense.columns)[kind]
    values = features.dense.to_numpy()[0].astype(np.float64)
    means = np.zeros(len(names)) if typical is None else typical.to_numpy()[0]
    reasons = [
        {"group": _GROUP_OF.get(name, name.partition("_")[0]), "feature": name, "value": value}
        for name, value in zip(names, values.tolist(), strict=True)
    ]
    by_words = _term_weights(features, cascade)
    reasons += [{"group": TERMS, "feature": words, "value": None} for words in by_words]
    # [reason + 1, stage], the start last
    weights = np.vstack(
        [
            (values - means)[:, None] * coefficients[:-1],
            *by_words.values(),
            means @ coefficients[:-1] + coefficients[-1],
        ]
    )
    if cascade.ternary:
        likelier = 1 + weights[:, 1:].sum(axis=0).argmax()
        weights = np.column_stack([weights[:, 0], weights[:, likelier], weights[:, 1] - weights[:, 2]])
    probabilities = sigmoid(weights.sum(axis=0, keepdims=True)).round(4)
    return {
        "phrase": row["phrase"][0],
        "label": decide(probabilities)[0],
        "in_table": same is not None and len(same) > 0,
        "evidence": kind.name.lower(),
        "relative": typical is not None,
        "stages": {
            stage: {
                "probability": float(probability),
                "start": float(column[-1]),
                "reasons": [
                    {**reasons[at], "weight": float(column[at])}
                    for at in np.argsort(-np.abs(column[:-1]), kind="stable")
                    if column[at]
                ],
            }
            for stage, probability, column in zip(STAGES, probabilities[0], weights.T, strict=True)
        },
    }


def _term_weights(features: Features, cascade: Cascade) -> dict[str, NDArray[np.float64]]:
    """[stage] the summed weights of the terms that lie on each run of words, and of those made of tags."""
    tokens = features.keyed.tokens
    words = tokens.words.gather(tokens.ids).to_list()
    sums: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(STAGES)))
    for terms in features.terms:
        for start, weights in zip(terms.token, cascade.terms[terms.hashes], strict=True):
            text = " ".join(words[start : start + terms.span])
            sums["word classes" if "tag" in terms.kind else f'"{text}"'] += weights
    return sums
