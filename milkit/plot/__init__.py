"""Plots of what a model learnt and of how it does. They need the ``plot`` extra.

Each draws on the matplotlib Axes `ax`, or on a new one, and returns it. Where a model has more
than two classes, `label` says which class's findings to draw.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from milkit.data.dataset import Bag, Dataset
from milkit.data.inputs import as_dataset
from milkit.errors import MilkitError, import_extra, listing
from milkit.estimator import Estimator, training_of
from milkit.plot import findings, maps, quality
from milkit.predictions import Predictions
from milkit.predictor import Findings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "confusion",
    "growth",
    "heat_map",
    "history",
    "importance",
    "predicted",
    "roc",
    "surface",
]


def importance(
    model: Estimator, ax: "Axes | None" = None, *, label: Any = None, top: int = 20
) -> "Axes":
    """Draw the shares of the `top` most important features."""
    shares = _findings(model, label, "importance")
    return findings.importance(_axes(ax), shares, training_of(model), top)


def history(model: Estimator, ax: "Axes | None" = None, *, label: Any = None) -> "Axes":
    """Draw the objective of every start, such as EM-DD's NLDD, round by round."""
    found = _findings(model, label, "history")
    return findings.history(_axes(ax), found)


def growth(model: Estimator, ax: "Axes | None" = None, *, label: Any = None) -> "Axes":
    """Draw training accuracy against the size of the subset that a selector built."""
    found = _findings(model, label, "growth")
    return findings.growth(_axes(ax), found)


def roc(model: Estimator, data: Dataset, ax: "Axes | None" = None) -> "Axes":
    """Draw the ROC curve of labelled bags: one for each class, if there are more than two."""
    return quality.roc(_axes(ax), Predictions.of(model, data))


def confusion(model: Estimator, data: Dataset, ax: "Axes | None" = None) -> "Axes":
    """Draw the counts of labelled bags, by actual and predicted class."""
    return quality.confusion(_axes(ax), Predictions.of(model, data))


def predicted(model: Estimator, data: Dataset, ax: "Axes | None" = None) -> "Axes":
    """Draw predicted against actual real labels."""
    return quality.predicted(_axes(ax), Predictions.of(model, data))


def heat_map(model: Estimator, bag: Bag, ax: "Axes | None" = None) -> "Axes":
    """Draw the scores of one bag's instances at their coordinates, and ring the key instance."""
    predictions = Predictions.of(model, as_dataset(bag))
    return maps.heat_map(_axes(ax), maps.coordinates(predictions.data), predictions.instance_scores)


def surface(model: Estimator, data: Dataset, ax: "Axes | None" = None) -> "Axes":
    """Draw the decision surface over two features, with the data and any rows that were kept."""
    return maps.surface(_axes(ax), Predictions.of(model, data))


def _axes(ax: "Axes | None") -> "Axes":
    if ax is None:
        ax = import_extra("matplotlib.pyplot", "plot").subplots(layout="constrained")[1]
    return ax


def _findings(model: Estimator, label: Any, part: str) -> Findings:
    coding, index = training_of(model).coding, 0
    if len(coding.concerns) > 1:
        if label is None:
            raise MilkitError(f"Choose a class with `label`: {listing(coding.concerns)}.")
        index = int(coding.targets(np.array([label])).argmax())
    found = model.findings()[index]
    if getattr(found, part) is None:
        raise MilkitError(f"This {model.name!r} model reports no {part}, so none can be drawn.")
    return found
