"""The laws of an optimizer."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from milkit.components import Optimizer
from milkit.testing.laws import Case, Law, require, require_finite, require_same, show
from milkit.testing.strategies import MODERATE, PRECISIONS
from milkit.typing import Floats, Ints


@dataclass
class Bowls:
    """Σ curvature · d² / 2 + ripple · (1 − cos 3d), for d = point − centre; one centre a start."""

    starts: Floats
    centres: Floats
    curvature: float = 1.0
    ripple: float = 0.0

    def __call__(self, points: Floats) -> tuple[Floats, Floats]:
        require(
            np.shape(points) == self.centres.shape,
            f"It asked about points of shape {np.shape(points)}, but this objective takes "
            f"{self.centres.shape}, one row a start. Use objective.subset for fewer starts.",
        )
        d = points - self.centres
        values = self.curvature * d**2 / 2 + self.ripple * (1 - np.cos(3 * d))
        return values.sum(axis=1), self.curvature * d + 3 * self.ripple * np.sin(3 * d)

    def subset(self, starts: Ints) -> "Bowls":
        return Bowls(self.starts[starts], self.centres[starts], self.curvature, self.ripple)

    def __repr__(self) -> str:
        return (
            f"Σ {self.curvature:g} d²/2 + {self.ripple:g} (1 − cos 3d), for d = point − centre\n"
            f"  centres: {show(self.centres)}\n  starts: {show(self.starts)}"
        )


def never_goes_uphill(optimizer: Optimizer, objective: Bowls) -> None:
    """It returns finite points, none with a higher value than its start."""
    points = optimizer.checked(objective, objective.starts.copy())
    require_finite(points, "The points")
    before, after = objective(objective.starts)[0], objective(points)[0]
    worst = (after - before).argmax()
    require(
        (after <= before + 1e-5 * (1 + before)).all(),
        f"Start {worst} went uphill, from the value {before[worst]:.6g} to {after[worst]:.6g}.",
    )


def goes_downhill(optimizer: Optimizer) -> None:
    """It makes headway down a plain bowl."""
    bowls = Bowls(np.array([[2.0, -1.0], [0.5, 3.0]]), np.array([[0.0, 0.5], [-1.0, 1.0]]))
    before, after = bowls(bowls.starts)[0], bowls(optimizer.checked(bowls, bowls.starts.copy()))[0]
    require((after < before).all(), f"The values went from {show(before)} to {show(after)}.")


def is_repeatable(optimizer: Optimizer, objective: Bowls) -> None:
    """It leaves the starts as they were, and the same starts give the same points."""
    starts = objective.starts.copy()
    points = optimizer.checked(objective, starts).copy()
    require_same(starts, objective.starts, "The starts, after and before")
    require_same(optimizer.checked(objective, starts), points, "Two calls gave different points")


@st.composite
def _bowls(draw: st.DrawFn) -> Bowls:
    shape = (draw(st.integers(1, 4)), draw(st.integers(1, 3)))
    points = arrays(draw(PRECISIONS), shape, elements=MODERATE)
    curvature, ripple = st.sampled_from([1.0, 0.25, 8.0]), st.sampled_from([0.0, 1.0])
    return Bowls(draw(points), draw(points), draw(curvature), draw(ripple))


def _examples(optimizer: Optimizer) -> list[Case]:
    return [{"objective": _bowls()}]


LAWS = [Law(never_goes_uphill, _examples), Law(goes_downhill), Law(is_repeatable, _examples)]
