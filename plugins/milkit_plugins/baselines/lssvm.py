"""The least-squares support vector machine (Suykens and Vandewalle, 1999)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from milkit import Dataset, Initializer
from milkit.typing import Floats, Positive
from milkit_plugins.baselines.expansion import Expansion
from milkit_plugins.proximal.basis import choose_landmarks, describe_kept, make_basis, summarise
from milkit_plugins.proximal.eigenproblems import steadied
from milkit_plugins.proximal.kernel_method import KernelMethod


@dataclass(kw_only=True, eq=False, repr=False)
class LSSVM(KernelMethod):
    """The least-squares SVM: kernel ridge regression with a free bias, for classes or real labels.

    Minimises Σ (f(x) − y)² + δ‖f‖², with y = ±1 for classes.

    Parameters
    ----------
    kernel
        By default Gaussian for a table, and a bag kernel for bags.
    features
        Use only this many features, those that best separate the training labels.
    delta
        The regularisation.
    initializer
        Chooses landmarks from each side as the basis. By default the basis is every training
        bag or, past 2,000 of them, k-means landmarks.
    """

    name = "lssvm"
    predictor = Expansion

    delta: Positive = 1.0
    initializer: Initializer | str | None = None

    def learn(self, data: Dataset, rng: np.random.Generator) -> Expansion:
        chosen, view, kernel = self.prepare(data, rng)
        landmarks = choose_landmarks(self.initializer, kernel, view, rng)
        basis = make_basis(kernel, view, landmarks)
        kernel = kernel.anchor(basis)
        moments, r = summarise(kernel, basis, view, _normal_equations)
        z = np.linalg.solve(steadied(moments[:-1] + self.delta * r), moments[-1])
        if data.task != "regression":  # from a fit to 0 and 1, to the fit to ±1
            z *= 2
            z[0] -= 1
        notes = []
        if landmarks is not None:
            ids = data.bag_ids[landmarks].tolist()
            notes.append(describe_kept("The basis is reduced to landmarks,", ids, len(data)))
        return Expansion(kernel=kernel, chosen=chosen, weights=z[1:], bias=float(z[0]), notes=notes)

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        return super().grid(data) | {"delta": (1.0, 0.1, 10.0, 0.01, 0.001)}


def _normal_equations(phi: Floats, y: Floats) -> Floats:
    return np.vstack([phi.T @ phi, y @ phi])
