"""Plots of what an algorithm reports about itself."""

from typing import TYPE_CHECKING

import numpy as np

from milkit.estimator import Training
from milkit.plot.style import BLUE, ORANGE, label_axes, literal
from milkit.predictor import Findings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MANY_STARTS = 200


def importance(ax: "Axes", found: Findings, training: Training, top: int) -> "Axes":
    """Draw a bar for each of the most important features."""
    shares = np.asarray(found.importance)
    columns = np.argsort(-shares, kind="stable")[: min(top, max(np.count_nonzero(shares), 1))]
    ax.barh(range(len(columns)), 100 * shares[columns], color=BLUE, height=0.7)
    ax.set_yticks(range(len(columns)), [literal(training.name_of(c)) for c in columns])
    ax.set_ylim(len(columns) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    return label_axes(ax, f"Importance, % (top {len(columns):,} of {len(shares):,} features)", "")


def history(ax: "Axes", found: Findings) -> "Axes":
    """Draw a line for each start, and pick out the one that ends lowest."""
    from matplotlib.collections import LineCollection

    values = np.asarray(found.history)
    lines = [np.c_[np.arange(len(start)), start][np.isfinite(start)] for start in values]
    lines = [line for line in lines if len(line)]
    many = len(lines) > _MANY_STARTS
    ends = np.reshape([line[-1] for line in lines], (-1, 2))
    alpha, label = 0.1 if many else 0.4, f"all {len(lines):,} starts"
    ax.add_collection(
        LineCollection(lines, color=BLUE, lw=1, alpha=alpha, label=label, rasterized=many)
    )
    ax.scatter(ends[:, 0], ends[:, 1], s=8, color=BLUE, alpha=alpha, linewidths=0, rasterized=many)
    if lines:
        ax.plot(*lines[ends[:, 1].argmin()].T, "o-", color=ORANGE, lw=2, ms=4, label="the best")
    # A poor start can begin far above the rest, and would flatten them all.
    if lines and 0 < 20 * np.nanmin(values) < np.nanmax(values):
        ax.set_yscale("log")
    ax.locator_params(axis="x", integer=True)
    ax.legend(frameon=False, loc="upper right")
    return label_axes(ax, "Round", "Objective" if found.concept is None else "NLDD")


def growth(ax: "Axes", found: Findings) -> "Axes":
    """Draw accuracy against subset size."""
    sizes, accuracies = np.asarray(found.growth).T
    ax.plot(sizes, 100 * accuracies, "o-", color=BLUE, ms=4)
    ax.locator_params(axis="x", integer=True)
    return label_axes(ax, "Bags kept", "Training accuracy, %")
