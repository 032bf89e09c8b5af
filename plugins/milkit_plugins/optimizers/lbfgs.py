"""L-BFGS for many starts in lockstep."""

from collections import deque
from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Count, Floats, NonNegative

_SUFFICIENT_DECREASE = 1e-4
_TINY = 1e-30

Curvature = tuple[Floats, Floats, Floats]  # a step, the change in gradient, 1 / their product


@dataclass
class LBFGS(milkit.Optimizer):
    """Limited-memory BFGS, with all starts advancing together.

    An iteration evaluates every start once. A start whose step falls short of Armijo's condition
    stays where it is and tries a shorter step, so no start waits for another's line search.

    Parameters
    ----------
    iterations
        The most steps to try.
    memory
        The number of past steps from which curvature is estimated.
    tolerance
        A start is done when a step lowers its value by less than this fraction.
    """

    name = "lbfgs"
    iterations: Count = 20
    memory: Count = 5
    tolerance: NonNegative = 1e-5

    def __call__(self, objective: milkit.Objective, starts: Floats) -> Floats:
        return descend(objective, starts, self.iterations, self.memory, self.tolerance)


def descend(
    objective: milkit.Objective, starts: Floats, iterations: int, memory: int, tolerance: float
) -> Floats:
    """Run L-BFGS or, with no memory, steepest descent."""
    found, running = starts.copy(), np.arange(len(starts))
    points, (values, gradients) = starts, objective(starts)
    scale = 1 / np.maximum(np.sqrt(np.vecdot(gradients, gradients)), _TINY)
    length = np.ones_like(scale)
    history: deque[Curvature] = deque(maxlen=memory)
    for _ in range(iterations):
        step = _newton_step(gradients, scale, history) * -length[:, None]
        slope = np.vecdot(gradients, step)
        new_values, new_gradients = objective(points + step)
        gain = values - new_values
        accepted = (gain >= -_SUFFICIENT_DECREASE * slope) & (gain >= 0) & (length > 0)
        change, rejected = new_gradients - gradients, np.flatnonzero(~accepted)
        step[rejected] = change[rejected] = 0
        points, gradients = points + step, gradients + change
        values = np.where(accepted, new_values, values)

        curvature, spread = np.vecdot(step, change), np.vecdot(change, change)
        convex = (curvature > _TINY) & (spread > _TINY)
        history.append((step, change, convex / np.maximum(curvature, _TINY)))
        scale = np.where(convex, curvature / np.maximum(spread, _TINY), scale)
        # After a failure, go to the minimum of the parabola through what is known.
        shrink = np.fmin(np.fmax(slope / np.minimum(2 * (gain + slope), -_TINY), 0.1), 0.5)
        length = np.where(convex, 1, length * np.where(accepted, 2, shrink))
        length[accepted & (gain <= tolerance * abs(values))] = 0

        going = np.flatnonzero(length)
        if len(going) == 0:
            break
        if len(going) <= len(running) // 2:  # worth the cost of narrowing the objective
            found[running], objective = points, objective.subset(going)
            running, points, values = running[going], points[going], values[going]
            gradients, scale, length = gradients[going], scale[going], length[going]
            history = deque(((s[going], y[going], r[going]) for s, y, r in history), memory)
    found[running] = points
    return found


def _newton_step(gradients: Floats, scale: Floats, history: deque[Curvature]) -> Floats:
    """Multiply each gradient by its estimated inverse Hessian: the two-loop recursion."""
    direction, shares = gradients.copy(), []
    for step, change, inverse in reversed(history):
        shares.append(inverse * np.vecdot(step, direction))
        direction -= shares[-1][:, None] * change
    direction *= scale[:, None]
    for (step, change, inverse), share in zip(history, reversed(shares), strict=True):
        direction += (share - inverse * np.vecdot(change, direction))[:, None] * step
    return direction
