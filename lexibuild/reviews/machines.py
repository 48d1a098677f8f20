"""Fitted support vector machines, applied with NumPy."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lexibuild.reviews.formulas import Floats
from lexibuild.reviews.options import Kernel

_ROWS = 1000  # of a kernel matrix at a time: its sparse form is larger than the dense one


@dataclass(frozen=True)
class KernelFunction:
    """LIBSVM's four kernels."""

    kernel: Kernel
    degree: int
    gamma: float
    coef0: float

    def __call__(self, left: sparse.csr_array, right: sparse.csr_array) -> Floats:
        """[left row, right row]"""
        values = np.empty((left.shape[0], right.shape[0]))
        columns, squares = right.T.tocsr(), (right * right).sum(axis=1)
        for start in range(0, len(values), _ROWS):
            rows = left[start : start + _ROWS]
            dots = (rows @ columns).toarray()
            match self.kernel:
                case Kernel.POLYNOMIAL:
                    dots = (self.gamma * dots + self.coef0) ** self.degree
                case Kernel.RBF:
                    dots = np.exp(-self.gamma * ((rows * rows).sum(axis=1)[:, None] + squares - 2 * dots))
                case Kernel.SIGMOID:
                    dots = np.tanh(self.gamma * dots + self.coef0)
            values[start : start + _ROWS] = dots
        return values


@dataclass(frozen=True)
class Machines:
    """SVMs fitted to the same vectors, one for each value of C."""

    coefficients: Floats  # [term, C], or [support vector, C] with a kernel
    intercepts: Floats  # [C]
    kernel: KernelFunction | None = None
    support: sparse.csr_array | None = None  # [support vector, term]

    def decide(self, vectors: sparse.csr_array) -> Floats:
        """[document, C] above 0 for the positive side."""
        inputs = self.kernel(vectors, self.support) if self.kernel else vectors
        return inputs @ self.coefficients + self.intercepts
