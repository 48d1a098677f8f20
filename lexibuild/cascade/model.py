"""A fitted cascade: three logistic regressions, and their file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexibuild.cascade.features import Evidence, Features
from lexibuild.cascade.logistic import sigmoid
from lexibuild.cascade.terms import term_sums
from lexibuild.errors import InputError
from lexibuild.extraction.options import Preset
from lexibuild.resources import shipped
from lexibuild.tables.archives import Archive
from lexibuild.tables.columns import listing
from lexibuild.text.hashing import HashTable

_ARCHIVE = Archive("cascade", 1, "train")
STAGES = ("wellformed", "subjective", "positive")
LABELS = ("malformed", "neutral", "positive", "negative")


@dataclass(frozen=True, eq=False)
class Cascade:
    lang: str
    features: tuple[str, ...]
    coefficients: NDArray[np.float32]  # [evidence, feature + 1, stage], the intercept last
    terms: HashTable  # [term, stage]
    # One three-way regression in place of the last two stages, whose columns then hold
    # the log odds of positive and of negative against neutral.
    ternary: bool = False

    def logits(self, features: Features) -> NDArray[np.float64]:
        """[row, stage]"""
        by_terms = term_sums(features.terms, self.terms, features.keyed.tokens.text, len(features.dense))
        return self.as_stages(by_terms + self.dense_logits(features.dense, features.evidence))

    def as_stages(self, sums: NDArray[np.float64]) -> NDArray[np.float64]:
        """[row, stage] logits from the sums of the weights.

        A three-way model sets its likelier polarity against neutral, so the stages pick its likeliest class.
        """
        if not self.ternary:
            return sums
        return np.column_stack([sums[:, 0], sums[:, 1:].max(axis=1), sums[:, 1] - sums[:, 2]])

    def probabilities(self, features: Features) -> NDArray[np.floating]:
        """[row, stage] of a yes, given that the stages before said yes."""
        return sigmoid(self.logits(features))

    def aligned(self, names: Sequence[str]) -> NDArray[np.float64]:
        """[evidence, name + 1, stage] these features' coefficients; 0 for any newer than the model."""
        known = [place for place, name in enumerate(self.features) if name in names]
        weighed = [name for at, name in enumerate(self.features) if self.coefficients[:, at].any()]
        if unknown := [name for name in weighed if name not in names]:
            raise InputError(
                f"The cascade uses features that this run does not have: {listing(unknown, 5)}. "
                "Use the lexibuild version and the --embeddings that it was trained with, or train it again."
            )
        aligned = np.zeros((len(Evidence), len(names) + 1, len(STAGES)))
        aligned[:, [*(names.index(self.features[at]) for at in known), -1]] = self.coefficients[
            :, [*known, -1]
        ]
        return aligned

    def dense_logits(self, dense: pl.DataFrame, evidence: NDArray[np.int8]) -> NDArray[np.float64]:
        values, coefficients = dense.to_numpy().astype(np.float64), self.aligned(dense.columns)
        logits = np.zeros((len(values), len(STAGES)))
        for kind in np.unique(evidence):
            of_kind = values @ coefficients[kind, :-1] + coefficients[kind, -1]
            np.copyto(logits, of_kind, where=(evidence == kind)[:, None])
        return logits

    def save(self, path: Path) -> None:
        about = {"lang": self.lang, "features": self.features, "ternary": self.ternary}
        weights = self.terms.values.astype(np.float16)
        _ARCHIVE.write(
            path, about, {"coefficients": self.coefficients, "terms": self.terms.hashes, "weights": weights}
        )


def load_cascade(lang: str, path: Path | None = None, preset: Preset = Preset.DEFAULT) -> Cascade:
    """The cascade in a file, or else the shipped one."""
    return _shipped_cascade(lang, preset) if path is None else _ARCHIVE.read(path, lang, _assemble)


@cache
def _shipped_cascade(lang: str, preset: Preset) -> Cascade:
    path = shipped(
        "models", f"{lang}-cascade.npz" if preset is Preset.DEFAULT else f"{lang}-paper-cascade.npz"
    )
    if not path.exists():
        raise InputError(
            f"No cascade is shipped for {lang}. Make one with `lexibuild train`, and give --model."
        )
    return _ARCHIVE.read(path, lang, _assemble)


def _assemble(about: dict[str, Any], arrays: Any) -> Cascade:
    names, terms = tuple(about["features"]), arrays["terms"].astype(np.uint64, casting="equiv")
    coefficients = arrays["coefficients"].reshape(len(Evidence), len(names) + 1, len(STAGES))
    weights = arrays["weights"].reshape(len(terms), len(STAGES)).astype(np.float32)
    return Cascade(about["lang"], names, coefficients, HashTable(terms, weights), about["ternary"])
