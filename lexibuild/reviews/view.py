"""What a training fold lets the classifier see of the documents.

A large corpus has a hundred million counts, so they are copied only a block of rows at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexibuild.reviews.formulas import TermWeights, document_frequency, term_factors
from lexibuild.reviews.model import Labels
from lexibuild.reviews.options import ReviewOptions
from lexibuild.reviews.selection import select_terms
from lexibuild.reviews.terms import Terms
from lexibuild.text.hashing import Hashes

Rows = NDArray[np.intp]

_BLOCK = 3_000_000  # stored counts


@dataclass(frozen=True)
class Family:
    """The terms of one family that the training rows chose."""

    terms: Terms  # all of them, in every document
    chosen: NDArray[np.int32]  # [term] its column there
    present: NDArray[np.int32]  # [negative, neutral or positive; term] the training documents that hold it
    lengths: NDArray[np.float64]  # [document] its occurrences of these terms

    @property
    def hashes(self) -> Hashes:
        return self.terms.hashes[self.chosen]

    def weights(self, options: ReviewOptions, train: Rows, labels: Labels, label: int) -> TermWeights:
        """For one class against the others. `labels` are those of `train`."""
        n_p, n_pt = int((labels == label).sum()), self.present[label + 1]
        factors = term_factors(options.idf, len(train), self.present.sum(axis=0), n_p, n_pt)
        return TermWeights(options.tf, options.idf, options.norm, factors, float(self.lengths[train].mean()))


def choose_terms(terms: Terms, train: Rows, labels: Labels, options: ReviewOptions) -> Family:
    """`labels` are those of `train`."""
    counts = terms.counts
    members = [train[labels == label] for label in (-1, 0, 1)]
    present = np.zeros((len(members), counts.shape[1]), np.int32)
    for frequency, rows in zip(present, members, strict=True):
        for block in _blocks([terms], rows):
            frequency += document_frequency(counts[block])
    chosen = select_terms(present, np.array([*map(len, members)]), options.select, options.top)
    is_chosen = np.zeros(counts.shape[1])
    is_chosen[chosen] = 1
    lengths = [counts[block] @ is_chosen for block in _blocks([terms], np.arange(counts.shape[0]))]
    return Family(terms, chosen.astype(np.int32), present[:, chosen], np.concatenate(lengths))


@dataclass(frozen=True)
class View:
    families: list[Family]
    dictionary: dict[str, int] | None

    @cached_property
    def empty(self) -> NDArray[np.bool_]:
        """[document] whether it has none of the chosen terms."""
        return ~np.any([family.lengths for family in self.families], axis=0)

    @property
    def entries(self) -> int:
        """The stored counts of all the documents, so that a fit and its inner folds choose one solver."""
        return sum(family.terms.counts.nnz for family in self.families)

    def counts(self, rows: Rows) -> Iterator[list[sparse.csr_array]]:
        """For each block of the rows, [family][row, term]."""
        for block in _blocks([family.terms for family in self.families], rows):
            yield [family.terms.counts[block][:, family.chosen] for family in self.families]


def _blocks(families: list[Terms], rows: Rows) -> list[Rows]:
    sizes = np.sum([np.diff(terms.counts.indptr)[rows] for terms in families], axis=0)
    return np.split(rows, np.flatnonzero(np.diff(sizes.cumsum() // _BLOCK)) + 1)
