"""Fitting two-class SVMs along a path of costs."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC, NuSVC

from lexibuild.errors import InputError
from lexibuild.reviews.formulas import Floats
from lexibuild.reviews.machines import KernelFunction, Machines
from lexibuild.reviews.options import AUTO, Kernel, ReviewOptions, Svm

COSTS = tuple(2.0**power for power in range(-5, 15))  # the paper's grid
KERNEL_LIMIT = 20_000  # documents; their kernel matrix takes 3.2 GB
_SETTLED = 1.005
_PASSES, _SEARCH_PASSES = 1000, 300  # of LIBLINEAR over the documents

# Coefficients, intercept, and the length of the weight vector.
_Solution = tuple[Floats, float, float]


def fit_machines(
    vectors: sparse.csr_array, positive: NDArray[np.bool_], options: ReviewOptions, costs: Sequence[float]
) -> Machines:
    """One SVM for each of the rising `costs`, but none beyond the one at which the solution settles.

    The weight vector lengthens with C until the training loss can fall no further, and then stays as it is.
    """
    mean_square = float(np.square(vectors.data).sum()) / len(positive) or 1.0
    gamma = 1 / mean_square if options.gamma == AUTO else float(options.gamma)
    kernel = KernelFunction(options.kernel, options.degree, gamma, options.coef0)
    if _suits_liblinear(options):
        path = _liblinear_path(vectors, positive, options, costs, mean_square**0.5)
    else:
        path = _libsvm_path(kernel(vectors, vectors), positive, options, costs)
    solutions: list[_Solution] = []
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        # A large C on classes that overlap ends at the solver's limit, with a usable solution.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for solution in path:
            solutions.append(solution)
            if len(solutions) > 1 and 0 < solution[2] <= _SETTLED * solutions[-2][2]:
                break
    coefficients, intercepts, _ = (np.stack(part, axis=-1) for part in zip(*solutions, strict=True))
    if _suits_liblinear(options):
        return Machines(coefficients, intercepts)
    if options.kernel is Kernel.LINEAR:
        return Machines(vectors.T @ coefficients, intercepts)
    support = coefficients.any(axis=1)
    return Machines(coefficients[support], intercepts, kernel, vectors[support])


def check_solvable(options: ReviewOptions, documents: int) -> None:
    if _suits_liblinear(options):
        return
    if options.svm is Svm.SQUARED:
        raise InputError("svm=squared is always linear and always shrinks. Add --set svm=c-svc.")
    if documents > KERNEL_LIMIT:
        raise InputError(
            f"Kernels, nu-svc and shrinking=false take at most {KERNEL_LIMIT:,} reviews, not {documents:,}. "
            "Use a sample, or the default SVM."
        )


def _suits_liblinear(options: ReviewOptions) -> bool:
    return options.svm is not Svm.NU and options.kernel is Kernel.LINEAR and options.shrinking


def _liblinear_path(
    vectors: sparse.csr_array,
    positive: NDArray[np.bool_],
    options: ReviewOptions,
    costs: Sequence[float],
    typical_length: float,
) -> Iterator[_Solution]:
    loss = "squared_hinge" if options.svm is Svm.SQUARED else "hinge"
    passes = _PASSES if len(costs) == 1 else _SEARCH_PASSES
    for cost in costs:
        # LIBLINEAR penalises the intercept, which LIBSVM does not; scaling it keeps that harmless on long
        # vectors. The tolerance is LIBLINEAR's own default.
        svm = LinearSVC(
            C=cost,
            loss=loss,
            dual=True,
            tol=0.1,
            max_iter=passes,
            intercept_scaling=typical_length,
            random_state=0,
        )
        svm.fit(vectors, positive)
        yield svm.coef_[0], svm.intercept_[0], float(np.sqrt(np.square(svm.coef_).sum()))
        if svm.n_iter_ >= passes:
            return  # each doubling of C about doubles the passes needed, so no later cost would finish


def _libsvm_path(
    gram: Floats, positive: NDArray[np.bool_], options: ReviewOptions, costs: Sequence[float]
) -> Iterator[_Solution]:
    shared = {"kernel": "precomputed", "shrinking": options.shrinking, "max_iter": 1000 * len(positive)}
    for cost in costs:
        svm = NuSVC(nu=options.nu, **shared) if options.svm is Svm.NU else SVC(C=cost, **shared)
        try:
            svm.fit(gram, positive)
        except ValueError as error:
            remedy = (
                "nu must be below twice the smallest class's share, and above the training error."
                if options.svm is Svm.NU
                else "Lower gamma, coef0 or degree."
            )
            raise InputError(f"The SVM has no solution with these settings. {remedy}") from error
        dual = np.zeros(len(positive))
        dual[svm.support_] = svm.dual_coef_[0]
        yield dual, svm.intercept_[0], float(np.sqrt(abs(dual @ gram @ dual)))
