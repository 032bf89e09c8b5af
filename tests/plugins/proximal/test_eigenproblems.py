import numpy as np
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from milkit_plugins.proximal import eigenproblems as problems
from milkit_plugins.proximal.basis import expand


@st.composite
def moments(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    phi = expand(rng.normal(size=(30, draw(st.integers(1, 6)))))
    return problems.class_moments(phi, np.arange(30) % 2)


def extreme_eigenvectors(a, b):
    """By the QZ algorithm, on the problem as the papers write it."""
    values, vectors = scipy.linalg.eig(a, b)
    return vectors[:, [values.real.argmin(), values.real.argmax()]].real


def assert_parallel(a, b):
    cosines = (a * b).sum(axis=0) / np.linalg.norm(a, axis=0) / np.linalg.norm(b, axis=0)
    np.testing.assert_allclose(abs(cosines), 1, atol=1e-8)


@given(moments(), st.floats(1e-3, 10))
def test_eigenpairs_have_small_residuals(gh, delta):
    (g, h), penalty = gh, delta * np.eye(gh.shape[1])
    vectors, votes = problems.spectral(g, h, penalty)
    np.testing.assert_allclose((g - h) @ vectors, (g + h + penalty) @ vectors * votes, atol=1e-7)
    assert abs(votes).max() <= 1


@given(moments(), st.floats(0, 0.9))
def test_the_linear_transformation_keeps_the_eigenvectors(gh, delta):
    assert_parallel(problems.regec_planes(*gh, delta).vectors, extreme_eigenvectors(*gh))


@given(moments(), st.floats(1e-5, 0.1))
def test_kernel_regec_solves_the_papers_problem(gh, delta):
    g, h = gh
    starred = g + delta * np.diag(np.diag(h)), h + delta * np.diag(np.diag(g))
    vectors = problems.regec_surfaces(g, h, delta).vectors
    assert_parallel(vectors, extreme_eigenvectors(*starred))
    np.testing.assert_allclose(np.linalg.norm(vectors[1:], axis=0), 1)


@given(moments(), st.floats(1e-3, 10))
def test_gepsvm_solves_two_regularised_problems(gh, delta):
    ridge = delta * np.eye(gh.shape[1])
    expected = [extreme_eigenvectors(a + ridge, b)[:, 0] for a, b in (gh, gh[::-1])]
    assert_parallel(problems.gepsvm_surfaces(*gh, delta).vectors, np.transpose(expected))


def test_an_indefinite_kernel_still_gives_bounded_votes():
    votes = problems.spectral(np.eye(2), np.diag([0.0, 2]), np.diag([1.0, -9])).votes
    assert 0 < abs(votes).max() <= 1
