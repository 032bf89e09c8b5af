from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Count, Floats, Positive


@dataclass
class Rprop(milkit.Optimizer):
    """Descent by the gradient's signs. Each parameter's `step` grows until its sign turns."""

    name = "rprop"
    iterations: Count = 30
    step: Positive = 0.05

    def __call__(self, objective: milkit.Objective, starts: Floats) -> Floats:
        points, best = starts.copy(), starts.copy()
        least, gradients = objective(starts)
        steps, signs = np.full_like(starts, self.step), np.sign(gradients)
        for _ in range(self.iterations):
            points -= steps * signs
            values, gradients = objective(points)
            best[values < least] = points[values < least]  # the path may climb; the result may not
            least = np.fmin(least, values)
            agreement = np.sign(gradients) * signs
            steps *= np.select([agreement > 0, agreement < 0], [1.2, 0.5], 1)
            signs = np.where(agreement < 0, 0, np.sign(gradients))
        return best
