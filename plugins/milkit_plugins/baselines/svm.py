"""The support vector machine: scikit-learn's solver, on milkit's kernels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.svm import SVC, SVR

import milkit
from milkit import Dataset
from milkit.typing import NonNegative, Positive
from milkit_plugins.baselines.expansion import Expansion
from milkit_plugins.proximal.basis import require_finite
from milkit_plugins.proximal.kernel_method import KernelMethod


@dataclass(kw_only=True, eq=False, repr=False)
class SVM(KernelMethod):
    """The support vector machine, for classes or real labels. It holds the whole kernel matrix.

    Parameters
    ----------
    kernel
        By default Gaussian for a table, and a bag kernel for bags.
    features
        Use only this many features, those that best separate the training labels.
    C
        The cost of a training error.
    epsilon
        For real labels, the error that costs nothing, as a share of their range.
    """

    name = "svm"
    predictor = Expansion

    C: Positive = 1.0
    epsilon: NonNegative = 0.02

    def learn(self, data: Dataset, rng: np.random.Generator) -> Expansion:
        milkit.require_memory(
            2 * 8 * len(data) ** 2,
            f"The kernel matrix of {len(data):,} bags",
            "use regec or lssvm, which reduce their basis",
        )
        chosen, view, kernel = self.prepare(data, rng)
        if data.task == "regression":
            solver = SVR(kernel="precomputed", C=self.C, epsilon=self.epsilon)
        else:
            solver = SVC(kernel="precomputed", C=self.C)
        solver.fit(require_finite(kernel, kernel.anchor(view).columns(view)), data.y)
        support, weights = solver.support_, solver.dual_coef_[0]
        notes = [f"{len(support):,} of {len(data):,} training bags are support vectors."]
        if len(support) == 0:  # every label lies within epsilon of the bias
            support, weights = np.zeros(1, int), np.zeros(1)
        return Expansion(
            kernel=kernel.anchor(view[support]),
            chosen=chosen,
            weights=np.array(weights),
            bias=float(solver.intercept_[0]),
            notes=notes,
        )

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        return super().grid(data) | {"C": (1.0, 10.0, 0.1, 100.0)}
