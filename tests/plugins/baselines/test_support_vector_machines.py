import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

import milkit

X, Y = make_moons(80, noise=0.3, random_state=0)
X = scale(X)
REAL = 6 + np.sin(2 * X[:, 0]) + X[:, 1]


def test_svm_is_scikit_learns_with_its_default_width():
    ours = milkit.create("svm", C=3).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(ours, SVC(C=3).fit(X, Y).decision_function(X), atol=5e-3)


def test_svm_on_real_labels_is_scikit_learns_regressor():
    span = np.ptp(REAL)
    expected = SVR(C=span, epsilon=0.02 * span).fit(X, REAL).predict(X)
    np.testing.assert_allclose(milkit.create("svm").fit(X, REAL).predict(X), expected, atol=0.02)


def test_svm_without_support_vectors_predicts_a_constant():
    model = milkit.create("svm", epsilon=1).fit(X, REAL)
    assert REAL.min() < model.predict(X[:1])[0] < REAL.max()


@pytest.mark.parametrize(("labels", "targets"), [(Y, 2.0 * Y - 1), (REAL, REAL)])
@pytest.mark.parametrize(("kernel", "gram"), [("gaussian", rbf_kernel(X)), ("linear", X @ X.T)])
def test_lssvm_solves_the_bordered_dual_system(kernel, gram, labels, targets):
    ones = np.ones((len(X), 1))
    system = np.block([[np.zeros((1, 1)), ones.T], [ones, gram + 0.3 * np.eye(len(X))]])
    bias, *weights = np.linalg.solve(system, np.r_[0, targets])
    model = milkit.create("lssvm", kernel=kernel, delta=0.3).fit(X, labels)
    np.testing.assert_allclose(model.bag_scores(X), gram @ weights + bias, atol=1e-4)
