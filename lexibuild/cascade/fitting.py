"""Fitting a cascade to labelled phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.cascade.features import GROUPS, TERMS, Evidence, Features
from lexibuild.cascade.logistic import fit_logistic
from lexibuild.cascade.model import STAGES, Cascade
from lexibuild.cascade.softmax import fit_softmax
from lexibuild.errors import InputError
from lexibuild.text.hashing import Hashes, HashTable

_TEXT = ("composition", "shipped weights", "background", "hits", "length", TERMS)
_PAPER_POLARITY = ("pos/neg sentences", "pos/neg words")


@dataclass(frozen=True)
class Design:
    """Which groups of features each stage sees, and how firmly its weights are held to 0 or to a base."""

    groups: tuple[tuple[str, ...], ...]
    dense_penalty: float = 2.0  # on standardised features
    term_penalties: tuple[float, ...] = (6.0, 4.0, 3.0)
    ternary: bool = False  # one three-way regression, on the groups of both, for the last two stages


DEFAULT = Design(
    (
        (*_TEXT, "association", "boundaries", "ratings"),
        (*_TEXT, "pos/neg words", "association", "boundaries", "ratings"),
        (*_TEXT, "pos/neg words", "ratings"),
    )
)
PAPER = Design(
    (("n-grams", "hits", "document frequency"), _PAPER_POLARITY, _PAPER_POLARITY), dense_penalty=0.5
)


@dataclass(frozen=True)
class Examples:
    """Labelled rows in the form that fitting needs. Unlike `Features`, they can be cut and joined."""

    phrases: pl.Series  # [row] a number for its wording. One phrase may have several rows.
    dense: pl.DataFrame
    evidence: NDArray[np.int8]  # [row]
    terms: pl.Series  # [row] a list of hashes
    labels: pl.Series  # [row]
    weights: NDArray[np.float64]  # [row, stage]

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(*(field[rows] for field in vars(self).values()))


def as_examples(features: Features, labels: pl.Series, weight: float | Sequence[float] = 1.0) -> Examples:
    row = features.keyed.tokens.text
    found = pl.concat(pl.DataFrame({"row": row[kind.token], "terms": kind.hashes}) for kind in features.terms)
    rows = pl.DataFrame({"row": np.arange(len(labels), dtype=np.int32)})
    terms = rows.join(found.group_by("row").agg("terms"), "row", "left", maintain_order="left")["terms"]
    weights = np.broadcast_to(np.asarray(weight, np.float64), (len(labels), len(STAGES)))
    phrases = np.zeros(len(labels), np.uint64)
    np.add.at(phrases, row, features.keyed.hashes)
    return Examples(
        pl.Series(phrases), features.dense, features.evidence, terms.fill_null([]), labels, weights
    )


def join_examples(parts: Sequence[Examples]) -> Examples:
    return Examples(
        pl.concat(part.phrases for part in parts),
        pl.concat(part.dense for part in parts),
        np.concatenate([part.evidence for part in parts]),
        pl.concat(part.terms for part in parts),
        pl.concat(part.labels for part in parts),
        np.concatenate([part.weights for part in parts]),
    )


def stage_targets(labels: pl.Series) -> NDArray[np.float64]:
    """[row, stage] 1 or 0, or NaN where an earlier stage has turned the phrase away."""
    answers = {
        "malformed": (0, None, None),
        "neutral": (1, 0, None),
        "positive": (1, 1, 1),
        "negative": (1, 1, 0),
    }
    return np.array([answers[label] for label in labels], np.float64).reshape(-1, len(STAGES))


def example_logits(cascade: Cascade, examples: Examples) -> NDArray[np.float64]:
    """[row, stage]"""
    return cascade.as_stages(_sums(cascade, examples))


def _sums(cascade: Cascade, examples: Examples) -> NDArray[np.float64]:
    return cascade.dense_logits(examples.dense, examples.evidence) + (
        _term_matrix(examples, cascade.terms.hashes) @ cascade.terms.values
    )


def fit_cascade(
    examples: Examples, lang: str, design: Design = DEFAULT, base: Cascade | None = None
) -> Cascade:
    """Each stage is one regression over all kinds of evidence: they share the weights of terms.

    With a `base`, what is fitted is a correction to it.
    """
    names = tuple(examples.dense.columns)
    coefficients = np.zeros((len(Evidence), len(names) + 1, len(STAGES)))
    with_terms = any(TERMS in groups for groups in design.groups)
    vocabulary = _shared_terms(examples) if with_terms else np.empty(0, np.uint64)
    offsets = np.zeros((len(examples.labels), len(STAGES)))
    if base is not None:
        if base.ternary != design.ternary:
            raise InputError("A three-way model and a three-stage one cannot be built on each other.")
        vocabulary, offsets = np.union1d(vocabulary, base.terms.hashes), _sums(base, examples)
    weights = np.zeros((len(vocabulary), len(STAGES)))
    matrix, targets = _term_matrix(examples, vocabulary), stage_targets(examples.labels)

    for stage, groups in enumerate(design.groups[:2] if design.ternary else design.groups):
        rows = np.flatnonzero(~np.isnan(targets[:, stage]) & (examples.weights[:, stage] > 0))
        if not len(rows):
            continue
        three_way = design.ternary and stage == 1
        if three_way:
            groups = tuple(dict.fromkeys(groups + design.groups[2]))
        used = [names.index(name) for group in groups if group != TERMS for name in members(group, names)]
        dense = examples.dense.to_numpy()[:, used][rows].astype(np.float64)
        terms = matrix[rows]
        present = np.unique(terms.indices) if TERMS in groups else np.empty(0, np.intp)
        block, unscale = _blocks(dense, examples.evidence[rows])
        penalty = np.full(block.shape[1] + len(present), design.term_penalties[stage])
        penalty[: block.shape[1]] = design.dense_penalty
        inputs = sparse.hstack([block, terms[:, present]], format="csr")
        row_weights = examples.weights[rows, stage]
        # [column, outcome]
        if three_way:
            polarities = np.column_stack([targets[rows, 2] == 1, targets[rows, 2] == 0])
            fitted = fit_softmax(inputs, polarities, row_weights, penalty, offsets[rows, 1:])
        else:
            fitted = fit_logistic(inputs, targets[rows, stage], row_weights, penalty, offsets[rows, stage])
            fitted = fitted[:, None]
        outcomes = slice(stage, stage + fitted.shape[1])
        coefficients[:, [*used, -1], outcomes] = unscale @ fitted[: block.shape[1]]
        weights[present, outcomes] = fitted[block.shape[1] :]

    if base is not None:
        coefficients += base.aligned(names)
        weights += base.terms[vocabulary]
    # As a file holds them, so that a cascade answers the same before and after it is saved.
    weights = weights.astype(np.float16).astype(np.float32)
    kept = np.abs(weights).max(axis=1) >= 0.03
    if base is not None:
        kept |= base.terms[vocabulary].any(axis=1)  # or a stage that was not refitted would change
    table = HashTable(vocabulary[kept], weights[kept])
    return Cascade(lang, names, coefficients.astype(np.float32), table, design.ternary)


def _shared_terms(examples: Examples) -> Hashes:
    """Those of two phrases or more. The others are most of all terms, and teach next to nothing."""
    found = pl.DataFrame({"phrase": examples.phrases, "term": examples.terms}).explode("term").drop_nulls()
    shared = found.group_by("term").agg(shared=pl.col("phrase").min() < pl.col("phrase").max())
    return shared.filter("shared")["term"].sort().to_numpy()


def members(group: str, names: Sequence[str]) -> list[str]:
    """A group that is not in GROUPS is the columns of `Priors.extra` whose names begin with its own."""
    return list(GROUPS[group]) if group in GROUPS else [name for name in names if name.startswith(group)]


def _blocks(
    dense: NDArray[np.float64], evidence: NDArray[np.int8]
) -> tuple[sparse.csr_array, NDArray[np.float64]]:
    """The dense features as fitted, and [evidence, feature + 1, column] the way back to coefficients.

    They are standardised, and stand once for all rows and, if evidence is of several kinds, once more for
    each. A kind with few rows or none thus takes the others' coefficients.
    """
    mean, spread = dense.mean(axis=0), np.maximum(dense.std(axis=0), 0.1)
    # [feature + 1, feature + 1] turns raw features and a 1 into standardised ones.
    # The intercept is barely penalised.
    scaling = np.block([[np.diag(1 / spread), np.zeros((len(mean), 1))], [-mean / spread, np.array([3.0])]])
    scaled = np.column_stack([dense, np.ones(len(dense))]) @ scaling
    kinds = np.unique(evidence)
    masks = [np.ones(len(Evidence), bool)] + [
        np.arange(len(Evidence)) == kind for kind in kinds if len(kinds) > 1
    ]
    block = sparse.hstack([sparse.csr_array(scaled * mask[evidence, None]) for mask in masks])
    return block, np.concatenate([mask[:, None, None] * scaling for mask in masks], axis=2)


def _term_matrix(examples: Examples, vocabulary: Hashes) -> sparse.csr_array:
    """[row, term] counts."""
    place = HashTable(vocabulary, np.arange(1, len(vocabulary) + 1))[
        examples.terms.explode(empty_as_null=False).to_numpy()
    ]
    row = np.repeat(np.arange(len(examples.terms)), examples.terms.list.len().to_numpy())
    known = place > 0
    shape = len(examples.terms), len(vocabulary)
    return sparse.csr_array((np.ones(known.sum()), (row[known], place[known] - 1)), shape)
