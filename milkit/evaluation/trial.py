"""One fit on training bags, judged on bags that it has not seen."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import clone

from milkit.data.dataset import Dataset
from milkit.estimator import Estimator, training_of
from milkit.evaluation.metrics import confusion, measure
from milkit.typing import Ints


@dataclass
class Trial:
    """The metrics of the held-out bags, the time that the fit took and, for classes, counts."""

    metrics: dict[str, float]
    seconds: float
    confusion: Ints | None


def run_trial(
    model: Estimator,
    train: Dataset,
    test: Dataset,
    fit: Callable[[Estimator, Dataset], Estimator] | None = None,
) -> Trial:
    """Fit a fresh copy of the model, by `fit` if given, and judge it."""
    labels, began = test.y, time.perf_counter()
    fitted = fit(clone(model), train) if fit else clone(model).fit(train)
    seconds = time.perf_counter() - began
    coding, scores = training_of(fitted).coding, fitted.bag_scores(test)
    counts = None if coding.classes is None else confusion(coding, labels, scores)
    return Trial(measure(coding, labels, scores), seconds, counts)
