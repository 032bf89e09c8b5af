from dataclasses import dataclass

from scipy.spatial.distance import cdist

import milkit
from milkit.typing import Floats, Positive


@dataclass
class Cauchy(milkit.Kernel):
    """1 / (1 + mean squared difference / `width`): a similarity with a heavy tail."""

    name = "cauchy"
    width: Positive = 0.5

    def __call__(self, a: Floats, b: Floats) -> Floats:
        similarities: Floats = 1 / (1 + cdist(a, b, "sqeuclidean") / (self.width * a.shape[1]))
        return similarities
