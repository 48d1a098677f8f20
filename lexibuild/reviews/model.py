"""A fitted review classifier, and its file. Nothing here imports scikit-learn."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.reviews.formulas import Floats, TermWeights, weigh
from lexibuild.reviews.machines import KernelFunction, Machines
from lexibuild.reviews.options import Kernel, ReviewOptions
from lexibuild.reviews.preprocessing import preprocess
from lexibuild.reviews.spelling import Speller
from lexibuild.reviews.terms import batches, count_terms
from lexibuild.tables.archives import Archive
from lexibuild.text.hashing import Hashes
from lexibuild.text.language import language_code

Labels = NDArray[np.int8]

_ARCHIVE = Archive("review model", 1, "reviews train")
_CSR_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Side:
    """One class against the others. Two classes need one side, and three need three."""

    weights: list[TermWeights]  # [family]
    machines: Machines

    def decide(self, counts: list[sparse.csr_array]) -> Floats:
        """[document, C]"""
        return self.machines.decide(weigh(self.weights, counts))


def class_scores(sides: list[Side], counts: list[sparse.csr_array], costs: int = 1) -> Floats:
    """[document, C, class] the greatest wins. A path that settled early keeps its last solution."""
    paths = [side.decide(counts) for side in sides]
    paths = [np.pad(path, [(0, 0), (0, costs - path.shape[1])], mode="edge") for path in paths]
    return np.stack([-paths[0], paths[0]] if len(paths) == 1 else paths, axis=-1)


@dataclass(frozen=True)
class Calibration:
    """A logistic regression from the SVMs' scores to the classes' probabilities."""

    weights: Floats  # [score, class]
    intercepts: Floats  # [class]

    def probabilities(self, scores: Floats) -> Floats:
        logits = scores @ self.weights + self.intercepts
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class ReviewModel:
    lang: str
    options: ReviewOptions
    classes: Labels  # [class] rising
    dictionary: dict[str, int] | None  # for spelling correction
    vocabularies: list[Hashes]  # [family]
    sides: list[Side]
    calibration: Calibration | None

    def predict(self, texts: pl.Series) -> pl.Series:
        """1, 0 or -1 for each text, even one without a known term."""
        return self.classify(texts)["label"]

    def classify(self, texts: pl.Series) -> pl.DataFrame:
        """Each text's `label`, its `confidence` (if calibrated) and its number of known `terms`."""
        texts = preprocess(texts, self.options.preprocessing)
        if self.dictionary is not None:
            texts = Speller(self.dictionary, self.options).correct(texts, self.dictionary)
        return pl.concat(map(self._classify_batch, batches(texts)))

    def _classify_batch(self, texts: pl.Series) -> pl.DataFrame:
        families = count_terms(texts, self.options, self.lang)
        counts = [terms.over(known) for terms, known in zip(families, self.vocabularies, strict=True)]
        scores = class_scores(self.sides, counts)[:, 0]
        if self.calibration:
            scores = self.calibration.probabilities(scores)
        return pl.DataFrame(
            {
                "label": self.classes[scores.argmax(axis=1)],
                "confidence": scores.max(axis=1) if self.calibration else np.full(len(scores), np.nan),
                "terms": sum(np.diff(family.indptr) for family in counts),
            },
            nan_to_null=True,
        )

    def save(self, path: Path) -> None:
        header = {
            "lang": self.lang,
            "settings": self.options.settings(),
            "classes": self.classes.tolist(),
            "dictionary": self.dictionary,
            "average_lengths": [weights.average_length for weights in self.sides[0].weights],
            "kernels": [side.machines.kernel and asdict(side.machines.kernel) for side in self.sides],
        }
        arrays: dict[str, Any] = {f"vocabulary{f}": hashes for f, hashes in enumerate(self.vocabularies)}
        if self.calibration:
            arrays |= asdict(self.calibration)
        for s, side in enumerate(self.sides):
            arrays |= {f"factors{s}_{f}": weights.factors for f, weights in enumerate(side.weights)}
            arrays[f"coefficients{s}"] = side.machines.coefficients
            arrays[f"intercepts{s}"] = side.machines.intercepts
            if (support := side.machines.support) is not None:
                arrays |= {f"support{s}_{part}": getattr(support, part) for part in _CSR_PARTS}
        _ARCHIVE.write(path, header, arrays)


def load_review_model(path: Path, lang: str | None = None) -> ReviewModel:
    """Given `lang`, a model of another language is refused."""
    return _ARCHIVE.read(path, lang and language_code(lang), _read_model)


def _read_model(header: dict[str, Any], arrays: Any) -> ReviewModel:
    options = ReviewOptions().with_settings(header["settings"])
    lengths = header["average_lengths"]
    vocabularies = [arrays[f"vocabulary{f}"] for f in range(len(lengths))]
    sides = []
    for s, fields in enumerate(header["kernels"]):
        weights = [
            TermWeights(options.tf, options.idf, options.norm, arrays[f"factors{s}_{f}"], length)
            for f, length in enumerate(lengths)
        ]
        coefficients, kernel, support = arrays[f"coefficients{s}"], None, None
        if fields:
            kernel = KernelFunction(**fields | {"kernel": Kernel(fields["kernel"])})
            parts = tuple(arrays[f"support{s}_{part}"] for part in _CSR_PARTS)
            support = sparse.csr_array(parts, (len(coefficients), sum(map(len, vocabularies))))
            support.check_format()
        sides.append(Side(weights, Machines(coefficients, arrays[f"intercepts{s}"], kernel, support)))
    classes = np.array(header["classes"], np.int8)
    calibration = Calibration(arrays["weights"], arrays["intercepts"]) if "weights" in arrays else None
    return ReviewModel(
        header["lang"], options, classes, header["dictionary"], vocabularies, sides, calibration
    )
