import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import pairwise

import milkit
from milkit_plugins.kernels import Gaussian, Laplacian, Linear, Polynomial

KERNELS = [Linear, Gaussian, Laplacian, Polynomial]
POINTS = np.random.default_rng(0).normal(size=(40, 5))
tables = arrays(float, st.tuples(st.integers(1, 12), st.integers(1, 4)), elements=st.floats(-9, 9))


def fitted(kernel, points):
    return kernel.fit(milkit.Dataset(points), np.random.default_rng(0))


@pytest.mark.parametrize("kernel", KERNELS)
@given(points=tables)
def test_kernels_are_symmetric_and_positive_semidefinite(kernel, points):
    gram = kernel()(points, points)
    tolerance = 1e-10 * max(abs(gram).max(), 1)
    np.testing.assert_allclose(gram, gram.T, atol=tolerance)
    assert np.linalg.eigvalsh(gram).min() >= -tolerance


@pytest.mark.parametrize("columns", [1, 7])
@pytest.mark.parametrize(
    ("kernel", "metric", "params"),
    [
        (Linear(), "linear", {}),
        (Gaussian(), "rbf", {}),
        (Gaussian(gamma=0.6, width=2), "rbf", {"gamma": 0.3}),
        (Laplacian(gamma=0.3), "laplacian", {"gamma": 0.3}),
        (Polynomial(degree=2, offset=3), "poly", {"degree": 2, "coef0": 3}),
    ],
)
def test_kernels_agree_with_scikit_learn(kernel, metric, params, columns):
    expected = pairwise.pairwise_kernels(POINTS, POINTS[:columns], metric, **params)
    np.testing.assert_allclose(kernel(POINTS, POINTS[:columns]), expected)


@pytest.mark.parametrize("kernel", KERNELS)
def test_single_precision_is_kept(kernel):
    points = POINTS.astype(np.float32)
    assert kernel()(points, points).dtype == kernel()(points, points[:1]).dtype == np.float32


@pytest.mark.parametrize("kernel", [Gaussian, Laplacian])
def test_the_default_width_follows_the_data(kernel):
    moved, unfitted = 1000 * POINTS + 1e9, kernel()
    expected = fitted(unfitted, POINTS)(POINTS, POINTS)
    np.testing.assert_allclose(fitted(unfitted, moved)(moved, moved), expected, atol=1e-8)
    assert unfitted.gamma is None


def test_a_given_gamma_is_kept_and_constant_data_gets_one():
    assert fitted(Gaussian(gamma=3), POINTS).gamma == 3
    assert fitted(Gaussian(), np.ones((4, 2))).gamma == 1
