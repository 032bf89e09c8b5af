"""Diverse Density (Maron and Lozano-Pérez, 1998)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.diverse_density.pooling import Pooled, Pooling
from milkit_plugins.diverse_density.search import ConceptSearch


@dataclass
class DD(ConceptSearch):
    """Diverse Density: a concept near an instance of each positive bag, and far from the rest.

    It minimises NLDD over all instances at once. The affinity, NLDD and the parameters
    `initializer`, `likelihood`, `combine` and `scale` are those of ``emdd``.

    Parameters
    ----------
    pooling
        How instances make a bag's affinity: "noisy-or", 1 − Π(1 − p), or "softmax", a smooth
        maximum. By default, noisy-or for classes and softmax for real labels.
    optimizer
        What minimises NLDD.
    """

    name = "dd"

    pooling: Literal["noisy-or", "softmax"] | None = None
    optimizer: milkit.Optimizer | str = "lbfgs:iterations=50"

    def search(self, data: milkit.Dataset, concepts: Floats) -> tuple[Floats, Floats]:
        nldd = Pooled(data, self.pooling_for(data), self.likelihood, self.unit(data))
        found = milkit.Optimizer.resolve(self.optimizer).checked(nldd, concepts)
        return found, np.column_stack([nldd(concepts)[0], nldd(found)[0]])

    def pooling_for(self, data: milkit.Dataset) -> Pooling:
        return self.pooling or ("softmax" if data.task == "regression" else "noisy-or")
