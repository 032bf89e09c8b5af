import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

import milkit


class Valleys:
    """Rosenbrock's valley, moved to a different place for each start."""

    def __init__(self, shifts):
        self.shifts = shifts

    def __call__(self, points):
        moved = (points - self.shifts).T
        return rosen(moved), rosen_der(moved).T

    def subset(self, starts):
        return Valleys(self.shifts[starts])


SHIFTS = np.random.default_rng(0).uniform(-1, 1, (7, 2))


@pytest.mark.parametrize("name", ["lbfgs", "two-step", "scipy"])
def test_each_start_reaches_the_bottom_of_its_own_valley(name):
    optimizer = milkit.Optimizer.resolve(f"{name}:iterations=300")
    np.testing.assert_allclose(optimizer(Valleys(SHIFTS), 0 * SHIFTS), 1 + SHIFTS, atol=1e-3)


def test_a_start_goes_the_same_way_alone_as_in_a_batch():
    optimizer = milkit.Optimizer.resolve("lbfgs:iterations=30,tolerance=0.01")
    alone = [optimizer(Valleys(shift[None]), np.zeros((1, 2)))[0] for shift in SHIFTS]
    np.testing.assert_allclose(optimizer(Valleys(SHIFTS), 0 * SHIFTS), alone)
