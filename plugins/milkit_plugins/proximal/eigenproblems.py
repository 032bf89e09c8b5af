"""The generalised eigenproblems of GEPSVM and ReGEC.

A row x becomes φ = [1, K(x, basis)], and a surface z is the set where φ·z = 0. G and H are the
sums of φφᵀ over the positive and the negative rows, so zᵀGz is small for a surface that passes
near the positive ones.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, eigh, eigvalsh

from milkit.typing import Floats

# Added to a diagonal, in proportion. It gives a null space that G and H share the eigenvalue 0,
# which no rule listens to, and is too small to matter elsewhere.
JITTER = 1e-10


class Spectrum(NamedTuple):
    """Surfaces, one a column, and the class that lying far from each speaks for, from −1 to 1."""

    vectors: Floats
    votes: Floats

    def scores(self, phi: Floats) -> Floats:
        """Average the votes, each weighted by the row's squared distance from its surface."""
        squares = phi @ self.vectors
        squares *= squares
        return share(squares @ self.votes, squares @ np.ones(len(self.votes)))


def share(part: Floats, whole: Floats) -> Floats:
    """Divide, taking 0/0 as 0."""
    return part / np.maximum(whole, np.finfo(np.float64).tiny)


def class_moments(phi: Floats, y: Floats) -> Floats:
    """Return G and H, stacked."""
    return np.array([side.T @ side for side in (phi[y == 1], phi[y != 1])])


def steadied(matrix: Floats) -> Floats:
    """Return a positive semi-definite matrix made definite."""
    diagonal = matrix.diagonal()
    return matrix + np.diag(JITTER * np.where(diagonal > 0, diagonal, 1))


def contrast(g: Floats, h: Floats) -> Spectrum:
    """Solve (G − H)z = μ(G + H)z, which has the eigenvectors of Gz = λHz in the same order."""
    votes, vectors = eigh(g - h, steadied(g + h), check_finite=False)
    return Spectrum(vectors, votes)


def spectral(g: Floats, h: Floats, penalty: Floats) -> Spectrum:
    """Solve (G − H)z = μ(G + H + penalty)z, and keep every eigenvector."""
    try:
        return contrast(g + penalty / 2, h + penalty / 2)
    except LinAlgError:
        half = lifted(penalty) / 2
        return contrast(g + half, h + half)


def lifted(penalty: Floats) -> Floats:
    """Mend the matrix of a kernel that rounding, or its own nature, has left indefinite."""
    lowest = eigvalsh(penalty, subset_by_index=(0, 0))[0]
    return np.asarray(penalty + 2 * abs(lowest) * np.eye(len(penalty)))


def regec_planes(g: Floats, h: Floats, delta: float) -> Spectrum:
    """Take the extreme eigenvectors of (G + δH)z = λ(H + δG)z, for δ below 1."""
    return _extremes(contrast(g + delta * h, h + delta * g))


def regec_surfaces(g: Floats, h: Floats, delta: float) -> Spectrum:
    """Take the extreme eigenvectors of (G + δ diag H)z = λ(H + δ diag G)z."""
    return _extremes(contrast(g + delta * np.diag(h.diagonal()), h + delta * np.diag(g.diagonal())))


def gepsvm_surfaces(g: Floats, h: Floats, delta: float) -> Spectrum:
    """Minimise (zᵀGz + δ‖z‖²) / zᵀHz, and then the same with G and H swapped."""
    ridge = delta * np.eye(len(g))
    positive, negative = (contrast(a + ridge, b).vectors[:, 0] for a, b in ((g, h), (h, g)))
    return _two_surfaces(np.column_stack([positive, negative]))


def _extremes(spectrum: Spectrum) -> Spectrum:
    return _two_surfaces(spectrum.vectors[:, [0, -1]])


def _two_surfaces(vectors: Floats) -> Spectrum:
    """Scale the positive and the negative surface so that |φ·z| is a distance: the nearer wins."""
    norms = np.maximum(np.linalg.norm(vectors[1:], axis=0), JITTER * abs(vectors[0]))
    return Spectrum(vectors / norms, np.array([-1.0, 1.0]))
