"""A phrase's score. The cascade gives the sign and how sure it is, and a linear regression the strength.

Probabilities alone would put "decent food" level with "superb food", since both are certain.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexibuild.cascade.embeddings import SCORE
from lexibuild.cascade.features import Features
from lexibuild.cascade.logistic import Floats
from lexibuild.cascade.terms import Terms, term_sums
from lexibuild.polarity.context import Role, among
from lexibuild.resources import shipped
from lexibuild.text.hashing import HashTable

_FLOOR = 0.35  # the least score of a phrase that the cascade is sure of


@dataclass(frozen=True)
class Strength:
    # [key] how a word sounds out of context, less its listed score: "war" is no complaint, yet is negative
    tones: HashTable
    coefficients: Floats  # [input]
    terms: HashTable  # [term, scale]

    def save(self, path: Path) -> None:
        tables = {"tones": self.tones, "terms": self.terms}
        np.savez(
            path,
            allow_pickle=False,
            coefficients=self.coefficients,
            **{name: table.hashes for name, table in tables.items()},
            **{f"{name}_weights": table.values.astype(np.float16) for name, table in tables.items()},
        )


@cache
def load_strength(lang: str) -> Strength | None:
    path = shipped("models", f"{lang}-strength.npz")
    if not path.exists():
        return None
    with np.load(path) as arrays:
        tones, terms = (
            HashTable(arrays[name], arrays[f"{name}_weights"].astype(np.float32))
            for name in ("tones", "terms")
        )
        return Strength(tones, arrays["coefficients"], terms)


def phrase_scores(probabilities: Floats, features: Features, strength: Strength | None) -> Floats:
    """[row] from -1 to 1."""
    if strength is None:
        return _by_rule(probabilities, features)
    inputs, scales = strength_inputs(probabilities, features, strength.tones)
    by_terms = term_sums(strength_terms(features), strength.terms, features.keyed.tokens.text, len(inputs))
    scores = inputs @ strength.coefficients + (by_terms * scales).sum(axis=1)
    idiom, is_idiom = features.dense.select("idiom", "is_idiom").to_numpy().T
    scores = np.where(idiom * is_idiom != 0, idiom, scores)  # its list has graded it already
    # A polar phrase keeps the cascade's sign. Those that would fall under the floor keep their order.
    sign = np.where(probabilities[:, 2] >= 0.5, 1, -1)
    floor = _FLOOR * np.maximum(_sureness(probabilities), 0.1)
    raised = np.maximum(scores * sign, floor * np.exp(np.minimum(scores * sign - floor, 0)))
    return _bend(np.where(probabilities[:, 1] >= 0.5, sign * raised, scores * (probabilities[:, 1] > 0)))


def strength_terms(features: Features) -> list[Terms]:
    return [terms for terms in features.terms if terms.kind in ("word", "pair")]


def strength_inputs(
    probabilities: Floats, features: Features, tones: HashTable
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """[row, input]; and [row, scale], each of which multiplies its own weight of a term.

    Thus "very" can raise praise, lower a complaint, and do nothing to a topic.
    """
    keyed, words, rows = features.keyed, features.words, len(probabilities)
    row, tone = keyed.tokens.text, features.listed + tones[keyed.hashes]
    tone *= among(words.roles, Role.NONE, Role.FILLERS, Role.WISHES_AFTER)
    composed = np.tanh(np.bincount(row[words.start], tone[words.start] * words.factor, rows))
    best, worst, last = np.zeros((3, rows), np.float32)
    np.maximum.at(best, row, tone)
    np.maximum.at(worst, row, -tone)
    last[row] = tone
    by_rule, lean = _by_rule(probabilities, features), 2 * probabilities[:, 2] - 1
    verdict = probabilities[:, 1] * lean
    scales = np.column_stack([np.full(rows, 0.5), best, worst, by_rule])
    others = [lean, verdict, composed, last, best * worst, np.abs(verdict) * composed]
    others += [verdict * np.maximum(best, worst), verdict * features.dense["intensifier"].to_numpy()]
    dense = features.dense.select("composed", "listed", "idiom", "rated").to_numpy()
    return np.column_stack([scales, *others, dense]), scales


def _sureness(probabilities: Floats) -> Floats:
    return probabilities[:, 1] * np.abs(2 * probabilities[:, 2] - 1)


def _by_rule(probabilities: Floats, features: Features) -> Floats:
    """The strength from the words alone: an input of the regression, or the score where there is none."""
    composed, listed, idiom = features.dense.select("composed", "listed", "idiom").to_numpy().T
    words = np.arctanh(np.where(idiom == 0, (composed + listed) / 2, composed).clip(-0.99, 0.99))
    if SCORE in features.dense.columns:
        words = np.where(words == 0, features.dense[SCORE].to_numpy(), words)
    sureness, sign = _sureness(probabilities), np.sign(probabilities[:, 2] - 0.5)
    return _bend(sign * np.maximum(0.25 * sureness + 0.7 * sureness**0.25 * words * sign, 0.45 * sureness))


def _bend(scores: Floats) -> Floats:
    """Bent toward 1, not cut: the strongest phrases keep their order."""
    size = np.abs(scores)
    return np.sign(scores) * np.minimum(size, 0.7 + 0.3 * np.tanh((size - 0.7).clip(0) / 0.3))
