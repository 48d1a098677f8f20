import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC, NuSVC

from lexibuild.errors import InputError
from lexibuild.reviews.options import PRESETS
from lexibuild.reviews.svm import COSTS, check_solvable, fit_machines

RANDOM = np.random.default_rng(0)
DENSE = RANDOM.random((80, 200)) * (RANDOM.random((80, 200)) < 0.1)
POSITIVE = DENSE[:, :100].sum(axis=1) > DENSE[:, 100:].sum(axis=1)
TRAIN, TEST = sparse.csr_array(DENSE[:60]), sparse.csr_array(DENSE[60:])


def options(**settings):
    return PRESETS["config1"].with_settings(settings)


@pytest.mark.parametrize("svm", ["c-svc", "nu-svc"])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf", "sigmoid"])
def test_decisions_equal_libsvms_with_its_own_kernels(svm, kernel):
    chosen = options(
        svm=svm, kernel=kernel, degree="2", gamma="0.05", coef0="0.3", nu="0.4", shrinking="false"
    )
    shared = {"kernel": kernel.replace("nomial", ""), "degree": 2, "gamma": 0.05, "coef0": 0.3}
    peer = (SVC(C=4, **shared) if svm == "c-svc" else NuSVC(nu=0.4, **shared)).fit(DENSE[:60], POSITIVE[:60])
    decisions = fit_machines(TRAIN, POSITIVE[:60], chosen, [4]).decide(TEST)[:, 0]
    assert decisions == pytest.approx(peer.decision_function(DENSE[60:]), abs=0.01)


@pytest.mark.parametrize(("shrinking", "tolerance"), [("true", 0.1), ("false", 0.01)])
def test_a_path_that_stops_early_has_reached_the_solution_of_the_largest_cost(shrinking, tolerance):
    path = fit_machines(TRAIN, POSITIVE[:60], options(shrinking=shrinking), COSTS).decide(TEST)
    peer = SVC(kernel="linear", C=COSTS[-1]).fit(DENSE[:60], POSITIVE[:60])
    assert 2 < path.shape[1] < 10
    assert path[:, -1] == pytest.approx(peer.decision_function(DENSE[60:]), abs=tolerance)


def test_a_path_over_short_vectors_goes_on_to_the_large_costs():
    path = fit_machines(TRAIN / 100, POSITIVE[:60], options(), COSTS).decide(TRAIN / 100)
    assert path.shape[1] > 15
    assert ((path[:, -1] > 0) == POSITIVE[:60]).all()


def test_an_impossible_nu_is_explained():
    with pytest.raises(InputError, match="nu must be"):
        fit_machines(TRAIN, np.arange(60) < 5, options(svm="nu-svc"), [1])


def test_only_kernel_matrices_limit_the_size():
    check_solvable(options(), 1_000_000)
    with pytest.raises(InputError, match="at most 20,000"):
        check_solvable(options(kernel="rbf"), 20_001)
