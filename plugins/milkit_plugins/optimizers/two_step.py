"""The EM-DD paper's two-step search."""

from dataclasses import dataclass

import milkit
from milkit.typing import Count, Floats
from milkit_plugins.optimizers.lbfgs import LBFGS, descend

_LOOSE = 1e-2


@dataclass
class TwoStep(milkit.Optimizer):
    """A loose steepest descent, then BFGS in its limited-memory form.

    Parameters
    ----------
    descent, iterations
        The most steps of the first stage, and of the second.
    """

    name = "two-step"
    descent: Count = 5
    iterations: Count = 20

    def __call__(self, objective: milkit.Objective, starts: Floats) -> Floats:
        rough = descend(objective, starts, self.descent, memory=0, tolerance=_LOOSE)
        return LBFGS(self.iterations)(objective, rough)
