"""Choosing parameters by cross-validation inside the training data."""

import warnings
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone

from milkit.configurable import check_params
from milkit.data.dataset import Dataset
from milkit.data.inputs import as_dataset
from milkit.errors import MilkitError, MilkitWarning
from milkit.estimator import Estimator, task_of
from milkit.evaluation.folds import Split, make_folds, most_folds
from milkit.evaluation.trial import run_trial
from milkit.progress import progress
from milkit.workers import map_workers

_FOLDS = 5


def tune(model: Estimator, data: Dataset, *, group_by: str | None = None) -> Estimator:
    """Return a copy of the model, fitted on `data` with the best setting of its `grid`.

    Settings are compared by five-fold cross-validation, on ``model.n_jobs`` workers: by squared
    error for real labels, and for classes by accuracy plus AUC, which is the steadier of the two.
    The first setting wins a tie, and one that cannot be fitted is passed over.
    """
    check_params(model)
    data = as_dataset(data, task=task_of(model))
    grid = model.grid(data)
    if not grid:
        raise MilkitError(f"{model.name!r} has no parameters to tune. Leave out --tune.")
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    count = min(_FOLDS, max(most_folds(data, group_by), 2))
    folds = make_folds(data, count, 1, model.random_state or 0, group_by)
    merits = np.zeros(len(settings))
    with progress(f"Tuning over {len(settings)} settings", len(folds)) as advance:
        for fold_merits in map_workers(
            partial(_merits, model, settings, data), folds, model.n_jobs
        ):
            merits += fold_merits
            advance(1)
    if np.isneginf(merits).all():  # say why, rather than pass an untuned model for a tuned one
        train, test = folds[0]
        run_trial(clone(model).set_params(**settings[0]), data[train], data[test])
        raise MilkitError("No setting could be fitted on every inner fold. Leave out --tune.")
    tuned: Estimator = clone(model).set_params(**settings[int(merits.argmax())])
    return tuned.fit(data)


def _merits(
    model: Estimator, settings: list[dict[str, Any]], data: Dataset, fold: Split
) -> list[float]:
    train, test = data[fold[0]], data[fold[1]]
    # A poor setting is no news to the user.
    with warnings.catch_warnings(action="ignore", category=MilkitWarning):
        return [_merit(clone(model).set_params(**s, n_jobs=1), train, test) for s in settings]


def _merit(model: Estimator, train: Dataset, test: Dataset) -> float:
    try:
        found = run_trial(model, train, test).metrics
    except MilkitError:
        return -np.inf
    merit = -found["mse"] if "mse" in found else found["accuracy"] + np.nan_to_num(found["auc"])
    return float(merit) if np.isfinite(merit) else -np.inf
