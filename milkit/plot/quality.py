"""Plots of predictions against true labels."""

from typing import TYPE_CHECKING

import numpy as np
from sklearn.metrics import roc_curve

from milkit.errors import MilkitError
from milkit.evaluation import metrics
from milkit.plot.style import BLUE, COLOURS, GREY, INK, label_axes, literal
from milkit.predictions import Predictions
from milkit.typing import Task

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CLASSES_COUNTED = 12
_CLASSES_NAMED = 30
_MANY_BAGS = 1000


def roc(ax: "Axes", predictions: Predictions) -> "Axes":
    """Draw a curve for each class that the data has bags both in and out of."""
    _require(predictions, "classification", "An ROC curve")
    coding, labels = predictions.coding, predictions.data.y
    columns = predictions.scores.reshape(len(labels), -1).T
    curves = zip(coding.concerns, coding.targets(labels).T == 1, columns, strict=True)
    defined = [(label, truth, scores) for label, truth, scores in curves if 0 < truth.mean() < 1]
    if not defined:
        raise MilkitError("An ROC curve needs bags of two classes, and this data has one.")
    ax.plot([0, 1], [0, 1], ":", color=GREY, lw=1)
    for index, (label, truth, scores) in enumerate(defined):
        rates = roc_curve(truth, scores)[:2]
        if index < len(COLOURS):
            name = f"class {literal(label)}: AUC {metrics.auc(truth, scores):.3f}"
            ax.plot(*rates, color=COLOURS[index], lw=2, label=name)
        else:
            name = f"{len(defined) - index} more classes" if index == len(COLOURS) else ""
            ax.plot(*rates, color=GREY, lw=0.8, zorder=1, label=name)
    ax.set_aspect("equal")
    ax.legend(frameon=False, loc="lower right")
    return label_axes(ax, "False positive rate", "True positive rate")


def confusion(ax: "Axes", predictions: Predictions) -> "Axes":
    """Draw the counts, each shaded by its share of its actual class."""
    _require(predictions, "classification", "A confusion matrix")
    counts = metrics.confusion(predictions.coding, predictions.data.y, predictions.scores)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1.2, interpolation="nearest")
    for (row, column), count in np.ndenumerate(counts) if len(counts) <= _CLASSES_COUNTED else ():
        colour = "white" if shares[row, column] > 0.65 else INK
        size = "x-large" if len(counts) <= 4 else "small"
        ax.text(column, row, f"{count:,}", ha="center", va="center", color=colour, size=size)
    places = range(0, len(counts), 1 + (len(counts) - 1) // _CLASSES_NAMED)
    names = [literal(label, 16) for label in predictions.model.classes_[places]]
    ax.set_xticks(places, names, rotation=90 if max(map(len, names)) * len(names) > 36 else 0)
    ax.set_yticks(places, names)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return label_axes(ax, "Predicted", "Actual")


def predicted(ax: "Axes", predictions: Predictions) -> "Axes":
    """Draw a point for each bag, and the line on which a perfect model's would lie."""
    _require(predictions, "regression", "Predicted against actual")
    actual, scores = predictions.coding.respell(predictions.data.y), predictions.scores
    span = [min(actual.min(), scores.min()), max(actual.max(), scores.max())]
    ax.plot(span, span, ":", color=GREY, lw=1)
    many = len(actual) > _MANY_BAGS
    ax.scatter(actual, scores, 5 if many else 22, BLUE, alpha=0.7, linewidths=0, rasterized=many)
    ax.set_aspect("equal")
    return label_axes(ax, "Actual", "Predicted")


def _require(predictions: Predictions, task: Task, what: str) -> None:
    if predictions.coding.task != task:
        raise MilkitError(f"{what} is for {task}, and this model does {predictions.coding.task}.")
