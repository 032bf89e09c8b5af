"""One fit on training bags, judged on bags that it has not seen."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import clone

from milkit.data.dataset import Dataset
from milkit.estimator import Estimator, training_of
from milkit.evaluation.metrics import measure
from milkit.typing import Array


@dataclass
class Trial:
    """The held-out bags' labels, predictions and metrics, and the time that the fit took."""

    truth: Array
    predicted: Array
    metrics: dict[str, float]
    seconds: float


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
    metrics = measure(coding, labels, scores)
    return Trial(coding.respell(labels), coding.decide(scores), metrics, seconds)
